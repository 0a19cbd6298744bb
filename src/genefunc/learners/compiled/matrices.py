"""Small dense linear algebra, with a separate matrix or vector in each lane."""

import numpy as np

from genefunc.learners.compiled.lanes import (
    Lanes,
    element,
    has_many_registers,
    inlined,
    larger,
    load,
    mean_where,
    multiply_add,
    spread,
    sqrt,
    step,
    store,
)

# The rows that are summed together in a gradient or a Hessian, which fit the nearest cache.
SUMMED_ROWS = 64
# Rounding in float32 could otherwise make a pivot negative.
_RIDGE = 1e-6


@step
def add_product(
    matrix: np.ndarray, across: int, along: int, factors: np.ndarray, out: np.ndarray
) -> None:
    """Add to `out[i]` the sum over k of `matrix[i * across + k * along] * factors[k]`.

    Four rows at a time share each load of a factor, or two where registers are few.
    """
    in_fours = len(out) & ~3 if has_many_registers() else 0
    for i in range(0, in_fours, 4):
        a, b, c, d = load(out, i), load(out, i + 1), load(out, i + 2), load(out, i + 3)
        for k in range(len(factors)):
            factor, at = load(factors, k), i * across + k * along
            a = multiply_add(element(matrix, at), factor, a)
            b = multiply_add(element(matrix, at + across), factor, b)
            c = multiply_add(element(matrix, at + 2 * across), factor, c)
            d = multiply_add(element(matrix, at + 3 * across), factor, d)
        store(out, i, a)
        store(out, i + 1, b)
        store(out, i + 2, c)
        store(out, i + 3, d)
    for i in range(in_fours, len(out), 2):
        j = min(i + 1, len(out) - 1)
        a, b = load(out, i), load(out, j)
        for k in range(len(factors)):
            factor = load(factors, k)
            a = multiply_add(element(matrix, i * across + k * along), factor, a)
            b = multiply_add(element(matrix, j * across + k * along), factor, b)
        store(out, i, a)
        store(out, j, b)


@inlined
def dot(a: np.ndarray, b: np.ndarray, size: int) -> Lanes:
    even = odd = spread(0)
    for k in range(0, size - 1, 2):
        even = multiply_add(load(a, k), load(b, k), even)
        odd = multiply_add(load(a, k + 1), load(b, k + 1), odd)
    if size & 1:
        even = multiply_add(load(a, size - 1), load(b, size - 1), even)
    return even + odd


@inlined
def add_multiple(amount: Lanes, vector: np.ndarray, out: np.ndarray, size: int) -> None:
    for k in range(size):
        store(out, k, multiply_add(amount, load(vector, k), load(out, k)))


@step
def solve_lower(factor: np.ndarray, vector: np.ndarray, size: int) -> None:
    """Replace the first `size` entries of `vector`, x, by those of inverse(L) x."""
    for i in range(size):
        row = factor[i]
        store(vector, i, (load(vector, i) - dot(row, vector, i)) * load(row, i))


@step
def solve_upper(factor: np.ndarray, vector: np.ndarray) -> None:
    """Replace `vector`, x, by inverse(L') x."""
    for i in range(len(vector) - 1, -1, -1):
        solved = load(vector, i) * load(factor[i], i)
        store(vector, i, solved)
        add_multiple(0 - solved, factor[i], vector, i)


@step
def factorise(matrix: np.ndarray) -> None:
    """Replace the lower triangle of A by L, where L L' = I + A. The diagonal holds reciprocals."""
    for i in range(len(matrix)):
        row = matrix[i]
        solve_lower(matrix, row, i)
        diagonal = load(row, i)
        store(row, i, 1 / sqrt(larger(diagonal - dot(row, row, i), 0) + diagonal * _RIDGE + 1))


@step
def deviation(values: np.ndarray) -> float:
    """The standard deviation down the rows, pooled over the lanes in use."""
    sums = squares = spread(0)
    for row in range(len(values)):
        value = load(values, row)
        sums, squares = sums + value, multiply_add(value, value, squares)
    variances = (squares - sums * sums / len(values)) / len(values)
    return np.sqrt(max(mean_where(variances, squares), 0))
