"""The Snakemake command that runs a study from any folder."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from genefunc.launch.bundle import PROFILES, SNAKEFILE

CHOOSING_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor")


def snakemake_command(study: Path, out: Path, options: Sequence[str] = ()) -> list[str]:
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
        *("--config", f"study={study.absolute()}", "out=.", *given.config),
    ]


def _bundled_profiles() -> list[str]:
    return [folder.name for folder in PROFILES.iterdir()]
