"""Each gene's most similar genes in one dataset, as a sparse graph. No label is involved."""

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from genefunc.learners.cells import searches
from genefunc.learners.products import Matrix, dense_if_full, dense_product
from genefunc.model.datasets import Dataset
from genefunc.model.preprocess import preprocess

NEIGHBOURS = 50
SIMILARITIES_PER_BLOCK = 2**21


@njit(cache=True, nogil=True)
def _keep_largest(
    similar: np.ndarray,
    asking: np.ndarray,
    among: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    kept: np.ndarray,
) -> None:
    """Merge the positive entries of `similar` into each asking row's `kept` ones, which fall.

    A row is read round from its entry of `starts`, and of equal values the first read is kept.
    """
    for at, row in enumerate(asking):
        least, start = kept[row, -1], starts[row] % len(among)
        for first, last in ((start, len(among)), (0, start)):
            part = similar[at, first:last]
            for offset in range(len(part)):
                value = part[offset]
                if value > least and among[first + offset] != row:
                    place = kept.shape[1] - 1
                    while place and kept[row, place - 1] < value:
                        kept[row, place] = kept[row, place - 1]
                        columns[row, place] = columns[row, place - 1]
                        place -= 1
                    kept[row, place], columns[row, place] = value, among[first + offset]
                    least = kept[row, -1]


def nearest(rows: Matrix, count: int = NEIGHBOURS) -> sparse.csr_array:
    """Join each row to the `count` others with which its dot product is largest."""
    n = rows.shape[0]
    rows = dense_if_full(rows)
    # Thousands of genes can have equal rows. Were ties settled by position, all would choose the
    # same few, and genes with adjacent IDs would be joined for no reason in the data.
    starts = np.random.default_rng(0).permutation(n)
    columns, values = np.zeros((n, count), np.int32), np.zeros((n, count), np.float32)
    for asking, among in searches(rows):
        across = rows[among].T if isinstance(rows, np.ndarray) else rows[among].T.tocsr()
        step = max(64, SIMILARITIES_PER_BLOCK // max(len(among), 1))
        for first in range(0, len(asking), step):
            block = asking[first : first + step]
            _keep_largest(dense_product(rows[block], across), block, among, starts, columns, values)
    row, rank = np.nonzero(values)
    graph = sparse.csr_array((values[row, rank], (row, columns[row, rank])), shape=(n, n))
    return graph.maximum(graph.T).tocsr()


def normalised(graph: sparse.csr_array) -> sparse.csr_array:
    """D^-1/2 W D^-1/2, where D holds the row sums."""
    degrees = graph.sum(axis=1)
    scale = sparse.diags_array((1 / np.sqrt(np.where(degrees > 0, degrees, 1))).astype(np.float32))
    return (scale @ graph @ scale).tocsr()


def gene_graph(dataset: Dataset, genes: pd.Index) -> sparse.csr_array:
    """A network's own edges, or else nearest neighbours, normalised and over all of `genes`."""
    if dataset.kind == "network":
        graph = dataset.adjacency().maximum(0)
    else:
        dataset = preprocess(dataset)
        graph = nearest(dataset.values)
    scaled = normalised(graph)
    # Rounding sets an edge's two directions apart. Equal ones take half the space on disk.
    edges = scaled.maximum(scaled.T).tocoo()
    rows = genes.get_indexer(dataset.genes).astype(np.int32)
    ends = rows[edges.row], rows[edges.col]
    return sparse.csr_array((edges.data, ends), shape=(len(genes), len(genes)), dtype=np.float32)
