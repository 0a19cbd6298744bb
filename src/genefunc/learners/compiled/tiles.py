"""Arithmetic on tiles: arrays whose last axis holds `WIDTH` genes, which one instruction serves.

A tile of all reference genes fits the processor's cache. A gene's results never depend on its place
in a tile, or on the other genes there.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from genefunc.learners.compiled.lanes import (
    WIDTH,
    kernel,
    larger,
    load,
    multiply_add,
    spread,
    step,
    store,
    table,
)


def padded(genes: np.ndarray) -> np.ndarray:
    """The genes, repeated until they fill whole tiles."""
    return np.resize(genes, -(-len(genes) // WIDTH) * WIDTH)


def tiles(count: int) -> Iterator[slice]:
    return (slice(start, start + WIDTH) for start in range(0, count, WIDTH))


def as_tile(values: np.ndarray) -> np.ndarray:
    """A copy of up to `WIDTH` columns, in the form that the functions here read."""
    tile = table(len(values))
    tile[:, : values.shape[1]] = values
    return tile


@step
def product(matrix: np.ndarray, tile: np.ndarray, floor: float, out: np.ndarray) -> None:
    """`matrix @ tile`, raised to `floor`. Four rows at a time share each load."""
    last = len(matrix) - 1
    for first in range(0, len(matrix), 4):
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a = b = c = d = spread(0)
        for column in range(matrix.shape[1]):
            values = load(tile, column)
            a = multiply_add(matrix[np.uint64(first), np.uint64(column)], values, a)
            b = multiply_add(matrix[np.uint64(second), np.uint64(column)], values, b)
            c = multiply_add(matrix[np.uint64(third), np.uint64(column)], values, c)
            d = multiply_add(matrix[np.uint64(fourth), np.uint64(column)], values, d)
        store(out, first, larger(a, floor))
        store(out, second, larger(b, floor))
        store(out, third, larger(c, floor))
        store(out, fourth, larger(d, floor))


@kernel
def _sums(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    tile: np.ndarray,
    out: np.ndarray,
) -> None:
    for place in range(len(rows)):
        entry, end = np.uint64(starts[rows[place]]), np.uint64(starts[rows[place] + 1])
        even = odd = spread(0)
        while entry + np.uint64(1) < end:
            second = entry + np.uint64(1)
            even = multiply_add(weights[entry], load(tile, columns[entry]), even)
            odd = multiply_add(weights[second], load(tile, columns[second]), odd)
            entry += np.uint64(2)
        if entry < end:
            even = multiply_add(weights[entry], load(tile, columns[entry]), even)
        store(out, place, even + odd)


def sums(
    matrix: sparse.csr_array,
    tile: np.ndarray,
    rows: np.ndarray | None = None,
    out: np.ndarray | None = None,
) -> np.ndarray:
    """`matrix[rows] @ tile`, for a `compact` matrix."""
    rows = np.arange(matrix.shape[0]) if rows is None else rows
    out = table(len(rows)) if out is None else out
    _sums(matrix.indptr, matrix.indices, matrix.data, rows, tile, out)
    return out


@kernel
def _extremes(
    starts: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    tile: np.ndarray,
    sign: float,
    bound: float,
    out: np.ndarray,
) -> None:
    for place in range(len(rows)):
        best = spread(sign * bound)
        for entry in range(starts[rows[place]], starts[rows[place] + 1]):
            best = larger(load(tile, columns[np.uint64(entry)]) * sign, best)
        store(out, place, best * sign)


def highest_of(
    relatives: sparse.csr_array, tile: np.ndarray, rows: np.ndarray, floor: float, out: np.ndarray
) -> np.ndarray:
    """For each of `rows`, the highest value that its relatives have in the tile."""
    _extremes(relatives.indptr, relatives.indices, rows, tile, 1.0, float(floor), out)
    return out


def lowest_of(
    relatives: sparse.csr_array, tile: np.ndarray, rows: np.ndarray, ceiling: float, out: np.ndarray
) -> np.ndarray:
    _extremes(relatives.indptr, relatives.indices, rows, tile, -1.0, float(ceiling), out)
    return out
