"""genefunc run"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from genefunc.cli.values import study_file
from genefunc.store.folders import STORE

if TYPE_CHECKING:
    from genefunc.study.schema import Study

HELP = "Run a study, or the part of it that has changed. Other options go to Snakemake."

USUAL_FOLDER = Path("results")
COMMON_OPTIONS = {
    ("-c", "--cores"): ("N", "how many to use (default: all)"),
    ("--sdm",): ("HOW", "conda or apptainer: run the jobs with the pinned libraries"),
    ("--profile",): ("NAME", "slurm, or a Snakemake profile of your own"),
    ("--account",): ("NAME", "the SLURM account"),
    ("--partition",): ("NAME", "the SLURM partition"),
    ("--qos",): ("NAME", "the SLURM quality of service"),
}


def add_study(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", type=study_file, help="the study's YAML file, or `example` for the bundled one"
    )
    add_out(parser, "results, or the folder into which `annotate` wrote the study")


def add_out(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        default=USUAL_FOLDER,
        metavar="DIR",
        help=f"the results folder (default: {default})",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_study(parser)
    add_options(parser)
    parser.epilog = "Snakemake's other options, such as --dry-run, follow the study."


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(snakemake_options=[])
    for (*short, name), (value, text) in COMMON_OPTIONS.items():
        parser.add_argument(*short, name, action="append", default=[], metavar=value, help=text)


def load(args: argparse.Namespace) -> "Study":
    """The study. One that `annotate` wrote keeps its own results folder, unless --out is given."""
    from genefunc.study.load import load_study

    study, folder = load_study(args.study), args.study.parent
    if args.out is USUAL_FOLDER and study.references and (folder / STORE).is_dir():
        args.out = folder
    return study


def run(args: argparse.Namespace) -> int:
    from genefunc.launch.command import become_snakemake
    from genefunc.launch.prepare import is_finished

    study = load(args)
    # Snakemake would take five times as long to find this out. Its options may ask for more.
    if not (args.snakemake_options or args.profile or args.sdm) and is_finished(study, args.out):
        print(f"Nothing to be done: {args.out} is up to date.", file=sys.stderr)
        return 0
    common = [f"{name}={value}" for *_, name in COMMON_OPTIONS for value in vars(args)[name[2:]]]
    become_snakemake({"study": args.study}, args.out, [*args.snakemake_options, *common])
