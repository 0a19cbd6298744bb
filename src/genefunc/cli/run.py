"""genefunc run"""

import argparse
from pathlib import Path
from typing import NoReturn

from genefunc.launch.bundle import EXAMPLE

HELP = "Run a study, or the part of it that has changed. Other options go to Snakemake."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", type=study_file, help="the study's YAML file, or `example` for the bundled one"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("results"), metavar="DIR", help="default: results"
    )
    parser.set_defaults(snakemake_options=[])
    parser.epilog = (
        "Common options: --cores N (default: all); --dry-run; --sdm conda; and for a cluster, "
        "--profile slurm with --account, --partition and --qos NAME. They follow the study."
    )


def study_file(name: str) -> Path:
    return EXAMPLE if name == "example" and not Path(name).is_file() else Path(name)


def run(args: argparse.Namespace) -> NoReturn:
    from genefunc.launch.command import become_snakemake
    from genefunc.study.load import load_study

    load_study(args.study)
    become_snakemake({"study": args.study}, args.out, args.snakemake_options)
