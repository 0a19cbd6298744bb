"""genefunc export"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from genefunc.cli.files import add_force, refuse_if_taken, writing
from genefunc.cli.values import count, prefix, prefixed_id, share, word
from genefunc.errors import GenefuncError

if TYPE_CHECKING:
    from genefunc.export.selection import Selection

HELP = "Write known and predicted annotations for another tool, or their summary by a GO slim."
FORMATS = ["tsv", "xlsx", "gmt", "clusterprofiler", "topgo", "cafa", "gaf", "gff3", "slim"]
CHARTS = ["svg", "png", "pdf"]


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
        help="the least probability that a prediction must have (default: the study's threshold "
        "for each aspect)",
    )
    add("--method", help="whose predictions (default: the study's default method)")
    add("--predicted-only", action="store_true", help="leave out the known annotations")
    add("--symbols", action="store_true", help="name genes by symbol, not by ID")
    add("--genes", nargs="+", metavar="GENE", help="only these: names, or a file that lists them")
    add("--column", help="the column of that file, by name or number")
    add(
        "--slim",
        nargs="?",
        const="",
        help="summarise by this slim: a file, or one of the ontology's, such as goslim_plant "
        "(default: goslim_generic)",
    )
    add("--gff", type=Path, help="the GFF3 to add terms to (default: the study's `genes`)")
    add_force(parser)
    add = parser.add_argument_group("GAF").add_argument
    add("--taxon", type=count, help="the species' NCBI taxon, such as 9606 (default: the study's)")
    add(
        "--database",
        type=prefix,
        help="whose IDs those with no prefix are (default: by their spelling, or genefunc)",
    )
    add(
        "--reference",
        type=prefixed_id,
        help="what each row cites, such as PMID:123 (default: the method's paper, or its version)",
    )
    add("--assigned-by", type=prefix, default="genefunc", help="your group (default: genefunc)")
    add("--object-type", type=word, default="protein", help="what genes make (default: protein)")


def run(args: argparse.Namespace) -> int:
    from genefunc.export.selection import BlindResults, Selection
    from genefunc.results import open_results

    chosen = _format(args)
    files = _slim_files(args.file) if chosen == "slim" else [args.file]
    inputs = [args.gff, *(Path(name) for name in [args.slim, *(args.genes or [])] if name)]
    for path in files:
        refuse_if_taken(path, args.force, inputs)
    results, genes, notes = open_results(args.results), None, list[str]()
    if chosen == "cafa":
        results = BlindResults(results.folder, results.tables, results.parts)
    if args.genes:
        from genefunc.export.genes import chosen_genes

        genes, notes = chosen_genes(results, args.genes, args.column)
    method, with_known = args.method or results.default_method, not args.predicted_only
    selection = Selection(
        results, method, args.min_precision, with_known, args.symbols, genes, notes
    )
    if chosen == "slim":
        _write_slim(selection, args.slim, *files)
        print(f"Wrote {files[0]} and its chart, {files[1]}.", end=" ")
    else:
        with writing(args.file) as scratch:
            pairs = _write(selection, chosen, scratch, args)
        print(f"Wrote {pairs:,} gene-term pairs to {args.file}.", end=" ")
    print(
        f"{selection.candidates.nnz:,} new predictions of {method} reach a probability of "
        f"{selection.threshold_in_words}."
    )
    print(*selection.meaning, *selection.remarks, sep="\n")
    return 0


def _format(args: argparse.Namespace) -> str:
    ending = args.file.suffix.lower().removeprefix(".")
    if ending in ("csv", "xls", "gz", "zip", "parquet", "gtf"):
        raise GenefuncError(
            f"No .{ending} file is written; name a .tsv, .xlsx, .gmt, .gaf or .gff3 file instead."
        )
    by_ending = {name: name for name in FORMATS} | {"gff": "gff3"} | dict.fromkeys(CHARTS, "slim")
    chosen = args.format or by_ending.get(ending, "tsv")
    if args.slim is not None and not args.format and chosen in ("tsv", "xlsx"):
        chosen = "slim"
    for option, own in (("slim", "slim"), ("gff", "gff3")):
        if vars(args)[option] is not None and chosen != own:
            raise GenefuncError(f"--{option} goes with --format {own}, not with {chosen}.")
    return chosen


def _write(selection: "Selection", chosen: str, path: Path, args: argparse.Namespace) -> int:
    if chosen == "gff3":
        from genefunc.export.gff import write_gff

        return write_gff(selection, path, args.gff)
    if chosen == "gaf":
        from genefunc.export.gaf import GafOrigin, write_gaf

        taxon, results = args.taxon, selection.results
        if not taxon and "taxon" in results.parts:
            taxon = int(results.read("taxon", "taxon")["taxon"].item())
        if not taxon:
            raise GenefuncError("Each row of a GAF names its species: give --taxon, such as 10090.")
        given = args.database, args.reference, args.assigned_by, args.object_type
        return write_gaf(selection, path, GafOrigin(taxon, *given))
    from genefunc.export.formats import WRITERS

    return WRITERS[chosen](selection, path)


def _slim_files(path: Path) -> list[Path]:
    """The table and the chart. The user names either."""
    is_chart = path.suffix.lower()[1:] in CHARTS
    return [path.with_suffix(".tsv"), path] if is_chart else [path, path.with_suffix(".svg")]


def _write_slim(selection: "Selection", slim: str | None, table: Path, chart: Path) -> None:
    from genefunc.export.slim import slim_chart, slim_table, slim_terms
    from genefunc.output.figures import write_figure
    from genefunc.output.spreadsheet import write_tsv
    from genefunc.output.workbook import write_sheet

    counts = slim_table(selection, slim_terms(selection, slim))
    with writing(chart) as scratch:
        write_figure(slim_chart(selection, counts), scratch, chart.suffix.lower()[1:])
    with writing(table) as scratch:
        if table.suffix.lower() == ".xlsx":
            write_sheet(scratch, counts.astype({"known": float, "predicted": float}), "slim")
        else:
            write_tsv(scratch, counts)
