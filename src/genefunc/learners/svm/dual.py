"""Dual coordinate descent (Hsieh et al. 2008), the solver for wide data.

Two things set it apart from liblinear's. Positives are few and each must balance many negatives,
so they are visited again and again within a sweep. And a row is visited only when it may have
something to gain: its urgency is its worst violation of optimality in any lane, negative for a row
that is clear of the margin, and rises with each sweep as the weights drift.
"""

from typing import NamedTuple

import numpy as np

from genefunc.learners.svm import lanes
from genefunc.learners.svm.bootstrap import below, random_bits, shuffle
from genefunc.learners.svm.lanes import Lanes, inlined, kernel, load, step, store, table, where_less
from genefunc.learners.svm.problem import Costs, best_coefficient, on_margin, row_costs
from genefunc.learners.svm.rows import Rows, add_row, output, predict, prefetch_row

MAX_SWEEPS = 5000
# The typical violation must fall to this share of the outputs' standard deviation. Where progress
# is slow a violation hides a larger error, so the share shrinks after the first sweeps.
TOLERANCE = 0.08
_QUICK_SWEEPS = 30
_LEAST_DEVIATION = 0.02
_DEVIATION_ROWS = 256

_OVER_RELAXATION = np.float32(1.6)
# A positive follows each second step, up to this many visits to each in a sweep.
_POSITIVES_PER_STEP, _VISITS_PER_POSITIVE = 0.5, 30
# As shares of the typical violation: the rise in urgency, and the least that is worth a step.
_DRIFT, _WORTH_A_STEP = 0.15, 0.3


class _State(NamedTuple):
    coefficients: np.ndarray
    urgency: np.ndarray
    due: np.ndarray
    bias: np.ndarray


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
    state: _State,
    positives: np.ndarray,
    weights: np.ndarray,
    violation: float,
    number: int,
) -> float:
    """Visit the rows that are due after a sweep's typical `violation`, and return this one's."""
    coefficients, urgency, due, _ = state
    drift, least, n_due = np.float32(_DRIFT * violation), np.float32(_WORTH_A_STEP * violation), 0
    for index in range(len(urgency)):
        urgency[index] += drift
        due[np.uint64(n_due)] = index
        n_due += urgency[index] >= least
    rate = _POSITIVES_PER_STEP
    if number:  # The rows start in random order, which is also the fastest to read.
        shuffle(due[:n_due], number)
        rate = min(rate, _VISITS_PER_POSITIVE * len(positives) / (n_due + 1))

    squares = fourth_powers = owed = 0.0
    at = 0
    while at < n_due:
        extra = owed >= 1
        if extra:
            row = positives[np.uint64(below(random_bits(~number, at), len(positives)))]
            owed -= 1
        else:
            row, ahead = due[np.uint64(at)], due[np.uint64(min(at + 2, n_due - 1))]
            at += 1
            prefetch_row(rows, ahead)
            lanes.prefetch_lanes(coefficients, ahead)
            lanes.prefetch_lanes(costs.negative, ahead)
        f, old = output(rows, row, weights), load(coefficients, row)
        negative, positive = row_costs(costs, row)
        urgency[row] = worst = _worst_violation(old, f, negative, positive)
        if worst > least:
            reach = _OVER_RELAXATION / rows.squared_norms[row]
            new = best_coefficient(old, f, reach, negative, positive)
            store(coefficients, row, new)
            add_row(rows, row, new - old, weights)
            owed += 0 if extra else rate
        square = 0.0 if extra else np.float64(max(worst, 0)) ** 2
        squares, fourth_powers = squares + square, fourth_powers + square * square
    return _typical(squares, fourth_powers)


@step
def _release_bias(rows: Rows, state: _State, weights: np.ndarray) -> float:
    """Tie the bias to its present value. Return how far that moves it.

    A step moves the bias by only the share s of a full one, so that it does not crowd out the
    features. That adds (1 / s - 1) (bias - anchor)^2 / 2 to the objective, which vanishes as the
    anchor follows the bias: the method of multipliers.
    """
    at, share = rows.dense.shape[1] - 1, rows.dense[0, -1]
    bias = load(weights, at)
    shift = (bias - load(state.bias, 0)) * (1 - share)
    store(state.bias, 0, bias)
    store(weights, at, bias + shift)
    return lanes.largest(lanes.magnitude(shift))


@step
def _check(costs: Costs, state: _State, outputs: np.ndarray) -> float:
    """Set every row's urgency from fresh outputs, and return the typical violation."""
    squares = fourth_powers = 0.0
    for row in range(len(state.urgency)):
        negative, positive = row_costs(costs, row)
        coefficient, f = load(state.coefficients, row), load(outputs, row)
        state.urgency[row] = worst = _worst_violation(coefficient, f, negative, positive)
        store(outputs, row, on_margin(coefficient, f, negative, positive))
        square = np.float64(max(worst, 0)) ** 2
        squares, fourth_powers = squares + square, fourth_powers + square * square
    return _typical(squares, fourth_powers)


@step
def _deviation(outputs: np.ndarray) -> float:
    """The standard deviation of the outputs, pooled over the lanes in use."""
    sums = squares = lanes.spread(0)
    for row in range(len(outputs)):
        f = load(outputs, row)
        sums, squares = sums + f, lanes.multiply_add(f, f, squares)
    variance = lanes.total(squares - sums * sums / len(outputs)) / len(outputs)
    return np.sqrt(max(variance, 0) / max(lanes.total(where_less(0, squares, 1, 0)), 1))


@kernel
def _descend(
    rows: Rows,
    costs: Costs,
    state: _State,
    positives: np.ndarray,
    weights: np.ndarray,
    outputs: np.ndarray,
    max_sweeps: int,
) -> bool:
    sample = outputs[: min(_DEVIATION_ROWS, len(state.urgency))]
    violation = deviation = 0.0
    for number in range(max_sweeps):
        violation = _sweep(rows, costs, state, positives, weights, violation, number)
        shift = _release_bias(rows, state, weights)
        if number & (number - 1) == 0:
            predict(rows, weights, sample)
            deviation = max(_deviation(sample), _LEAST_DEVIATION)
        target = TOLERANCE * deviation * np.sqrt(min(1, _QUICK_SWEEPS / (number + 1)))
        # Rows that were passed over add to the violation, and a failed check costs several sweeps.
        if violation < 0.8 * target and shift < 0.15 * target:
            predict(rows, weights, outputs)
            violation = _check(costs, state, outputs)
            if violation < target:
                return True
    predict(rows, weights, outputs)
    return False


class DualSolver:
    """Solves one problem after another on the first `n_rows` of `rows`."""

    def __init__(self, rows: Rows, n_rows: int) -> None:
        self._rows = rows
        urgency, due = np.empty(n_rows, np.float32), np.empty(n_rows, np.uint32)
        self._state = _State(table(n_rows), urgency, due, table(1))

    def solve(self, costs: Costs, weights: np.ndarray, outputs: np.ndarray) -> bool:
        """Fill `weights` and all rows' `outputs`, and return whether they converged."""
        for array in (self._state.coefficients, self._state.urgency, self._state.bias, weights):
            array.fill(0)
        positives = np.flatnonzero(costs.slots).astype(np.uint32)
        return _descend(self._rows, costs, self._state, positives, weights, outputs, MAX_SWEEPS)
