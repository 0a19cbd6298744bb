"""Sparse features whose products approximate a network's diffusion kernel.

The kernel (Kondor and Lafferty 2002) is exp(-width * L), here for the normalised Laplacian L and
scaled to a unit diagonal. Its exact features are the rows of exp(-width * L / 2) at unit length.
Every row has a share of the state that diffusion ends in, which is thin but touches all genes: that
share becomes one feature. What remains is local, and is cut to its largest entries. Rows are made
`WIDTH` at a time, so no genes-by-genes dense matrix is held. Whole rows take time in the square of
the genes, so in a very large network only their larger entries are followed.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from scipy import sparse

from genefunc.learners.compiled.lanes import WIDTH, table
from genefunc.learners.compiled.rows import Rows, predict
from genefunc.learners.svm.local_flow import local_flow

DIFFUSION_WIDTH = 10.0
KEPT_PER_GENE = 64
MOST_EXACT_GENES = 65_000
_MAX_WIDTH = 20
_SERIES_ERROR = 5e-4
_ERROR_SAMPLE = 8 * WIDTH
_GENES_PER_FLOW = 4096
_Split = tuple[np.ndarray, np.ndarray]
"""Some genes' local entries and, last, their shares of the steady state; and the columns of all."""


class Diffusion(NamedTuple):
    """`features` is float32, genes by (genes + 1), with rows of unit length.

    `error` is the root mean square error of the kernel's entries off the diagonal, relative to
    their root mean square, measured against the exact kernel in a sample of columns.
    """

    features: sparse.csr_array
    error: float


class _HeatFlow:
    """Columns of exp(-time * L), as a polynomial in the normalised adjacency matrix 1 - L."""

    def __init__(self, adjacency: sparse.csr_array, time: float) -> None:
        n_genes, degrees = adjacency.shape[0], adjacency.sum(axis=1)
        scale = sparse.diags_array(1 / np.sqrt(np.where(degrees > 0, degrees, 1)))
        self.walk = walk = sparse.csr_array(scale @ adjacency @ scale, dtype=np.float32)
        series = Chebyshev.interpolate(lambda s: np.exp(time * (s - 1)), 30)
        degree = max(1, series.trim(_SERIES_ERROR).degree())
        self.powers = series.cutdeg(degree).convert(kind=Polynomial).coef
        self.rows, self.tables = Rows.of_sparse(walk), table(2, n_genes)

    def of(self, genes: np.ndarray) -> np.ndarray:
        """A row for each of up to `WIDTH` genes, by Horner's rule."""
        current, spare = self.tables
        own = genes, np.arange(len(genes))
        first = self.walk[genes].tocoo()
        current[:] = 0
        current[first.col, first.row] = self.powers[-1] * first.data
        current[own] += self.powers[-2]
        for coefficient in self.powers[-3::-1]:
            predict(self.rows, current, spare)
            current, spare = spare, current
            current[own] += coefficient
        return np.ascontiguousarray(current[:, : len(genes)].T)


def _blocks(genes: np.ndarray) -> list[np.ndarray]:
    return np.split(genes, range(WIDTH, len(genes), WIDTH))


def _whole_rows(flow: _HeatFlow, steady: np.ndarray) -> Iterator[_Split]:
    for genes in _blocks(np.arange(len(steady))):
        rows = flow.of(genes)
        shares = np.einsum("ij,j->i", rows, steady)
        local = np.empty((len(rows), len(steady) + 1), np.float32)
        np.subtract(rows, np.outer(shares, steady), out=local[:, :-1])
        local[:, -1] = shares
        yield local, np.arange(local.shape[1])


def _local_rows(walk: sparse.csr_array, time: float, steady: np.ndarray) -> Iterator[_Split]:
    for genes in np.array_split(np.arange(len(steady)), 1 + len(steady) // _GENES_PER_FLOW):
        heat, reached = local_flow(walk, time, genes)
        # Diffusion keeps a gene's share of the steady state.
        local = np.where(heat > 0, heat - steady[genes, None] * steady[reached], 0)
        last = np.full(len(genes), len(steady))
        yield np.column_stack([local, steady[genes]]), np.column_stack([reached, last])


def _features(local: np.ndarray, columns: np.ndarray, width: int, kept: int) -> sparse.csr_array:
    # Where entries tie, as in a large clique, all rows keep the same columns and so stay alike.
    sizes = np.abs(local) * np.linspace(1.01, 1, width, dtype=np.float32)[columns]
    cut = np.partition(sizes, -kept - 1)[:, -kept - 1] if kept < local.shape[1] else 0
    floor = np.maximum(cut, _SERIES_ERROR * sizes.max(axis=1))
    row, column = np.divmod(np.flatnonzero(sizes > floor[:, None]), local.shape[1])
    values = local[row, column]
    lengths = np.sqrt(np.bincount(row, values * values, len(local)), dtype=np.float32)
    cells = values / lengths[row], (row, np.broadcast_to(columns, local.shape)[row, column])
    return sparse.csr_array(cells, shape=(len(local), width))


def _error(flow: _HeatFlow, features: sparse.csr_array, lengths: np.ndarray) -> float:
    missed = whole = 0.0
    for genes in _blocks(np.random.default_rng(0).permutation(len(lengths))[:_ERROR_SAMPLE]):
        exact = flow.of(genes) / np.outer(lengths[genes], lengths)
        found = (features @ features[genes].T.toarray()).T
        own = np.arange(len(genes)), genes
        exact[own] = found[own] = 0
        missed, whole = missed + np.square(found - exact).sum(), whole + np.square(exact).sum()
    return float(np.sqrt(missed / whole)) if whole else 0.0


def diffusion_features(
    adjacency: sparse.sparray, width: float = DIFFUSION_WIDTH, kept: int = KEPT_PER_GENE
) -> Diffusion:
    """Features for the symmetric, non-negative `adjacency`, at most `kept` for each gene."""
    adjacency = sparse.csr_array(adjacency, dtype=np.float64)
    if adjacency.shape[0] != adjacency.shape[1] or (adjacency != adjacency.T).nnz:
        raise ValueError("the adjacency matrix must be symmetric")
    if not (np.isfinite(adjacency.data) & (adjacency.data >= 0)).all():
        raise ValueError("diffusion needs edge weights that are finite and not negative")
    if not 0 < width <= _MAX_WIDTH:
        raise ValueError(f"the diffusion width must be over 0 and at most {_MAX_WIDTH}")
    steady = np.sqrt(adjacency.sum(axis=1) / (adjacency.sum() or 1), dtype=np.float32)
    flow, blocks, lengths = _HeatFlow(adjacency, width / 2), [], []
    is_small = len(steady) <= MOST_EXACT_GENES
    splits = _whole_rows(flow, steady) if is_small else _local_rows(flow.walk, width / 2, steady)
    for local, columns in splits:
        lengths.append(np.sqrt(np.einsum("ij,ij->i", local, local)))
        blocks.append(_features(local, columns, len(steady) + 1, kept))
    features = sparse.vstack(blocks, format="csr")
    return Diffusion(features, _error(_HeatFlow(adjacency, width), features, np.hstack(lengths)))
