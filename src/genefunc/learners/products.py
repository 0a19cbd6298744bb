"""Products of sparse and dense matrices."""

from typing import TypeAlias

import numpy as np
from numba import njit
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_array


@njit(cache=True, nogil=True)
def _multiply(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray
) -> np.ndarray:
    product = np.zeros((len(starts) - 1, dense.shape[1]), np.float32)
    for row in range(len(product)):
        total = product[row]
        entry, end = starts[row], starts[row + 1]
        while entry + 4 <= end:
            a, b, c, d = values[entry], values[entry + 1], values[entry + 2], values[entry + 3]
            u, v = dense[columns[entry]], dense[columns[entry + 1]]
            w, x = dense[columns[entry + 2]], dense[columns[entry + 3]]
            for lane in range(len(total)):
                total[lane] += (a * u[lane] + b * v[lane]) + (c * w[lane] + d * x[lane])
            entry += 4
        for rest in range(entry, end):
            a, u = values[rest], dense[columns[rest]]
            for lane in range(len(total)):
                total[lane] += a * u[lane]
    return product


def multiply(matrix: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    """`matrix @ dense` in float32, in which a column depends on that column of `dense` alone.

    Several times as fast as SciPy, whose loop uses no wide instructions.
    """
    return _multiply(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
        np.ascontiguousarray(dense, np.float32),
    )


def dense_if_full(matrix: Matrix) -> Matrix:
    """The form in which the matrix multiplies fastest."""
    if isinstance(matrix, np.ndarray) or matrix.nnz < 0.05 * np.prod(matrix.shape):
        return matrix
    return matrix.toarray()


def dense_product(left: Matrix, right: Matrix) -> np.ndarray:
    product = left @ right
    return product if isinstance(product, np.ndarray) else product.toarray(order="C")


def unit_rows(matrix: Matrix) -> Matrix:
    """float32, with each row of length one, or empty."""
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return (sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix).astype(np.float32)


def compact(matrix: sparse.csr_array) -> sparse.csr_array:
    """In the types that `multiply` needs, so that it does not convert at every call."""
    parts = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csr_array(parts, matrix.shape, dtype=np.float32)
