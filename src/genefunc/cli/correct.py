"""genefunc correct"""

import argparse
import math
from pathlib import Path
from typing import Any

from genefunc.cli.export import share
from genefunc.errors import GenefuncError

HELP = "Turn any tool's scores into calibrated probabilities in which no term exceeds its parent."
METHODS = ["blend", "net", "isotonic", "max", "cap"]
OUTPUTS = ["gaussian", "plain_gaussian", "binary"]
UNWRITTEN = [".xlsx", ".xls", ".zip", ".bz2", ".xz", ".zst"]
LEAST_PROBABILITY = 0.001
SHARE_TO_FIT = 2 / 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("scores", type=Path, metavar="SCORES", help="CAFA's gene-term-score rows, or a matrix")
    add("--ontology", type=Path, required=True, metavar="OBO")
    add(
        "--labels",
        type=Path,
        required=True,
        metavar="FILE",
        help="annotations of scored genes that the classifier never saw: a GAF or a table",
    )
    add("--out", type=Path, required=True, metavar="FILE", help=".tsv, .csv, .gz or .parquet")
    add("--method", type=str.lower, choices=METHODS, default="blend", help="default: blend")
    add("--format", type=str.lower, choices=["cafa", "matrix"], help="default: that of SCORES")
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
    add("--force", action="store_true", help="replace the output if it exists")
    add = parser.add_argument_group("Bayes net").add_argument
    add("--condition-on", choices=["children", "parents"], default="children")
    add("--outputs", choices=OUTPUTS, default="gaussian", help="for --method net")
    add("--threshold", type=finite, help="of binary outputs; default: 0.5 for probabilities, or 0")


def finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise argparse.ArgumentTypeError("should be a number")
    return value


def run(args: argparse.Namespace) -> int:
    _check(args)
    import pandas as pd

    from genefunc.bayes.estimator import HierarchicalCorrector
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
        print(_comparison(corrector, scores, given.labels), end="\n\n", flush=True)
    corrector.fit(scores, given.labels)
    if approximated := corrector.approximated_terms_:
        print(
            f"The net is too wide to be exact at {approximated:,} terms: spanning forests stand in."
        )
    found = corrector.predict(scores).view("i1") if args.labelling else corrector.transform(scores)
    table = pd.DataFrame(found, scores.index, scores.columns, copy=False)
    print(_write(table, args, given.scores.is_matrix))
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
    if not args.out.exists():
        return
    inputs = filter(None, [args.scores, args.ontology, args.labels, args.held_out])
    if any(path.exists() and path.samefile(args.out) for path in inputs):
        raise GenefuncError(f"{args.out} is one of the inputs. Name another file.")
    if not (args.force and args.out.is_file()):
        raise GenefuncError(f"{args.out} exists. Name another file, or replace it with --force.")


def _comparison(corrector: Any, scores: Any, labels: Any) -> str:
    import numpy as np

    from genefunc.evaluation.corrections import compare_methods

    known = (labels >= 0).any(axis=1)
    fitted = np.random.default_rng(0).permutation(known.sum()) < int(SHARE_TO_FIT * known.sum())
    if not {0, 1} <= set(np.unique(labels[known][fitted])):
        raise GenefuncError("--compare needs more held-out genes.")
    table = compare_methods(corrector, scores[known], labels[known], fitted)
    heading = (
        f"Fitted to {fitted.sum():,} held-out genes, and judged on {(~fitted).sum():,} others:"
    )
    return f"{heading}\n{table.to_string(float_format='{:.4f}'.format, na_rep='')}"


def _write(table: Any, args: argparse.Namespace, was_matrix: bool) -> str:
    from genefunc.export.probabilities import write_matrix, write_pairs
    from genefunc.store.folders import atomically

    suffixes = [suffix.lower() for suffix in args.out.suffixes]
    suffixes = suffixes[-2:] if suffixes[-1:] == [".gz"] else suffixes[-1:]
    as_matrix = args.format == "matrix" if args.format else was_matrix or ".parquet" in suffixes
    try:
        with atomically(args.out) as scratch:
            if as_matrix:
                count = write_matrix(scratch, table, suffixes)
            else:
                count = write_pairs(scratch, table, suffixes, args.min_probability)
    except OSError as error:
        raise GenefuncError(f"Cannot write {args.out}: {error.strerror}.") from None
    left = f" The other {table.size - count:,} lie below {args.min_probability}."
    return f"Wrote {count:,} gene-term pairs to {args.out}.{left if count < table.size else ''}"
