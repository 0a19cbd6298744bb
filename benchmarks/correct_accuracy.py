"""Compare the methods of `genefunc correct` on the same scores.

    python benchmarks/correct_accuracy.py --hmc FOLDER [--results DIR ...] [--develop]

`--hmc` holds the ARFF files of Vens et al. (2008). A results folder needs `svm` and test genes.
`--develop` leaves the test genes alone, and judges on a third of the held-out genes.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from flat_scores import SETS, Case, cases

import genefunc
from genefunc.evaluation.corrections import compare_methods


def study_case(folder: Path) -> Case:
    """Annotated genes: the training ones by their out-of-bag scores, and the test genes."""
    results = genefunc.open_results(folder)
    terms, genes = results.training.terms, results.annotations.annotated
    parents = results.training.labels.ontology.among(terms).parents
    scores, labels = results.scores("svm").to_numpy(), results.labels().to_numpy()
    held_out = ~results.training.is_test[genes]
    return Case(f"{folder.name} svm", parents, scores[genes], labels[genes], held_out)


def all_cases(args: argparse.Namespace) -> Iterator[Case]:
    for name in args.sets if args.hmc else []:
        yield from cases(args.hmc, name)
    yield from map(study_case, args.results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hmc", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--results", type=Path, nargs="+", default=[])
    parser.add_argument("--develop", action="store_true")
    args = parser.parse_args()
    tables = {}
    for name, parents, scores, labels, fitted in all_cases(args):
        if args.develop:
            scores, labels = scores[fitted], labels[fitted]
            fitted = np.arange(len(labels)) % 3 > 0
        corrector = genefunc.HierarchicalCorrector(dict(enumerate(parents.tolil().rows)))
        table = compare_methods(corrector, scores, labels.astype(np.int8), fitted)
        print(name, table.round(4), sep="\n", flush=True)
        tables[tuple(name.split())] = table
    joined = pd.concat(tables, names=["data", "scores", "method"])
    print(joined.groupby(["scores", "method"], sort=False).mean().round(4))
    signed = joined * [1, 1, -1, -1]
    best = signed == signed.groupby(["data", "scores"]).transform("max")
    print(f"Times best, of {len(tables)}", best.groupby("method", sort=False).sum(), sep="\n")


if __name__ == "__main__":
    main()
