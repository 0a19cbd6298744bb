"""The Snakemake command that runs a study from any folder."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from genefunc.launch.bundle import PROFILES, SNAKEFILE

CHOOSING_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor")


def snakemake_command(config: Mapping[str, object], out: Path, options: Sequence[str]) -> list[str]:
    """Snakemake works inside `out`, so nothing is written anywhere else."""
    parser = argparse.ArgumentParser("genefunc run", add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--profile", action="append", default=[])
    given, rest = parser.parse_known_args(options)
    if not (given.profile or any(option.startswith(CHOOSING_CORES) for option in rest)):
        rest += ["--cores", "all"]
    for name in given.profile:
        rest += ["--profile", str(PROFILES / name) if name in _bundled_profiles() else name]
    return [
        *(sys.executable, "-m", "snakemake"),
        *("--snakefile", str(SNAKEFILE)),
        *("--workflow-profile", str(PROFILES / "local")),
        *("--directory", str(out.absolute())),
        *rest,
        *("--config", *(f"{key}={value}" for key, value in config.items()), "out=.", *given.config),
    ]


def become_snakemake(config: Mapping[str, object], out: Path, options: Sequence[str]) -> NoReturn:
    """In place of this process, so that signals reach Snakemake itself."""
    sys.stdout.flush()
    os.execv(sys.executable, snakemake_command(config, out, options))


def _bundled_profiles() -> list[str]:
    return [folder.name for folder in PROFILES.iterdir()]
