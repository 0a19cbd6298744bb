"""The distinct rows of a feature matrix, as a dense block beside a sparse one."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from genefunc.learners.svm.bootstrap import random_bits
from genefunc.learners.svm.lanes import (
    FLOATS_PER_LINE,
    Lanes,
    inlined,
    kernel,
    load,
    multiply_add,
    prefetch,
    spread,
    store,
)

# Up to this many columns all are kept dense, and Newton's method is the solver.
NARROW = 63
_DENSE_SHARE = 0.5
_BIAS_SHARE = 0.2


class Rows(NamedTuple):
    """Weights are numbered as the dense columns, the last of which is the bias, then the rest.

    An output always has the whole bias. Its column holds the share by which a step moves it: 1 for
    narrow data, and otherwise small beside the rows' squared lengths (see `dual`).
    """

    dense: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    squared_norms: np.ndarray


class Layout(NamedTuple):
    """`rows`, with the row of each gene and the column of each weight (the bias comes last)."""

    rows: Rows
    row_of_gene: np.ndarray
    n_training_rows: int
    column_of_weight: np.ndarray


@kernel
def _first_equal_rows(
    starts: np.ndarray, columns: np.ndarray, bits: np.ndarray, slots: np.ndarray, first: np.ndarray
) -> None:
    """For each CSR row, the first row that equals it, through the hash table `slots`."""
    for row in range(len(first)):
        start, size = starts[row], starts[row + 1] - starts[row]
        key = np.uint64(0)
        for at in range(start, start + size):
            key += random_bits(np.int64(bits[at]), np.int64(columns[at]))
        slot = np.int64(key % np.uint64(len(slots)))
        while True:
            if slots[slot] < 0:
                slots[slot] = row
            other = slots[slot]
            same = starts[other + 1] - starts[other] == size
            for k in range(size if same else 0):
                same &= columns[start + k] == columns[starts[other] + k]
                same &= bits[start + k] == bits[starts[other] + k]
            if same:
                break
            slot = (slot + 1) % len(slots)
        first[row] = slots[slot]


def lay_out(matrix: sparse.csr_array, n_training: int) -> Layout:
    """Merge equal rows, keeping their order. The first `n_training` alone choose the layout."""
    first = np.empty(matrix.shape[0], np.int64)
    starts, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
    slots = np.full(2 * len(first) + 1, -1)
    _first_equal_rows(starts, columns, matrix.data.view(np.uint32), slots, first)
    kept, row_of_gene = np.unique(first, return_inverse=True)
    n_rows = int(np.searchsorted(kept, n_training))
    matrix = matrix[kept]

    filled = np.bincount(matrix.indices[: matrix.indptr[n_rows]], minlength=matrix.shape[1])
    # Columns that are read often lie together, and so stay in the cache.
    used = np.argsort(-filled, kind="stable")[: np.count_nonzero(filled)]
    n_dense = len(used) if len(used) <= NARROW else int((filled > _DENSE_SHARE * n_rows).sum())
    dense = np.ones((len(kept), n_dense + 1), np.float32)
    dense[:, :-1] = matrix[:, used[:n_dense]].toarray()
    rest = matrix[:, used[n_dense:]].sorted_indices()
    norms = np.square(dense[:, :-1]).sum(axis=1) + rest.power(2).sum(axis=1)
    if len(used) > NARROW:
        dense[:, -1] = min(1, _BIAS_SHARE * norms[:n_rows].mean())
    rows = Rows(
        dense,
        rest.indptr.astype(np.int64),
        (rest.indices + n_dense + 1).astype(np.uint32),
        rest.data,
        (norms + dense[:, -1]).astype(np.float32),
    )
    return Layout(rows, row_of_gene, n_rows, np.insert(used, n_dense, matrix.shape[1]))


@inlined
def output(rows: Rows, index: int, weights: np.ndarray) -> Lanes:
    """The row's product with each lane's weights. Two sums hide the latency of an addition."""
    dense, columns, values = rows.dense, rows.columns, rows.values
    row, n_dense = np.uint64(index), dense.shape[1]
    even, odd = load(weights, n_dense - 1), spread(0)
    for pair in range((n_dense - 1) >> 1):
        even = multiply_add(dense[row, np.uint64(2 * pair)], load(weights, 2 * pair), even)
        odd = multiply_add(dense[row, np.uint64(2 * pair + 1)], load(weights, 2 * pair + 1), odd)
    if n_dense & 1 == 0:
        odd = multiply_add(dense[row, np.uint64(n_dense - 2)], load(weights, n_dense - 2), odd)
    start, stop = rows.starts[row], rows.starts[row + np.uint64(1)]
    for pair in range((stop - start) >> 1):
        at, after = np.uint64(start + 2 * pair), np.uint64(start + 2 * pair + 1)
        even = multiply_add(values[at], load(weights, columns[at]), even)
        odd = multiply_add(values[after], load(weights, columns[after]), odd)
    if (stop - start) & 1:
        at = np.uint64(stop - 1)
        odd = multiply_add(values[at], load(weights, columns[at]), odd)
    return even + odd


@inlined
def add_row(rows: Rows, index: int, amount: Lanes, weights: np.ndarray) -> None:
    """Add each lane's `amount` of the row to its weights."""
    dense, columns, values = rows.dense, rows.columns, rows.values
    row = np.uint64(index)
    for column in range(dense.shape[1]):
        value = dense[row, np.uint64(column)]
        store(weights, column, multiply_add(value, amount, load(weights, column)))
    for at in range(np.uint64(rows.starts[row]), np.uint64(rows.starts[row + np.uint64(1)])):
        column = columns[at]
        store(weights, column, multiply_add(values[at], amount, load(weights, column)))


@inlined
def prefetch_row(rows: Rows, row: int) -> None:
    n_dense = rows.dense.shape[1]
    for column in range(0, n_dense, FLOATS_PER_LINE):
        prefetch(rows.dense, row * n_dense + column)
    for at in range(rows.starts[row], rows.starts[row + 1], FLOATS_PER_LINE):
        prefetch(rows.columns, at)
        prefetch(rows.values, at)


@kernel
def predict(rows: Rows, weights: np.ndarray, outputs: np.ndarray) -> None:
    for row in range(len(outputs)):
        store(outputs, row, output(rows, row, weights))
