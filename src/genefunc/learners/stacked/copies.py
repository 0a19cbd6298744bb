"""One gene under several names, such as isoforms that no rule of spelling recognised.

A copy's vote would give a gene's own annotations back to it. Sharing a domain is no sign of a copy:
distinct genes do that, and their votes are what the model lives on. It takes a coincidence that
distinct genes do not show, in measurements or in annotations.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genefunc.learners.stacked.ties import numbered, row_keys
from genefunc.learners.stacked.views import View
from genefunc.model.labels import Labels

FEWEST_COLUMNS, FEWEST_LEVELS = 3, 20
"""Measurements identify a gene if so many columns each take so many values."""
FEWEST_TERMS, FEWEST_RECORDS = 3, 20
"""Annotations can show that a study repeats itself if so many records each have so many terms."""
REPEATED_SHARE, MOST_REPEATS = 0.9, 4


def find_originals(views: Sequence[View], labels: Labels) -> np.ndarray:
    """For each gene, the row that stands for it and its copies: an annotated one, if any is."""
    count = len(labels.genes)
    records = numbered(row_keys(labels.direct))
    # In a network's views even copies differ, since each gene is its own partner.
    own = [view for view in views if view.kind in ("sets", "levels")]
    keys = [numbered(row_keys(view.rows)) for view in own]
    links = [_repeated_records(views, labels, records)]
    for view, key in zip(own, keys, strict=True):
        if view.kind == "levels" and _is_finely_measured(view):
            # Rows that many genes share, such as all zeros, identify none of them.
            rare = view.covered & (np.bincount(key)[key] ** 2 <= key.max() + 1)
            links += [(rare, numbered(*keys)), (rare & labels.annotated, numbered(key, records))]
    genes = np.concatenate([np.flatnonzero(marked) for marked, _ in links])
    firsts = np.concatenate([_firsts(np.flatnonzero(marked), key[marked]) for marked, key in links])
    graph = sparse.coo_array((np.ones(len(genes)), (genes, firsts)), (count, count))
    families = connected_components(graph, directed=False)[1]
    order = np.argsort(~labels.annotated, kind="stable")
    return _firsts(order, families[order])[np.argsort(order)]


def merged(labels: Labels, originals: np.ndarray) -> Labels:
    """The labels with every copy's annotations moved to its original."""
    rows = labels.annotations
    genes = labels.genes[originals[labels.genes.get_indexer(rows["gene"])]]
    return Labels(labels.genes, labels.ontology, rows.assign(gene=genes))


def _firsts(genes: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each of `genes`, the first of them that has its key."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return genes[first[inverse]]


def _is_finely_measured(view: View) -> bool:
    rows = view.rows[np.flatnonzero(view.rows[:, -1])]
    # The last column was a constant before the rows were scaled, so this undoes the scaling.
    levels = (len(np.unique((column / rows[:, -1]).round(4))) for column in rows.T[:-1][:100])
    return sum(count >= FEWEST_LEVELS for count in levels) >= FEWEST_COLUMNS


def _repeated_records(
    views: Sequence[View], labels: Labels, records: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """If nearly every detailed record of annotations occurs a few times, the study repeats itself.

    Genes with one record are then dealt into groups of that size, the most alike together. Returns
    a mask of those genes, and keys that each group shares.
    """
    repeats = np.unique(records[labels.direct.sum(axis=1) >= FEWEST_TERMS], return_counts=True)[1]
    if (
        len(repeats) < FEWEST_RECORDS
        or np.mean(repeats > 1) < REPEATED_SHARE
        or (usual := int(np.median(repeats))) > MOST_REPEATS
    ):
        return np.zeros(len(records), bool), records
    random = np.random.default_rng(0)
    telling = [view for view in views if view.kind != "partners"]
    position = sum(
        (view.rows @ random.normal(size=view.rows.shape[1]) for view in telling), 0.0 * records
    )
    places = pd.Series(position).groupby(records).rank(method="first").to_numpy(int) - 1
    return labels.annotated, numbered(records, places // usual)
