"""genefunc correct"""

import argparse
from pathlib import Path

from genefunc.cli.files import add_force, refuse_if_taken, writing
from genefunc.cli.values import number, share
from genefunc.errors import GenefuncError

HELP = "Turn any tool's scores into calibrated probabilities in which no term exceeds its parent."
METHODS = ["blend", "net", "isotonic", "max", "cap"]
OUTPUTS = ["gaussian", "plain_gaussian", "binary"]
UNWRITTEN = [".xlsx", ".xls", ".zip", ".bz2", ".xz", ".zst"]
LEAST_PROBABILITY = 0.001


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scores", type=Path, metavar="SCORES", help="CAFA's gene-term-score rows, or a matrix")
    add("--ontology", type=Path, required=True, metavar="OBO", help="the terms' hierarchy")
    add(
        "--labels",
        type=Path,
        required=True,
        metavar="FILE",
        help="annotations of scored genes that the classifier never saw: a GAF or a table",
    )
    add("--out", type=Path, required=True, metavar="FILE", help=".tsv, .csv, .gz or .parquet")
    add(
        "--method",
        type=str.lower,
        choices=METHODS,
        default="blend",
        help="how to correct (default: blend)",
    )
    add(
        "--format",
        type=str.lower,
        choices=["cafa", "matrix"],
        help="of the output (default: that of SCORES)",
    )
    add(
        "--min-probability",
        type=share,
        default=LEAST_PROBABILITY,
        metavar="P",
        help=f"the least for a row in CAFA's format (default: {LEAST_PROBABILITY})",
    )
    add("--labelling", action="store_true", help="write a consistent 1 or 0, not a probability")
    add(
        "--held-out",
        type=Path,
        metavar="FILE",
        help="a list of the held-out genes; default: those with a label in the term's aspect",
    )
    add("--evidence", metavar="CODES", help="the labels' evidence codes; default: not IEA or ND")
    add("--compare", action="store_true", help="also judge every method on the held-out genes")
    add_force(parser, "the output")
    add = parser.add_argument_group("Bayes net").add_argument
    add(
        "--condition-on",
        choices=["children", "parents"],
        default="children",
        help="what a term depends on (default: children)",
    )
    add(
        "--outputs",
        choices=OUTPUTS,
        default="gaussian",
        help="the model of the scores, for --method net (default: gaussian)",
    )
    add("--threshold", type=number, help="of binary outputs; default: 0.5 for probabilities, or 0")


def run(args: argparse.Namespace) -> int:
    _check(args)
    import pandas as pd

    from genefunc.bayes.estimator import HierarchicalCorrector
    from genefunc.export.probabilities import write_probabilities
    from genefunc.readers.correction import read_correction
    from genefunc.readers.summary import describe_sources

    given = read_correction(args.scores, args.ontology, args.labels, args.held_out, args.evidence)
    print(describe_sources(given.sources), end="\n\n", flush=True)
    scores = pd.DataFrame(given.scores.values, given.scores.genes, given.scores.terms, copy=False)
    options = {
        key: getattr(args, key) for key in ("method", "condition_on", "outputs", "threshold")
    }
    corrector = HierarchicalCorrector(given.ontology, **options)
    if args.compare:
        from genefunc.evaluation.corrections import describe_comparison

        print(describe_comparison(corrector, scores, given.labels), end="\n\n", flush=True)
    corrector.fit(scores, given.labels)
    if approximated := corrector.approximated_terms_:
        print(
            f"The Bayes net is too wide to be exact at {approximated:,} terms: "
            "spanning forests stand in."
        )
    found = corrector.predict(scores).view("i1") if args.labelling else corrector.transform(scores)
    table = pd.DataFrame(found, scores.index, scores.columns, copy=False)
    is_matrix = given.scores.is_matrix or args.out.suffix.lower() == ".parquet"
    as_matrix = args.format == "matrix" if args.format else is_matrix
    with writing(args.out) as scratch:
        count = write_probabilities(scratch, table, args.out, as_matrix, args.min_probability)
    left = f" The other {table.size - count:,} lie below {args.min_probability}."
    print(f"Wrote {count:,} gene-term pairs to {args.out}.{left if count < table.size else ''}")
    return 0


def _check(args: argparse.Namespace) -> None:
    """All that can be refused before any file is read."""
    ending = args.out.suffix.lower()
    if ending in UNWRITTEN or (ending == ".parquet" and args.format == "cafa"):
        raise GenefuncError(f"This output is not written as {ending}; name a .tsv file instead.")
    if args.outputs != "gaussian" and args.method != "net":
        raise GenefuncError(f"--outputs {args.outputs} needs --method net.")
    if args.threshold is not None and args.outputs != "binary":
        raise GenefuncError("--threshold needs --outputs binary.")
    refuse_if_taken(args.out, args.force, [args.scores, args.ontology, args.labels, args.held_out])
