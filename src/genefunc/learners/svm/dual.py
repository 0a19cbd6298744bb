"""Dual coordinate descent (Hsieh et al. 2008), the solver for wide data.

Several things set it apart from liblinear's. Positives are few and each must balance many
negatives, so they are visited again and again within a sweep. A row is visited only when it may
have something to gain: its urgency is its worst violation of optimality in any lane, negative for a
row that is clear of the margin, and rises with each sweep as the weights drift. The rows are
`Flattened`. And the dense weights, which every step shakes, are averaged over the last sweep.
"""

from typing import NamedTuple

import numpy as np

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import (
    Lanes,
    inlined,
    kernel,
    load,
    step,
    store,
    table,
    where_less,
)
from genefunc.learners.compiled.matrices import add_multiple, deviation
from genefunc.learners.compiled.rows import (
    BLOCK,
    Rows,
    add_sparse,
    dense_output,
    dense_output_after,
    predict_block,
    prefetch_row,
    sparse_output,
)
from genefunc.learners.svm.bootstrap import below, random_bits, shuffle
from genefunc.learners.svm.layout import Flattened
from genefunc.learners.svm.problem import (
    FIRST,
    POSITIVES,
    Costs,
    best_coefficient,
    on_margin,
    place,
    row_costs,
)

MAX_SWEEPS = 5000
# The typical violation must fall to this share of the outputs' standard deviation. Where progress
# is slow a violation hides a larger error, so the share shrinks after the first sweeps.
TOLERANCE, TOLERANCE_IF_MERGED = 0.22, 0.09
_QUICK_SWEEPS = 8
# As multiples of that: how far a sweep may move the outputs, and the violation among all rows.
_MOVEMENT, _ON_ALL_ROWS = 0.2, 2
# However widely the outputs spread, a violation must be small beside the margin.
_LEAST_DEVIATION, _MOST_DEVIATION = 0.02, 1.2
_DEVIATION_ROWS = 256

_OVER_RELAXATION = 1.5
# A positive follows each second step, up to this many visits to each in a sweep.
_POSITIVES_PER_STEP, _VISITS_PER_POSITIVE = 0.5, 50
# As shares of the typical violation: the rise in urgency, and the least that is worth a step.
_DRIFT, _WORTH_A_STEP = 0.11, 0.2
_STEPS_PER_SNAPSHOT = 64
_SWEEPS_PER_PAUSE = 24


class _ByRow(NamedTuple):
    """Few rows get a coefficient. Row r's is `coefficients[slots[r]]`; slot 0 holds zeros."""

    coefficients: np.ndarray
    slots: np.ndarray
    n_slots: np.ndarray
    urgency: np.ndarray
    due: np.ndarray
    reach: np.ndarray


class _ByAxis(NamedTuple):
    """For each dense weight: two facts of `Flattened`, its means over sweeps, and its anchor."""

    shares: np.ndarray
    mean_squares: np.ndarray
    mean: np.ndarray
    earlier_mean: np.ndarray
    anchor: np.ndarray


@inlined
def _worst_violation(coefficient: Lanes, f: Lanes, negative: Lanes, positive: Lanes) -> float:
    """How far the output is past the point at which the coefficient would move."""
    both = positive - negative
    up = where_less(coefficient, positive, where_less(coefficient, both, 1, -1) - f, -np.inf)
    down = where_less(0 - negative, coefficient, f - where_less(both, coefficient, -1, 1), -np.inf)
    return lanes.largest(lanes.larger(up, down))


@inlined
def _typical(squares: float, fourth_powers: float) -> float:
    """A mean of violations that the many small ones do not dilute."""
    return np.sqrt(fourth_powers / squares) if squares else 0.0


