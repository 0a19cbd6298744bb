"""Whether a dataset's sets are the genes of the ontology's terms, under whatever names."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.preprocess import MIN_NONZEROS

_TOP_ROWS = 50


def restated_terms(
    dataset: Dataset,
    labels: Labels,
    among: np.ndarray,
    terms: pd.Index | None = None,
    min_genes: int = MIN_NONZEROS,
) -> pd.Series:
    """The term that each of a dataset's sets equals, if most equal one; otherwise nothing.

    Sets and terms are compared on the genes that `among` marks and the dataset covers, with the
    terms' genes taken both as annotated and after propagation. A set of under `min_genes` of
    those genes, or of all, tells nothing. `terms` limits the terms. A matrix's sets are its
    columns with two values.
    """
    if dataset.kind == "network":
        return pd.Series(dtype=str)
    members, is_set = _sets(dataset)
    places = labels.genes.get_indexer(dataset.genes)
    judged = (places >= 0) & among[places]
    sizes = judged.astype(np.int64) @ members
    telling = is_set & (sizes >= min_genes) & (sizes < judged.sum())
    if not telling.any():
        return pd.Series(dtype=str)
    # Two sets of genes with the same sum of random lots are, all but surely, the same.
    lots = np.zeros(len(labels.genes), np.int64)
    lots[places[judged]] = np.random.default_rng(0).integers(1 << 44, size=judged.sum())
    ids = labels.ontology.ids
    wanted = np.ones(len(ids), bool) if terms is None else ids.isin(terms)
    by_sum = {
        total: term
        for matrix in (labels.matrix, labels.direct)
        for total, term in zip((lots @ matrix)[wanted].tolist(), ids[wanted], strict=True)
    }
    sums = (lots[places] * judged) @ members
    found = pd.Series(sums[telling], dataset.features[telling]).map(by_sum.get).dropna()
    return found if 2 * len(found) > telling.sum() + (~is_set).sum() else found[:0]


def _sets(dataset: Dataset) -> tuple[sparse.sparray, np.ndarray]:
    """The genes of each feature, and which features are sets at all."""
    values = dataset.values
    if not isinstance(values, np.ndarray):
        return values != 0, np.ones(values.shape[1], bool)
    top = np.sort(np.nan_to_num(values[:_TOP_ROWS]), axis=0)
    is_set = (np.diff(top, axis=0) > 0).sum(axis=0) <= 2
    rows = [np.zeros(0, int)] * len(is_set)
    for j in np.flatnonzero(is_set):
        column = values[:, j]
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        is_set[j] = not ((column > low) & (column < high)).any()
        rows[j] = np.flatnonzero(column == high) if is_set[j] else rows[j]
    starts = np.cumsum([0, *map(len, rows)])
    cells = np.ones(starts[-1], bool), np.concatenate(rows), starts
    return sparse.csc_array(cells, shape=values.shape), is_set
