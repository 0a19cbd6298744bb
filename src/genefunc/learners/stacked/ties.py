"""Genes that the data cannot tell apart, and how cross-validation stays fair among them.

Leaving a gene out takes a vote from a term's positives alone. Among genes with the same data that
is the only difference, so it would decide their whole order.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.learners.products import Matrix, dense_product
from genefunc.learners.stacked.views import View

LEAST_COSINE = 0.98
CENTRES = 128
"""So many genes gather those that nearly equal them. Only large groups matter, and have one."""


def row_keys(rows: Matrix) -> np.ndarray:
    """A number for each row, which equal rows share."""
    factors = np.random.default_rng(0).integers(2**63, size=rows.shape[1], dtype=np.uint64) | 1
    if isinstance(rows, np.ndarray):
        return np.einsum("ij,j->i", rows.astype(np.float32, copy=False).view(np.uint32), factors)
    bits = rows.data.astype(np.float32).view(np.uint32).astype(np.uint64)
    return sparse.csr_array((bits, rows.indices, rows.indptr), rows.shape) @ factors


def numbered(*keys: np.ndarray) -> np.ndarray:
    """Number the items from zero, alike where all their keys are."""
    numbers = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        numbers = pd.factorize(numbers * len(key) + pd.factorize(key)[0])[0]
    return numbers


def tied_groups(views: Sequence[View], genes: np.ndarray) -> np.ndarray:
    """Number the `genes` from zero, alike where their rows are all but equal in every view."""
    parts = [view.rows[genes] for view in views]
    groups = numbered(*map(row_keys, parts))
    centres = np.random.default_rng(0).permutation(len(genes))[:CENTRES]
    near = np.ones((len(centres), len(genes)), bool)
    for view, rows in zip(views, parts, strict=True):
        empty = ~view.covered[genes]
        near &= (dense_product(rows[centres], rows.T) >= LEAST_COSINE) | empty & empty[
            centres, None
        ]
    return numbered(np.where(near.any(axis=0), groups[centres[near.argmax(axis=0)]], groups))


def draw_stand_ins(groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each item, one of another group; or itself, if there is no other group."""
    sizes = np.bincount(groups)
    others = len(groups) - sizes[groups]
    places = sizes.cumsum()[groups] + random.integers(np.maximum(others, 1))
    drawn = np.argsort(groups, kind="stable")[places % len(groups)]
    return np.where(others > 0, drawn, np.arange(len(groups)))


def break_ties(scores: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """One term's scores, with the order within each group left to chance. No label is read.

    A gene keeps its rank among the genes of other groups, and takes the score at its new rank.
    """
    sizes = np.bincount(groups)
    tied = np.flatnonzero(sizes[groups] > 1)
    rising, own = np.sort(scores), groups[tied]
    below = np.searchsorted(rising, scores[tied])
    first = own * len(scores)
    by_group = np.sort(first + below)
    below -= np.searchsorted(by_group, first + below) - np.searchsorted(by_group, first)
    fair = scores.copy()
    fair[tied] = rising[below + random.integers(sizes[own])]
    return fair
