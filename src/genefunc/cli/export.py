"""genefunc export"""

import argparse
from pathlib import Path

from genefunc.cli.files import add_force, refuse_if_taken, writing
from genefunc.cli.values import share, word
from genefunc.errors import GenefuncError

HELP = "Write known and predicted annotations for a spreadsheet, an enrichment tool or CAFA."
FORMATS = ["tsv", "xlsx", "gmt", "clusterprofiler", "topgo", "cafa", "gaf"]
MAIN_PAPER = "DOI:10.1186/gb-2008-9-s1-s3"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="the results folder of a finished run")
    add("file", type=Path, metavar="FILE", help="the file to write")
    add(
        "--format", type=str.lower, choices=FORMATS, help="of FILE (default: by its ending, or tsv)"
    )
    add(
        "--min-precision",
        type=share,
        metavar="P",
        help="the least chance of being right that a prediction must have (default: 0.5; for a "
        "genome with no annotations, the threshold that its report gives for each aspect)",
    )
    add("--method", help="whose predictions (default: the study's default method)")
    add("--predicted-only", action="store_true", help="leave out the known annotations")
    add("--symbols", action="store_true", help="name genes by symbol, not by ID")
    add_force(parser)
    add = parser.add_argument_group("GAF").add_argument
    add("--taxon", type=int, help="the species' NCBI taxon, such as 9606 (default: the study's)")
    add(
        "--database",
        type=word,
        default="genefunc",
        help="whose IDs those with no prefix are (default: genefunc)",
    )
    add(
        "--reference",
        type=word,
        default=MAIN_PAPER,
        help="what each row cites (default: the main paper)",
    )


def run(args: argparse.Namespace) -> int:
    from genefunc.export.formats import WRITERS, GafOrigin, write_gaf
    from genefunc.export.selection import Selection
    from genefunc.report.standing import Standing
    from genefunc.results import open_results

    ending = args.file.suffix.lower().removeprefix(".")
    chosen = args.format or (ending if ending in FORMATS else "tsv")
    if ending in ("csv", "xls", "gz", "zip", "parquet"):
        raise GenefuncError(f"No .{ending} file is written; name a .tsv or an .xlsx file instead.")
    refuse_if_taken(args.file, args.force)
    results = open_results(args.results)
    taxon = args.taxon
    if not taxon and "taxon" in results.parts:
        taxon = int(results.read("taxon", "taxon")["taxon"].item())
    if chosen == "gaf" and not taxon:
        raise GenefuncError("Each row of a GAF names its species: give --taxon, such as 10090.")
    method = args.method or results.default_method
    by_symbol = args.symbols and chosen != "gaf"
    selection = Selection(results, method, args.min_precision, not args.predicted_only, by_symbol)
    with writing(args.file) as scratch:
        if chosen == "gaf":
            origin = GafOrigin(taxon, args.database, args.reference)
            count = write_gaf(selection, scratch, origin)
        else:
            count = WRITERS[chosen](selection, scratch)
    print(
        f"Wrote {count:,} gene-term pairs to {args.file}. {selection.candidates.nnz:,} new "
        f"predictions of {method} reach a precision of {selection.threshold_in_words}."
    )
    if caution := Standing.of(selection.labels).caution:
        print(caution)
    return 0
