"""The parts of a transformer that PyTorch does slowly on a CPU.

ESM-2 has many narrow attention heads, so a general routine spends its time on exponentials and on
moving memory. Here 32 queries of one head are worked at once, within the processor's first cache.
"""

import numpy as np
from numba import njit

from genefunc.learners.compiled.lanes import (
    WIDTH,
    larger,
    load,
    multiply_add,
    spread,
    store,
    two_to_the,
    zero_rows,
)

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@compiled
def attend(projected: np.ndarray, bounds: np.ndarray, head: int) -> np.ndarray:
    """softmax(Q K' / sqrt(head)) V, for each head of each window.

    `projected` is tokens by (Q, K, V), and window i is the tokens from bounds[i] to bounds[i + 1].
    `head` is a head's width, a multiple of four. Unsigned indices spare numba a test of the sign.
    """
    width = projected.shape[1] // 3
    scale = np.float32(np.log2(np.e) / np.sqrt(head))
    attended = np.empty((len(projected), width), np.float32)
    queries, mixed, totals = zero_rows(head), zero_rows(head), zero_rows(1)
    for window in range(len(bounds) - 1):
        start, end = bounds[window], bounds[window + 1]
        tokens, result, n = projected[start:end], attended[start:end], end - start
        weights = zero_rows((n + 3) // 4 * 4)
        keys = np.zeros((len(weights), head), np.float32)
        values = np.empty((n, head), np.float32)
        for first in range(0, width, head):
            for i in range(n):
                for d in range(head):
                    keys[i, d] = tokens[i, np.uintp(width + first + d)]
                    values[i, d] = tokens[i, np.uintp(2 * width + first + d)]
            for tile in range(0, n, WIDTH):
                count = min(WIDTH, n - tile)
                for i in range(count):
                    for d in range(head):
                        queries[d, i] = tokens[np.uintp(tile + i), np.uintp(first + d)] * scale
                _multiply(keys, queries, weights)
                _exponentiate(weights, n, totals)
                _multiply(values.T, weights, mixed)
                for i in range(count):
                    share = np.float32(1) / totals[0, i]
                    for d in range(head):
                        result[np.uintp(tile + i), np.uintp(first + d)] = mixed[d, i] * share
    return attended


@compiled
def _multiply(left: np.ndarray, right: np.ndarray, product: np.ndarray) -> None:
    """left @ right, four rows at a time, so that the sums stay in registers."""
    for block in range(len(left) // 4):
        i = 4 * block
        a = b = c = d = spread(0.0)
        for k in range(left.shape[1]):
            row = load(right, k)
            a = multiply_add(left[i, k], row, a)
            b = multiply_add(left[i + 1, k], row, b)
            c = multiply_add(left[i + 2, k], row, c)
            d = multiply_add(left[i + 3, k], row, d)
        store(product, i, a)
        store(product, i + 1, b)
        store(product, i + 2, c)
        store(product, i + 3, d)


@compiled
def _exponentiate(scores: np.ndarray, count: int, totals: np.ndarray) -> None:
    """Replace the first rows by 2^(score - its column's largest), and sum the columns."""
    top, total = load(scores, 0), spread(0.0)
    for j in range(count):
        top = larger(top, load(scores, j))
    for j in range(count):
        power = two_to_the(load(scores, j) - top)
        store(scores, j, power)
        total = total + power
    store(totals, 0, total)


@compiled
def rotate(
    projected: np.ndarray, bounds: np.ndarray, cosines: np.ndarray, sines: np.ndarray
) -> None:
    """Turn each pair of Q's and K's columns by an angle that grows with the token's position.

    A pair's columns are neighbours. `cosines` and `sines` are positions by pairs.
    """
    for window in range(len(bounds) - 1):
        for position in range(bounds[window + 1] - bounds[window]):
            token, cos, sin = (
                projected[bounds[window] + position],
                cosines[position],
                sines[position],
            )
            for pair in range(len(cos)):
                x, y = token[2 * pair], token[2 * pair + 1]
                token[2 * pair] = x * cos[pair] - y * sin[pair]
                token[2 * pair + 1] = y * cos[pair] + x * sin[pair]


@compiled
def to_bytes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows as whole numbers from -127 to 127, and the size of each row's step."""
    rounded = np.empty(rows.shape, np.int8)
    steps = np.empty(len(rows), np.float32)
    for i in range(len(rows)):
        # Positive floats are ordered as their bits are, and integers are compared faster.
        largest = np.float32(1e-30).view(np.int32)
        for j in range(rows.shape[1]):
            largest = max(largest, np.float32(abs(rows[i, j])).view(np.int32))
        steps[i] = np.int32(largest).view(np.float32) / np.float32(127)
        per_step = np.float32(1) / steps[i]
        for j in range(rows.shape[1]):
            rounded[i, j] = np.int32(np.rint(rows[i, j] * per_step))
    return rounded, steps


@compiled
def from_products(
    products: np.ndarray, row_steps: np.ndarray, column_steps: np.ndarray, bias: np.ndarray
) -> np.ndarray:
    """The floats that products of whole numbers stand for, plus a bias, in the products' place."""
    for i in range(len(products)):
        row, row_step = products[i], row_steps[i]
        for j in range(len(row)):
            value = np.float32(np.float32(row[j]) * row_step * column_steps[j] + bias[j])
            row[j] = value.view(np.int32)
    return products.view(np.float32)
