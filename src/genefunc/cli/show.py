"""genefunc show"""

import argparse
from dataclasses import fields
from pathlib import Path

from genefunc.cli.values import count, share

HELP = "Print the study's top list, a gene's functions, a term's candidates, or a pair's evidence."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the results folder")
    # With nargs="*", Python before 3.12 refuses words that follow an option.
    add(
        "query",
        nargs="+",
        metavar="GENE_OR_TERM",
        help="an ID, symbol, synonym or term name; a gene and then a term, for the evidence; or "
        "nothing, for the top list",
    ).required = False
    add("-n", "--rows", type=count, default=20, help="rows per table (default: 20)")
    add(
        "--unfolded", action="store_true", help="give ancestors and a family's genes their own rows"
    )
    add = parser.add_argument_group("filters of new predictions").add_argument
    add("--aspect", help="only this aspect: process, function or component")
    add("--min-probability", type=share, metavar="P", help="the least probability")
    add("--min-genes", type=count, metavar="N", help="the fewest genes that a term may have")
    add("--max-genes", type=count, metavar="N", help="the most genes that a term may have")
    add(
        "--beyond-sequence",
        action="store_true",
        help="only what domains and homologs alone would not have said",
    )
    add("--unannotated", action="store_true", help="only genes with no annotation")
    add(
        "--outcome",
        help="by the later annotations: confirmed, refuted, studied-without-it or not-yet-studied",
    )


def run(args: argparse.Namespace) -> int:
    from genefunc.report.answers import open_answers
    from genefunc.report.filters import Filters
    from genefunc.report.text import describe

    filters = {field.name: getattr(args, field.name) for field in fields(Filters)}
    answers = open_answers(args.folder)
    print(describe(answers, args.query or [], args.rows, args.unfolded, **filters))
    return 0
