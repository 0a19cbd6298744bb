"""Datasets as rows of unit length, whose dot products say how alike two genes are.

No label is involved.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from genefunc.learners.neighbours import normalised
from genefunc.learners.products import Matrix, compact, dense_if_full, multiply, unit_rows
from genefunc.model.datasets import Dataset

SELF_LOOP = 2
EMBEDDING_WIDTH = 256
GENES_PER_DIMENSION = 8
POWERS = {
    **dict.fromkeys(["sets", "partners", "homologs"], (1, 2)),
    **dict.fromkeys(["levels", "modules", "functions"], (2, 4, 8)),
}
"""By kind of view, the powers of its cosine that serve as kernels."""


@dataclass(frozen=True)
class View:
    """One row for each gene of the study, empty where the dataset does not cover it."""

    kind: str
    rows: Matrix

    @cached_property
    def covered(self) -> np.ndarray:
        return (self.rows != 0).sum(axis=1) > 0


def views_of(dataset: Dataset, genes: pd.Index) -> list[View]:
    def aligned(values: Matrix) -> sparse.csr_array:
        return replace(dataset, values=unit_rows(values)).aligned(genes)

    if dataset.kind == "matrix":
        return [View("levels", aligned(_levels(dataset.values)).toarray())]
    if dataset.kind == "sets":
        return [View("sets", dense_if_full(aligned(rare_first(dataset.values))))]
    edges = dataset.adjacency().maximum(0)
    # With loops, partners are alike even if they have no partner in common.
    loops = sparse.diags_array(SELF_LOOP * edges.max(axis=1).toarray())
    return [
        View("partners", aligned(rare_first((edges + loops).tocsr()))),
        View("modules", aligned(_modules(edges)).toarray()),
    ]


def _levels(values: np.ndarray) -> np.ndarray:
    """Tamed z-scores, and a constant column that lets the cosine tell near from far."""
    varying = np.fmax.reduce(values) > np.fmin.reduce(values)
    measured = values[:, varying].astype(np.float64)
    scores = np.nan_to_num((measured - np.nanmean(measured, 0)) / np.nanstd(measured, 0))
    scores = 2 * np.arcsinh(scores / 2)
    typical_length = np.sqrt((scores * scores).sum(axis=1).mean())
    return np.column_stack([scores, typical_length * ~np.isnan(measured).all(axis=1)])


def rare_first(values: sparse.csr_array) -> sparse.csr_array:
    """Weight columns by inverse frequency: to share a rare domain says more than a common one."""
    counts = np.maximum((values != 0).sum(axis=0), 1)
    return values @ sparse.diags_array(np.log1p(values.shape[0] / counts))


def _modules(edges: sparse.csr_array) -> np.ndarray:
    """A basis of the smoothest functions on the graph, by subspace iteration."""
    graph, n = compact(normalised(edges)), edges.shape[0]
    width = int(np.clip(n // GENES_PER_DIMENSION, 1, EMBEDDING_WIDTH))
    basis = np.random.default_rng(0).standard_normal((n, width), np.float32)
    for _ in range(4):
        for _ in range(3):
            # The shift favours eigenvalues near 1 over those near -1.
            basis = multiply(graph, basis) + 0.3 * basis
        basis = linalg.qr(basis, mode="economic")[0]
    return basis * (graph.sum(axis=1) > 0)[:, None]
