"""genefunc init"""

import argparse
from datetime import date
from pathlib import Path

from genefunc.errors import GenefuncError

HELP = "Write a study for an organism, whose inputs are public URLs."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", type=Path, nargs="?", default=Path("study.yaml"), help="default: study.yaml"
    )
    parser.add_argument(
        "--organism", type=str.lower, choices=["mouse", "human", "yeast"], required=True
    )
    parser.add_argument(
        "--release",
        type=day,
        metavar="YYYY-MM-DD",
        help="a release listed at https://release.geneontology.org (default: the newest)",
    )


def day(text: str) -> date:
    return date.fromisoformat(text)


def run(args: argparse.Namespace) -> int:
    from genefunc.study.template import public_study

    text = public_study(args.organism, args.release)
    try:
        args.study.parent.mkdir(parents=True, exist_ok=True)
        with args.study.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise GenefuncError(
            f"Cannot write {args.study}: {error.strerror}. Name another file."
        ) from None
    print(
        f"Wrote {args.study}. `genefunc check` fetches and checks its inputs; `genefunc run` runs "
        "it."
    )
    return 0
