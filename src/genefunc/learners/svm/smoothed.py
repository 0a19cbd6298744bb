"""Passes over dense rows for a hinge whose corner is rounded.

In a zone at the margin, a row's pull on the weights rises linearly from nothing to its full cost.
Only the rows in that zone have curvature.
"""

from typing import NamedTuple

import numpy as np

from genefunc.learners.svm import lanes
from genefunc.learners.svm.lanes import WIDTH, Lanes, inlined, kernel, load, spread, store, table
from genefunc.learners.svm.matrices import add_product
from genefunc.learners.svm.problem import Costs, row_costs

_BLOCK = 96
_SEARCH_TRIALS, _SEARCH_SLACK = 32, 0.3


class Rounding(NamedTuple):
    """Half the width of the zone, and the part of its cost that a row on the margin pulls with."""

    width: float
    at_margin: float


class Scratch(NamedTuple):
    """`zone` has a bit for each lane in which a row has curvature; `picked` lists them by lane."""

    zone: np.ndarray
    picked: np.ndarray
    n_picked: np.ndarray
    block: np.ndarray
    gathered: np.ndarray
    chunk: np.ndarray

    @classmethod
    def empty(cls, n_rows: int, n_weights: int, most_picked: int) -> "Scratch":
        return cls(
            np.empty(n_rows, np.uint32),
            np.empty((WIDTH, most_picked), np.uint32),
            np.empty(WIDTH, np.int64),
            table(_BLOCK),
            table(_BLOCK * -(-n_weights // WIDTH)).ravel(),
            table(n_weights),
        )


@inlined
def _share(excess: Lanes, rounding: Rounding) -> Lanes:
    """The part of its cost that a row pulls with, when `excess` on the margin's wrong side."""
    return lanes.clip(lanes.multiply_add(excess, 0.5 / rounding.width, rounding.at_margin), 0, 1)


@inlined
def _hinge(excess: Lanes, cost: Lanes, rounding: Rounding) -> tuple[Lanes, Lanes, Lanes]:
    """A row's pull, a value over 0 if it is in the zone, and its part of the gap per unit width."""
    share = _share(excess, rounding)
    inside, offset = cost * share * (1 - share), share - rounding.at_margin
    return cost * share, inside, lanes.where_less(0, inside, cost * offset * offset, 0)


@inlined
def _in_zone(excess: float, rounding: Rounding) -> np.float32:
    return np.float32(0 <= excess * 0.5 / rounding.width + rounding.at_margin <= 1)


@kernel
def gradient(
    flat: np.ndarray,
    costs: Costs,
    outputs: np.ndarray,
    rounding: Rounding,
    scratch: Scratch,
    out: np.ndarray,
    loss_and_gap: np.ndarray,
) -> None:
    """The rounded loss's gradient; the true loss, and what rounding takes from the dual."""
    loss = gap = spread(0)
    lanes.clear(out)
    for first in range(0, len(outputs), _BLOCK):
        size = min(_BLOCK, len(outputs) - first)
        for k in range(size):
            row = np.uint64(first + k)
            f, (negative, positive) = load(outputs, row), row_costs(costs, row)
            pull, inside, penalty = _hinge(1 + f, negative, rounding)
            loss, gap = lanes.multiply_add(negative, lanes.larger(1 + f, 0), loss), gap + penalty
            if costs.slots[row]:
                push, also_inside, penalty = _hinge(1 - f, positive, rounding)
                loss, gap = (
                    lanes.multiply_add(positive, lanes.larger(1 - f, 0), loss),
                    gap + penalty,
                )
                pull, inside = pull - push, inside + also_inside
            store(scratch.block, k, pull)
            scratch.zone[row] = lanes.less_bits(0, inside)
        add_product(flat[first * len(out) :], np.int64(1), len(out), scratch.block[:size], out)
    store(loss_and_gap, 0, loss)
    store(loss_and_gap, 1, gap * rounding.width)


@kernel
def hessian(
    flat: np.ndarray,
    costs: Costs,
    outputs: np.ndarray,
    rounding: Rounding,
    scale: float,
    scratch: Scratch,
    out: np.ndarray,
) -> None:
    """The lower triangle of each lane's Hessian times `scale`, after `gradient`.

    Lanes have different zones, so here a vector runs along a row. A lane with more rows in its
    zone than `picked` can hold takes the first ones as a sample.
    """
    zone, picked, n_picked, block, gathered, chunk = scratch
    size, wanted = len(out), (1 << WIDTH) - 1
    for lane in range(WIDTH):
        n_picked[lane] = 0
    for index in range(len(outputs)):
        bits = zone[index] & wanted
        while bits:
            lane = lanes.lowest_bit(bits)
            bits &= bits - 1
            picked[lane, n_picked[lane]] = index
            n_picked[lane] += 1
            wanted ^= (n_picked[lane] == picked.shape[1]) << lane

    for lane in range(WIDTH):
        count = n_picked[lane]
        seen = picked[lane, count - 1] + 1 if count == picked.shape[1] else len(outputs)
        factor = np.float32(scale * len(outputs) / seen / (2 * rounding.width))
        for left in range(0, size, WIDTH):
            part, n_chunks = chunk[: size - left], (size - left + WIDTH - 1) // WIDTH
            lanes.clear(part)
            for first in range(0, count, _BLOCK):
                n = min(_BLOCK, count - first)
                for k in range(n):
                    row = np.int64(picked[lane, first + k])
                    cost, slot = costs.negative[row, lane], costs.slots[row]
                    if slot:
                        cost *= _in_zone(1 + outputs[row, lane], rounding)
                        cost += (
                            _in_zone(1 - outputs[row, lane], rounding) * costs.positive[slot, lane]
                        )
                    store(block, k, cost * lanes.load_at(flat, row * size + left))
                    for at in range(n_chunks):
                        values = lanes.load_at(flat, row * size + left + at * WIDTH)
                        store(gathered, k * n_chunks + at, values)
                add_product(gathered, np.int64(1), n_chunks * WIDTH, block[:n], part)
            for i in range(size - left):
                for j in range(min(i + 1, WIDTH)):
                    out[left + i, np.uint64(left + j), lane] = part[i, j] * factor


@kernel
def advance(
    costs: Costs,
    outputs: np.ndarray,
    changes: np.ndarray,
    rounding: Rounding,
    line: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Move the outputs by up to their `changes`, as far as the objective keeps falling.

    At length t, that is while `line[0] * (slope of the loss) + line[1] + t * line[2]` is under 1.
    Overshooting may raise the objective by t times the excess, which must stay under `line[3]`.
    """
    low, at_low, high, at_high, t = spread(0), spread(0), spread(1), spread(1), spread(1)
    for _ in range(_SEARCH_TRIALS):
        slope = spread(0)
        for row in range(len(outputs)):
            change, (negative, positive) = load(changes, row), row_costs(costs, row)
            f = lanes.multiply_add(t, change, load(outputs, row))
            pull = negative * _share(1 + f, rounding)
            if costs.slots[row]:
                pull = pull - positive * _share(1 - f, rounding)
            slope = lanes.multiply_add(pull, change, slope)
        ratio = load(line, 0) * slope + load(line, 1) + t * load(line, 2)
        over = (ratio - 1) * lanes.larger(1 / _SEARCH_SLACK, t / load(line, 3))
        miss = lanes.larger(over, lanes.where_less(t, 1, (1 - ratio) / _SEARCH_SLACK, 0))
        if not lanes.less_bits(1, miss):
            break
        low, at_low = lanes.where_less(ratio, 1, t, low), lanes.where_less(ratio, 1, ratio, at_low)
        high, at_high = (
            lanes.where_less(ratio, 1, high, t),
            lanes.where_less(ratio, 1, at_high, ratio),
        )
        between = lanes.clip((1 - at_low) / (at_high - at_low), 0.2, 0.8)
        t = lanes.where_less(1, miss, lanes.multiply_add(between, high - low, low), t)
    store(lengths, 0, t)
    for row in range(len(outputs)):
        store(outputs, row, lanes.multiply_add(t, load(changes, row), load(outputs, row)))
