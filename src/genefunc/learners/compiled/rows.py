"""A matrix as a dense block beside a sparse one, and its products with lanes."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from genefunc.learners.compiled.lanes import (
    FLOATS_PER_LINE,
    Lanes,
    element,
    inlined,
    kernel,
    load,
    multiply_add,
    prefetch,
    spread,
    step,
    store,
)
from genefunc.learners.compiled.matrices import add_product

# So few rows are multiplied together that the next ones arrive from memory in the meantime.
BLOCK = 8


class Rows(NamedTuple):
    """Weights are numbered as the dense columns, and then the sparse ones."""

    dense: np.ndarray
    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, dense: np.ndarray, rest: sparse.csr_array) -> "Rows":
        columns = (rest.indices + dense.shape[1]).astype(np.uint32)
        values = rest.data.astype(np.float32, copy=False)
        return cls(dense, rest.indptr.astype(np.int64), columns, values)

    @classmethod
    def of_sparse(cls, matrix: sparse.csr_array) -> "Rows":
        return cls.of(np.empty((matrix.shape[0], 0), np.float32), matrix)


@inlined
def sparse_output(rows: Rows, row: int, weights: np.ndarray) -> Lanes:
    """The product of the row's sparse part. Two sums hide the latency of an addition."""
    columns, values = rows.columns, rows.values
    at, stop = element(rows.starts, row), element(rows.starts, row + 1)
    even = odd = spread(0)
    while at + 1 < stop:
        even = multiply_add(element(values, at), load(weights, element(columns, at)), even)
        odd = multiply_add(element(values, at + 1), load(weights, element(columns, at + 1)), odd)
        at += 2
    if at < stop:
        even = multiply_add(element(values, at), load(weights, element(columns, at)), even)
    return even + odd


@inlined
def dense_output(dense: np.ndarray, row: int, weights: np.ndarray) -> Lanes:
    size, first, k = dense.shape[1], row * dense.shape[1], 0
    a = b = c = spread(0)
    while k + 2 < size:
        a = multiply_add(element(dense, first + k), load(weights, k), a)
        b = multiply_add(element(dense, first + k + 1), load(weights, k + 1), b)
        c = multiply_add(element(dense, first + k + 2), load(weights, k + 2), c)
        k += 3
    if k < size:
        a = multiply_add(element(dense, first + k), load(weights, k), a)
    if k + 1 < size:
        b = multiply_add(element(dense, first + k + 1), load(weights, k + 1), b)
    return a + b + c


@inlined
def dense_output_after(
    dense: np.ndarray, added: int, amount: Lanes, row: int, weights: np.ndarray
) -> Lanes:
    """Add each lane's `amount` of one row to its weights, and in that pass multiply by another."""
    size = dense.shape[1]
    old, new, k = added * size, row * size, 0
    even = odd = spread(0)
    while k + 1 < size:
        weight = multiply_add(element(dense, old + k), amount, load(weights, k))
        store(weights, k, weight)
        even = multiply_add(element(dense, new + k), weight, even)
        weight = multiply_add(element(dense, old + k + 1), amount, load(weights, k + 1))
        store(weights, k + 1, weight)
        odd = multiply_add(element(dense, new + k + 1), weight, odd)
        k += 2
    if k < size:
        weight = multiply_add(element(dense, old + k), amount, load(weights, k))
        store(weights, k, weight)
        even = multiply_add(element(dense, new + k), weight, even)
    return even + odd


@inlined
def add_sparse(rows: Rows, row: int, amount: Lanes, weights: np.ndarray) -> None:
    """Add each lane's `amount` of the row's sparse part to its weights."""
    for at in range(element(rows.starts, row), element(rows.starts, row + 1)):
        column = element(rows.columns, at)
        store(
            weights, column, multiply_add(element(rows.values, at), amount, load(weights, column))
        )


@inlined
def _prefetch_dense(dense: np.ndarray, row: int) -> None:
    for column in range(0, dense.shape[1], FLOATS_PER_LINE):
        prefetch(dense, row * dense.shape[1] + column)


@inlined
def prefetch_row(rows: Rows, row: int) -> None:
    _prefetch_dense(rows.dense, row)
    for at in range(element(rows.starts, row), element(rows.starts, row + 1), FLOATS_PER_LINE):
        prefetch(rows.columns, at)
        prefetch(rows.values, at)


@step
def predict_block(rows: Rows, first: int, weights: np.ndarray, outputs: np.ndarray) -> None:
    """Fill `outputs` with those of the rows from `first` on."""
    size = rows.dense.shape[1]
    for k in range(len(outputs)):
        _prefetch_dense(rows.dense, min(first + k + 2 * BLOCK, len(rows.dense) - 1))
        store(outputs, k, sparse_output(rows, first + k, weights))
    add_product(rows.dense[first:], size, np.int64(1), weights[:size], outputs)


@kernel
def predict(rows: Rows, weights: np.ndarray, outputs: np.ndarray) -> None:
    for first in range(0, len(outputs), BLOCK):
        predict_block(rows, first, weights, outputs[first : first + BLOCK])