@step
def _sweep(
    rows: Rows,
    costs: Costs,
    by_row: _ByRow,
    positives: np.ndarray,
    weights: np.ndarray,
    mean: np.ndarray,
    violation: float,
    number: int,
) -> float:
    """Visit the rows that are due after a sweep's typical `violation`, and return this one's."""
    coefficients, slots, n_slots, urgency, due, reach = by_row
    drift, least, n_due = np.float32(_DRIFT * violation), np.float32(_WORTH_A_STEP * violation), 0
    for index in range(len(urgency)):
        urgency[index] += drift
        due[np.uint64(n_due)] = index
        n_due += urgency[index] >= least
    rate = _POSITIVES_PER_STEP
    if number:  # The rows start in random order, which is also the fastest to read.
        shuffle(due[:n_due], number)
        rate = min(rate, _VISITS_PER_POSITIVE * len(positives) / (n_due + 1))

    lanes.clear(mean)
    squares = fourth_powers = owed = 0.0
    at = n_steps = 0
    # A step's dense part is added during the next visit, which must read those weights anyway.
    pending, amount = -1, lanes.spread(0)
    while at < n_due:
        extra = owed >= 1
        if extra:
            row = np.int64(positives[np.uint64(below(random_bits(~number, at), len(positives)))])
            owed -= 1
        else:
            row, ahead = np.int64(due[np.uint64(at)]), np.int64(due[min(at + 2, n_due - 1)])
            further = np.int64(due[min(at + 4, n_due - 1)])
            lanes.prefetch(rows.starts, further)
            lanes.prefetch(costs.places, 3 * further)
            at += 1
            prefetch_row(rows, ahead)
            lanes.prefetch_lanes(coefficients, lanes.element(slots, ahead))
            lanes.prefetch(costs.counts, lanes.WIDTH * np.int64(place(costs, ahead, FIRST)))
        f = sparse_output(rows, row, weights)
        if pending < 0:
            f = f + dense_output(rows.dense, row, weights)
        else:
            f, pending = f + dense_output_after(rows.dense, pending, amount, row, weights), -1
        slot = np.int64(lanes.element(slots, row))
        old, (negative, positive) = load(coefficients, slot), row_costs(costs, row)
        urgency[np.uint64(row)] = worst = _worst_violation(old, f, negative, positive)
        if worst > least:
            new = best_coefficient(old, f, lanes.element(reach, row), negative, positive)
            if slot == 0:
                slots[row] = n_slots[0] = slot = n_slots[0] + 1
            store(coefficients, slot, new)
            pending, amount = int(row), new - old
            add_sparse(rows, row, amount, weights)
            owed += 0 if extra else rate
            n_steps += 1
            if n_steps % _STEPS_PER_SNAPSHOT == 0:
                add_multiple(lanes.spread(1), weights, mean, len(mean))
        square = 0.0 if extra else np.float64(max(worst, 0)) ** 2
        squares, fourth_powers = squares + square, fourth_powers + square * square
    if pending >= 0:
        dense_output_after(rows.dense, pending, amount, pending, weights)
    for k in range(len(mean)):
        store(mean, k, (load(mean, k) + load(weights, k)) / (n_steps // _STEPS_PER_SNAPSHOT + 1))
    return _typical(squares, fourth_powers)


@step
def _move_anchors(by_axis: _ByAxis, weights: np.ndarray) -> float:
    """Tie the dense weights to their present values. Return how far the sweep moved the outputs.

    Descent penalises each weight in full, though a shortened axis is due only its share s. The rest
    is measured from an anchor, as (1 - s) (weight - anchor)^2 / 2, and vanishes as the anchor
    follows the weight: the method of multipliers.
    """
    shares, mean_squares, mean, earlier_mean, anchor = by_axis
    movement = used = lanes.spread(0)
    for k in range(len(shares)):
        weight = load(weights, k)
        store(weights, k, weight + (weight - load(anchor, k)) * (1 - shares[k]))
        store(anchor, k, weight)
        change = load(mean, k) - load(earlier_mean, k)
        store(earlier_mean, k, load(mean, k))
        movement = movement + change * change * mean_squares[k]
        used = used + lanes.magnitude(weight)
    return np.sqrt(lanes.mean_where(movement, used))


@step
def _swap(mean: np.ndarray, weights: np.ndarray) -> None:
    for k in range(len(mean)):
        weight = load(weights, k)
        store(weights, k, load(mean, k))
        store(mean, k, weight)


@step
def _check(
    rows: Rows, costs: Costs, by_row: _ByRow, weights: np.ndarray, outputs: np.ndarray
) -> float:
    """Fill `outputs`, set every row's urgency from them, and return the typical violation."""
    squares = fourth_powers = 0.0
    for first in range(0, len(outputs), BLOCK):
        block = outputs[first : first + BLOCK]
        predict_block(rows, first, weights, block)
        for row in range(first, min(first + len(block), len(by_row.urgency))):
            negative, positive = row_costs(costs, row)
            coefficient, f = load(by_row.coefficients, by_row.slots[row]), load(outputs, row)
            by_row.urgency[row] = worst = _worst_violation(coefficient, f, negative, positive)
            store(outputs, row, on_margin(coefficient, f, negative, positive))
            square = np.float64(max(worst, 0)) ** 2
            squares, fourth_powers = squares + square, fourth_powers + square * square
    return _typical(squares, fourth_powers)


@kernel
def _descend(
    rows: Rows,
    costs: Costs,
    by_row: _ByRow,
    by_axis: _ByAxis,
    positives: np.ndarray,
    weights: np.ndarray,
    outputs: np.ndarray,
    tolerance: float,
    max_sweeps: int,
) -> bool:
    sample = outputs[: min(_DEVIATION_ROWS, len(by_row.urgency))]
    violation = scale = 0.0
    next_move = 0
    for number in range(max_sweeps):
        violation = _sweep(rows, costs, by_row, positives, weights, by_axis.mean, violation, number)
        if number & (number - 1) == 0:
            predict_block(rows, np.int64(0), weights, sample)
            scale = min(max(deviation(sample), _LEAST_DEVIATION), _MOST_DEVIATION)
        if number < next_move:
            continue
        # Anchors that move faster than a slow descent can follow would make it swing.
        pause = 1 + number // _SWEEPS_PER_PAUSE
        movement, next_move = _move_anchors(by_axis, weights) / np.sqrt(pause), number + pause
        target = tolerance * scale * np.sqrt(min(1, _QUICK_SWEEPS / (number + 1)))
        if violation < target and movement < _MOVEMENT * target:
            _swap(by_axis.mean, weights)
            violation = _check(rows, costs, by_row, weights, outputs)
            if violation < _ON_ALL_ROWS * target:
                return True
            _swap(by_axis.mean, weights)
    _check(rows, costs, by_row, weights, outputs)
    return False


class DualSolver:
    """Solves one problem after another on the training rows of `flat`.

    Where many genes were `merged`, a small error reorders whole groups of them.
    """

    def __init__(self, flat: Flattened, merged: bool) -> None:
        self._tolerance = TOLERANCE_IF_MERGED if merged else TOLERANCE
        self._rows, n_rows = flat.rows, len(flat.squared_norms)
        (slots, due), urgency = np.empty((2, n_rows), np.uint32), np.empty(n_rows, np.float32)
        reach = _OVER_RELAXATION / flat.squared_norms
        self._by_row = _ByRow(table(n_rows + 1), slots, np.empty(1, np.int64), urgency, due, reach)
        self._means = table(3, len(flat.shares))
        self._by_axis = _ByAxis(flat.shares, flat.mean_squares, *self._means)

    def solve(self, costs: Costs, weights: np.ndarray, outputs: np.ndarray) -> bool:
        """Fill `weights` and all rows' `outputs`, and return whether they converged."""
        by_row = self._by_row
        for array in (by_row.slots, by_row.n_slots, by_row.urgency, self._means, weights):
            array.fill(0)
        positives = np.flatnonzero(costs.places[:, POSITIVES] != 0).astype(np.uint32)
        problem = self._rows, costs, by_row, self._by_axis, positives
        return _descend(*problem, weights, outputs, self._tolerance, MAX_SWEEPS)
