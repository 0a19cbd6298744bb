"""genefunc init"""

import argparse
from pathlib import Path

from genefunc.cli.files import refuse_if_taken, writing
from genefunc.cli.values import day

HELP = "Write a study for an organism, whose inputs are public URLs."
ORGANISMS = ["mouse", "human", "yeast", "fly", "worm", "zebrafish", "arabidopsis", "pombe", "ecoli"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study",
        type=Path,
        nargs="?",
        default=Path("study.yaml"),
        help="the file to write (default: study.yaml)",
    )
    parser.add_argument(
        "--organism",
        type=_organism,
        choices=ORGANISMS,
        required=True,
        help="whose public files to name; `yeast` is budding yeast, and `pombe` fission yeast",
    )
    parser.add_argument(
        "--release",
        type=day,
        metavar="YYYY-MM-DD",
        help="a release listed at https://release.geneontology.org (default: the newest)",
    )


def _organism(given: str) -> str:
    """`E. coli` and `fission-yeast` are understood too."""
    letters = "".join(filter(str.isalpha, given.lower()))
    return {"fissionyeast": "pombe", "spombe": "pombe"}.get(letters, letters)


def run(args: argparse.Namespace) -> int:
    from genefunc.study.template import public_study

    refuse_if_taken(args.study)
    with writing(args.study) as scratch:
        scratch.write_text(public_study(args.organism, args.release), encoding="utf-8")
    print(
        f"Wrote {args.study}. `genefunc check` fetches and checks its inputs; `genefunc run` runs "
        "it."
    )
    return 0
