"""genefunc run"""

import argparse
from pathlib import Path
from typing import NoReturn

HELP = "Run a study, or the part of it that has changed. Other options go to Snakemake."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", type=Path, help="the study's YAML file")
    parser.add_argument(
        "--out", type=Path, default=Path("results"), metavar="DIR", help="default: results"
    )
    parser.set_defaults(snakemake_options=[])


def run(args: argparse.Namespace) -> NoReturn:
    from genefunc.launch.command import become_snakemake
    from genefunc.study.load import load_study

    load_study(args.study)
    become_snakemake({"study": args.study.absolute()}, args.out, args.snakemake_options)
