"""Each gene's most similar genes in one dataset, as a sparse graph. No label is involved."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.learners.cells import searches
from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import WIDTH, inlined, kernel, load, step, store, table
from genefunc.learners.products import Matrix, dense_if_full, dense_product
from genefunc.model.datasets import Dataset
from genefunc.model.preprocess import preprocess

NEIGHBOURS = 50
SIMILARITIES_PER_BLOCK = 2**21
_GROUPS_PER_LANE = 4
_JUST_UNDER = np.float32(1 - 1e-6)


@step
def _floor(values: np.ndarray, count: int, maxima: np.ndarray) -> float:
    """A bound that `count` of the values reach, or 0: it is among the maxima of some groups."""
    lanes.clear(maxima)
    for row in range(len(values) // WIDTH):
        group = row % _GROUPS_PER_LANE
        store(maxima, group, lanes.larger(load(values, row), load(maxima, group)))
    floor = lanes.spread(0)
    for group in range(_GROUPS_PER_LANE):
        own, reaching = load(maxima, group), lanes.spread(0)
        for other in range(_GROUPS_PER_LANE * WIDTH):
            reaching = reaching + lanes.where_less(lanes.element(maxima, other), own, 0, 1)
        floor = lanes.larger(floor, lanes.where_less(reaching, count, 0, own))
    return lanes.largest(floor)


@inlined
def _insert(value: float, column: int, kept: np.ndarray, columns: np.ndarray) -> None:
    place = len(kept) - 1
    while place and kept[place - 1] < value:
        kept[place], columns[place] = kept[place - 1], columns[place - 1]
        place -= 1
    kept[place], columns[place] = value, column


@kernel
def _keep_largest(
    similar: np.ndarray,
    asking: np.ndarray,
    among: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    kept: np.ndarray,
    maxima: np.ndarray,
) -> None:
    """Merge the positive entries of `similar` into each asking row's `kept` ones, which fall.

    A row is read round from its entry of `starts`, and of equal values the first read is kept.
    """
    for at, row in enumerate(asking):
        values, start = similar[at], starts[row] % len(among)
        # One of the largest may be the row's own.
        least = max(kept[row, -1], _floor(values, kept.shape[1] + 1, maxima) * _JUST_UNDER)
        for first, last in ((start, len(among)), (0, start)):
            for left in range(first, last, WIDTH):
                if left + WIDTH <= last:
                    bits = lanes.less_bits(least, lanes.load_at(values, left))
                else:
                    bits = (1 << last - left) - 1
                while bits:
                    other = left + lanes.lowest_bit(bits)
                    bits &= bits - 1
                    if values[other] > least and among[other] != row:
                        _insert(values[other], among[other], kept[row], columns[row])
                        least = max(least, kept[row, -1])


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
        size = max(64, SIMILARITIES_PER_BLOCK // max(len(among), 1))
        for first in range(0, len(asking), size):
            block = asking[first : first + size]
            similar = np.ascontiguousarray(dense_product(rows[block], across), np.float32)
            _keep_largest(similar, block, among, starts, columns, values, table(_GROUPS_PER_LANE))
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
