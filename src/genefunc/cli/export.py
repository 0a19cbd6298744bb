"""genefunc export"""

import argparse
import re
from pathlib import Path

from genefunc.errors import GenefuncError

HELP = "Write known and predicted annotations for a spreadsheet, an enrichment tool or CAFA."
FORMATS = ["tsv", "xlsx", "gmt", "clusterprofiler", "topgo", "cafa", "gaf"]
MAIN_PAPER = "DOI:10.1186/gb-2008-9-s1-s3"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="the results folder of a finished run")
    add("file", type=Path, metavar="FILE", help="the file to write")
    add("--format", type=str.lower, choices=FORMATS, help="default: by FILE's ending, or tsv")
    add(
        "--min-precision",
        type=share,
        default=0.5,
        metavar="P",
        help="the least chance of being right that a prediction must have (default: 0.5)",
    )
    add("--method", help="default: the study's default method")
    add("--predicted-only", action="store_true", help="leave out the known annotations")
    add("--symbols", action="store_true", help="name genes by symbol, not by ID")
    add("--force", action="store_true", help="replace FILE if it exists")
    add = parser.add_argument_group("GAF").add_argument
    add("--taxon", type=int, help="the species' NCBI taxon, such as 9606; required")
    add("--database", type=word, default="genefunc", help="whose IDs those with no prefix are")
    add("--reference", type=word, default=MAIN_PAPER, help="default: the method's paper")


def share(text: str) -> float:
    if not 0 < (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError("should be above 0 and at most 1, such as 0.5")
    return value


def word(text: str) -> str:
    if not re.fullmatch(r"\w\S*", text):
        raise argparse.ArgumentTypeError("should be one word")
    return text


def run(args: argparse.Namespace) -> int:
    from genefunc.export.formats import WRITERS, GafOrigin, write_gaf
    from genefunc.export.selection import Selection
    from genefunc.results import open_results
    from genefunc.store.folders import atomically

    ending = args.file.suffix.lower().removeprefix(".")
    chosen = args.format or (ending if ending in FORMATS else "tsv")
    if ending in ("csv", "xls", "gz", "zip", "parquet"):
        raise GenefuncError(f"No .{ending} file is written; name a .tsv or an .xlsx file instead.")
    if chosen == "gaf" and not args.taxon:
        raise GenefuncError("Each row of a GAF names its species: give --taxon, such as 10090.")
    if args.file.exists() and not (args.force and args.file.is_file()):
        raise GenefuncError(f"{args.file} exists. Name another file, or replace it with --force.")
    results = open_results(args.results)
    method = args.method or results.default_method
    by_symbol = args.symbols and chosen != "gaf"
    selection = Selection(results, method, args.min_precision, not args.predicted_only, by_symbol)
    try:
        with atomically(args.file) as scratch:
            if chosen == "gaf":
                count = write_gaf(
                    selection, scratch, GafOrigin(args.taxon, args.database, args.reference)
                )
            else:
                count = WRITERS[chosen](selection, scratch)
    except OSError as error:
        raise GenefuncError(f"Cannot write {args.file}: {error.strerror}.") from None
    print(
        f"Wrote {count:,} gene-term pairs to {args.file}. {selection.candidates.nnz:,} new "
        f"predictions of {method} reach a precision of {args.min_precision}."
    )
    return 0
