"""From a feature matrix to the `Rows` that the solvers read."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from genefunc.learners.compiled.lanes import kernel
from genefunc.learners.compiled.rows import Rows
from genefunc.learners.svm.bootstrap import random_bits

# Up to this many columns all are kept dense, and Newton's method is the solver.
NARROW = 63
_DENSE_SHARE = 0.5
_MOST_ROTATED = 1500
_ROWS_PER_BLOCK = 8192
# The share of the rows' squared length that one axis keeps.
_LONGEST_AXIS = 0.02
_STEEPNESS = 0.02


class Layout(NamedTuple):
    """`rows`, with the row of each gene and the column of each weight. The bias is the last column
    of the matrix and the last of the dense ones."""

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
    matrix.sum_duplicates()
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
    rows = Rows.of(dense, matrix[:, used[n_dense:]].sorted_indices())
    return Layout(rows, row_of_gene, n_rows, np.insert(used, n_dense, matrix.shape[1]))


class Flattened(NamedTuple):
    """Rows whose dense block lies along its principal axes, the longest of which are shortened.

    A few long axes make all rows alike, and descent slow. Each is scaled by the root of its entry
    in `shares`, so that its weight's penalty is share * weight^2 / 2. `axes` takes the dense
    weights back to those of the columns. `mean_squares`, by axis, and `squared_norms` are of the
    training rows.
    """

    rows: Rows
    axes: Any
    shares: np.ndarray
    mean_squares: np.ndarray
    squared_norms: np.ndarray


def principal_axes(dense: np.ndarray, n_rows: int) -> tuple[np.ndarray, Any, np.ndarray]:
    """The rows along the axes of the first `n_rows`; those axes; and their sums of squares.

    Too many columns to rotate are taken as the axes.
    """
    training = dense[:n_rows]
    if dense.shape[1] > _MOST_ROTATED:
        squares = np.einsum("ij,ij->j", training, training, dtype=np.float64)
        return dense.copy(), sparse.eye_array(len(squares)), squares
    blocks = np.split(training, range(_ROWS_PER_BLOCK, n_rows, _ROWS_PER_BLOCK))
    doubles = (block.astype(np.float64) for block in blocks)
    # Threads would change the last digits.
    with threadpool_limits(1):
        squares, axes = np.linalg.eigh(sum(block.T @ block for block in doubles))
        return dense @ axes.astype(np.float32), axes, squares.clip(0)


def flatten(rows: Rows, n_rows: int, C: float) -> Flattened:
    """The first `n_rows`, and the cost of an error on one, alone choose the axes."""
    starts = rows.starts[: n_rows + 1]
    owners = np.repeat(np.arange(n_rows), np.diff(starts))
    sparse_norms = np.bincount(owners, np.square(rows.values[: starts[-1]]), n_rows)
    features = rows.dense[:n_rows, :-1]
    total = np.einsum("ij,ij->", features, features, dtype=np.float64) + sparse_norms.sum()
    dense, axes, squares = principal_axes(rows.dense, n_rows)
    # Only where the loss is far steeper than the penalty does it hold a weight in its place.
    least = 1 / (1 + _STEEPNESS * C * squares)
    shares = np.maximum(1 / np.maximum(squares / (_LONGEST_AXIS * total), 1), least)
    dense *= np.sqrt(shares, dtype=np.float32)
    norms = np.einsum("ij,ij->i", dense[:n_rows], dense[:n_rows]) + sparse_norms
    floats = (each.astype(np.float32) for each in (shares, shares * squares / n_rows, norms))
    return Flattened(rows._replace(dense=dense), axes * np.sqrt(shares), *floats)
