"""The error of the spanning forests, on sub-hierarchies that exact inference can still solve.

    python benchmarks/whole_net_error.py RESULTS [RESULTS ...]

Each results folder needs the method `svm`.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

import genefunc
from genefunc.bayes.evidence import Gaussians
from genefunc.bayes.whole import WholeNet
from genefunc.evaluation.ranking import measures
from genefunc.model.ontology import Ontology
from genefunc.results import Results

FEWEST_TERMS, MOST_TERMS, MOST_NETS, GENES = 15, 300, 12, 2000


def tangled_parts(ontology: Ontology) -> Iterator[Ontology]:
    """Connected parts, or else all that lies under a term: disjoint, and none of them a tree."""
    count, parts = connected_components(ontology.parents, directed=False)
    groups = [np.flatnonzero(parts == part) for part in range(count)]
    groups += ontology.ancestors.T.tolil().rows.tolist()
    taken = np.zeros(len(parts), bool)
    for terms in sorted(groups, key=len, reverse=True):
        if FEWEST_TERMS <= len(terms) <= MOST_TERMS and not taken[terms].any():
            part = ontology.among(ontology.ids[terms])
            if part.parents.nnz >= len(terms):
                taken[terms] = True
                yield part


def errors(results: Results, part: Ontology, direction: str) -> dict | None:
    labels = np.stack([results.training.states(term) for term in part.ids])
    exact = WholeNet(part.parents, labels, direction)
    if exact.approximated:
        return None
    rough = WholeNet(part.parents, labels, direction, most_states=1)
    flat = WholeNet(sparse.csr_array(part.parents.shape, dtype=bool), labels)
    rows = zip(results.table("svm").ranking(part.ids), labels, strict=True)
    ratios = np.stack([Gaussians.fit(row, known).log_ratio(row) for row, known in rows])
    # The genes that have any of the terms, where errors are largest, and then some others.
    genes = np.argsort(-labels.max(axis=0), kind="stable")[:GENES]
    ratios, labels = ratios.take(genes, axis=1), labels.take(genes, axis=1)
    odds = {"exact": exact, "forests": rough, "flat": flat}
    odds = {name: net.log_odds(ratios) for name, net in odds.items()}
    gaps = {name: np.abs(expit(odds[name]) - expit(odds["exact"])) for name in odds}
    return {
        "terms": len(part.ids),
        "mean_error": gaps["forests"].mean(),
        "over_0.1": (gaps["forests"] > 0.1).mean(),
        "max_error": gaps["forests"].max(),
        "flat_mean_error": gaps["flat"].mean(),
        "labels_differing": (exact.labelling(ratios) != rough.labelling(ratios)).mean(),
        **{f"{name}_auc": np.nanmean(measures(odds[name], labels)[:, 0]) for name in odds},
    }


def main() -> None:
    for folder in sys.argv[1:]:
        results = genefunc.open_results(folder)
        parts = list(tangled_parts(results.training.labels.ontology.among(results.training.terms)))
        for direction in ("children", "parents"):
            found = (errors(results, part, direction) for part in parts[:MOST_NETS])
            table = pd.DataFrame(filter(None, found))
            summary = table.mul(table["terms"], axis=0).sum() / table["terms"].sum()
            summary["max_error"] = table["max_error"].max()
            print(f"{folder}, conditioned on {direction}: nets of {table['terms'].tolist()} terms")
            print(summary.drop("terms").round(4).to_string())


if __name__ == "__main__":
    main()
