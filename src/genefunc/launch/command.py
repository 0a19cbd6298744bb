"""The Snakemake command that runs a study from any folder."""

import argparse
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from genefunc.errors import GenefuncError
from genefunc.launch import container
from genefunc.launch.machine import cache_with_results, has_user_cache
from genefunc.paths import PROFILES, SNAKEFILE
from genefunc.store import cache

CHOOSING_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor")
SITE_RESOURCES = {"account": "slurm_account", "partition": "slurm_partition", "qos": "qos"}
PATH_OPTIONS = ["--conda-prefix", "--report"]
"""Snakemake would take these from the results folder, and the user means the current one."""


def snakemake_command(config: Mapping[str, object], out: Path, options: Sequence[str]) -> list[str]:
    """Snakemake works inside `out`, so nothing is written anywhere else."""
    given, rest = _parser().parse_known_args(options)
    if not (given.profile or any(option.startswith(CHOOSING_CORES) for option in rest)):
        rest += ["--cores", "all"]
    for name in given.profile:
        rest += ["--profile", str(PROFILES / name) if name in _bundled_profiles() else name]
    for option in PATH_OPTIONS:
        if path := vars(given)[option]:
            rest += [option, str(path.absolute())]
    site = [
        f"{key}={vars(given)[name]!r}" for name, key in SITE_RESOURCES.items() if vars(given)[name]
    ]
    if resources := given.default_resources + site:
        rest += ["--default-resources", *resources]
    # Snakemake reads these values as YAML and hands them to a node's shell. A URI survives both.
    values = [
        f"{k}={v.absolute().as_uri() if isinstance(v, Path) else v}" for k, v in config.items()
    ]
    return [
        *(sys.executable, "-P", "-m", "snakemake"),
        *rest,
        *("--snakefile", str(SNAKEFILE)),
        *("--workflow-profile", str(PROFILES / "local")),
        *("--directory", str(out.absolute())),
        *("--config", *values, "out=.", *given.config),
    ]


def become_snakemake(config: Mapping[str, object], out: Path, options: Sequence[str]) -> NoReturn:
    """In place of this process, so that signals reach Snakemake itself."""
    command = snakemake_command(config, out, options)
    try:
        (out / ".snakemake").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GenefuncError(f"Cannot write to {out.absolute()}: {error.strerror}.") from None
    if cache.VARIABLE in os.environ:  # Relative folders start here, and Snakemake works elsewhere.
        cache.pin()
    os.environ[container.VARIABLE] = str(container.image_path())
    if not has_user_cache():
        cache_with_results(out)
    sys.stdout.flush()
    os.execv(sys.executable, command)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("genefunc run", add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--default-resources", nargs="*", action="extend", default=[])
    parser.add_argument("--profile", action="append", default=[])
    for name in SITE_RESOURCES:
        parser.add_argument(f"--{name}")
    for option in PATH_OPTIONS:
        parser.add_argument(option, dest=option, type=Path, nargs="?", const=Path("report.html"))
    return parser


def _bundled_profiles() -> list[str]:
    return [folder.name for folder in PROFILES.iterdir()]
