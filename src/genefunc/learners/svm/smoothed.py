"""Passes over dense rows for a hinge whose corner is rounded.

In a zone at the margin, a row's pull on the weights rises linearly from nothing to its full cost.
Only the rows in that zone have curvature. `flat` holds the rows end to end.
"""

from typing import NamedTuple

import numpy as np

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import WIDTH, Lanes, inlined, load, spread, step, store, table
from genefunc.learners.compiled.matrices import SUMMED_ROWS, add_product
from genefunc.learners.svm.problem import POSITIVES, Costs, place, row_costs

_SEARCH_TRIALS, _SEARCH_SLACK = 32, 0.3
_GOLDEN_FRACTION = 0x9E3779B9


class Rounding(NamedTuple):
    """Half the width of the zone, and the part of its cost that a row on the margin pulls with."""

    width: float
    at_margin: float


class Scratch(NamedTuple):
    """`picked` lists the rows of each lane's Hessian, and `stands_for` the cost of each."""

    picked: np.ndarray
    stands_for: np.ndarray
    n_picked: np.ndarray
    block: np.ndarray
    gathered: np.ndarray
    chunk: np.ndarray

    @classmethod
    def empty(cls, n_rows: int, n_weights: int) -> "Scratch":
        return cls(
            np.empty((WIDTH, n_rows), np.uint32),
            np.empty((WIDTH, n_rows), np.float32),
            np.empty(WIDTH, np.int64),
            table(SUMMED_ROWS),
            table(SUMMED_ROWS * -(-n_weights // WIDTH)),
            table(n_weights),
        )


@inlined
def _share(excess: Lanes, rounding: Rounding) -> Lanes:
    """The part of its cost that a row pulls with, when `excess` on the margin's wrong side."""
    return lanes.clip(lanes.multiply_add(excess, 0.5 / rounding.width, rounding.at_margin), 0, 1)


@inlined
def _hinge(excess: Lanes, cost: Lanes, rounding: Rounding) -> tuple[Lanes, Lanes, Lanes]:
    """A row's pull, its cost if it is in the zone, and its part of the gap per unit width."""
    share = _share(excess, rounding)
    inside, offset = lanes.where_less(0, share * (1 - share), cost, 0), share - rounding.at_margin
    return cost * share, inside, inside * offset * offset


@inlined
def _both_hinges(costs: Costs, row: int, f: Lanes, rounding: Rounding) -> tuple[Lanes, ...]:
    """As `_hinge`, and then the true loss."""
    negative, positive = row_costs(costs, row)
    pull, inside, gap = _hinge(1 + f, negative, rounding)
    loss = negative * lanes.larger(1 + f, 0)
    if place(costs, row, POSITIVES):
        push, also_inside, more_gap = _hinge(1 - f, positive, rounding)
        pull, inside, gap = pull - push, inside + also_inside, gap + more_gap
        loss = lanes.multiply_add(positive, lanes.larger(1 - f, 0), loss)
    return pull, inside, gap, loss


@step
def multiply(flat: np.ndarray, weights: np.ndarray, outputs: np.ndarray) -> None:
    for first in range(0, len(outputs), SUMMED_ROWS):
        block = outputs[first : first + SUMMED_ROWS]
        lanes.clear(block)
        add_product(flat[first * len(weights) :], len(weights), np.int64(1), weights, block)


@step
def gradient(
    flat: np.ndarray,
    costs: Costs,
    weights: np.ndarray,
    rounding: Rounding,
    pulls: np.ndarray,
    outputs: np.ndarray,
    out: np.ndarray,
) -> tuple[Lanes, Lanes, Lanes]:
    """Fill `outputs`, and `out` with the rounded loss's gradient.

    Returns the true loss, what rounding takes from the dual, and the costs in the zone.
    """
    loss = gap = in_zone = spread(0)
    lanes.clear(out)
    for first in range(0, len(outputs), SUMMED_ROWS):
        rows, block = flat[first * len(out) :], outputs[first : first + SUMMED_ROWS]
        multiply(rows, weights, block)
        for k in range(len(block)):
            pull, inside, penalty, lost = _both_hinges(costs, first + k, load(block, k), rounding)
            loss, gap, in_zone = loss + lost, gap + penalty, in_zone + inside
            store(pulls, k, pull)
        add_product(rows, np.int64(1), len(out), pulls[: len(block)], out)
    return loss, gap * rounding.width, in_zone


@step
def pick(
    costs: Costs, outputs: np.ndarray, rounding: Rounding, unit: Lanes, scratch: Scratch
) -> None:
    """Sample each lane's zone by cost: a row for each `unit`, and every row that costs more."""
    picked, stands_for, n_picked, block, _, _ = scratch
    for lane in range(WIDTH):
        n_picked[lane] = 0
    for row in range(len(outputs)):
        inside = _both_hinges(costs, row, load(outputs, row), rounding)[1]
        uniform = ((row + 1) * _GOLDEN_FRACTION & 0xFFFFFFFF) * 0.5**32
        bits = lanes.less_bits(unit * uniform, inside)
        store(block, 0, lanes.larger(inside, unit))
        while bits:
            marked = np.uint64(lanes.lowest_bit(bits))
            bits &= bits - 1
            at = np.uint64(n_picked[marked])
            picked[marked, at], stands_for[marked, at] = row, lanes.element(block, marked)
            n_picked[marked] += 1


@step
def hessian(flat: np.ndarray, scale: float, scratch: Scratch, out: np.ndarray) -> None:
    """The lower triangle of each lane's sum of `scale` * cost * row * row', over those picked.

    Lanes have different zones, so here a vector runs along a row.
    """
    picked, stands_for, n_picked, block, gathered, chunk = scratch
    size = len(out)
    for lane in range(WIDTH):
        for left in range(0, size, WIDTH):
            part, n_chunks = chunk[: size - left], (size - left + WIDTH - 1) // WIDTH
            lanes.clear(part)
            for first in range(0, n_picked[lane], SUMMED_ROWS):
                n = min(SUMMED_ROWS, n_picked[lane] - first)
                for k in range(n):
                    entry = np.uint64(lane), np.uint64(first + k)
                    start = np.int64(picked[entry]) * size + left
                    store(block, k, stands_for[entry] * lanes.load_at(flat, start))
                    for at in range(n_chunks):
                        store(gathered, k * n_chunks + at, lanes.load_at(flat, start + at * WIDTH))
                add_product(gathered, np.int64(1), n_chunks * WIDTH, block[:n], part)
            for i in range(size - left):
                for j in range(min(i + 1, WIDTH)):
                    out[np.uint64(left + i), np.uint64(left + j), lane] = part[i, j] * scale


@step
def step_length(
    costs: Costs,
    outputs: np.ndarray,
    changes: np.ndarray,
    rounding: Rounding,
    per_slope: Lanes,
    per_length: Lanes,
    most_rise: Lanes,
) -> Lanes:
    """The part of their `changes` by which the outputs can move while the objective keeps falling.

    At length t, that is while `per_slope * (rise in the loss's slope) + per_length * t` is under 1.
    Overshooting may raise the objective by t times the excess, which must stay under `most_rise`.
    """
    low, at_low, high, at_high, t = spread(0), spread(0), spread(1), spread(1), spread(1)
    for _ in range(_SEARCH_TRIALS):
        slope = spread(0)
        for row in range(len(outputs)):
            change, f = load(changes, row), load(outputs, row)
            before = _both_hinges(costs, row, f, rounding)[0]
            after = _both_hinges(costs, row, lanes.multiply_add(t, change, f), rounding)[0]
            slope = lanes.multiply_add(after - before, change, slope)
        ratio = per_slope * slope + per_length * t
        over = (ratio - 1) * lanes.larger(1 / _SEARCH_SLACK, t / most_rise)
        miss = lanes.larger(over, lanes.where_less(t, 1, (1 - ratio) / _SEARCH_SLACK, 0))
        if not lanes.less_bits(1, miss):
            break
        low, at_low = lanes.where_less(ratio, 1, t, low), lanes.where_less(ratio, 1, ratio, at_low)
        high = lanes.where_less(ratio, 1, high, t)
        at_high = lanes.where_less(ratio, 1, at_high, ratio)
        between = lanes.clip((1 - at_low) / (at_high - at_low), 0.2, 0.8)
        t = lanes.where_less(1, miss, lanes.multiply_add(between, high - low, low), t)
    return t
