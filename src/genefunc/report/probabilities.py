"""A method's scores as the probabilities that lists and exports state."""

import numpy as np
from scipy import sparse

from genefunc.evaluation.precision import Confidence
from genefunc.progress import track
from genefunc.results import Results


def confidence_of(results: Results, method: str) -> Confidence:
    curves = results.read("evaluation", "precision")
    own = curves[curves["method"] == method]
    return Confidence(results.traits[method], own, results.table(method), results.terms["size"])


def probable_pairs(
    results: Results, method: str, least: float, among: np.ndarray | None = None
) -> sparse.csr_array:
    """Genes by the annotations' terms: each probability that reaches `least`, known or not.

    With `among`, only the rows at those positions are filled.
    """
    table, confidence = results.table(method), confidence_of(results, method)
    labels = results.annotations
    among = np.arange(len(labels.genes)) if among is None else among
    genes, terms, chances = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)], [np.zeros(0, "f4")]
    columns = list(zip(table.terms, labels.ontology.ids.get_indexer(table.terms), strict=True))
    for term, column in track(columns, "Choosing the predictions", "terms"):
        ranking = table.columns[term].read()[among]
        near = np.flatnonzero(ranking >= confidence.threshold(term, least))
        chance = confidence(term, ranking[near])
        reached = chance >= least
        genes.append(among[near[reached]].astype(np.int32))
        terms.append(np.full(reached.sum(), column, np.int32))
        chances.append(chance[reached].astype(np.float32))
    places = np.concatenate(genes), np.concatenate(terms)
    return sparse.csr_array((np.concatenate(chances), places), labels.direct.shape)
