"""A proximal Newton method, the solver for narrow data.

Thousands of light rows add up to a loss that is nearly smooth: it is rounded a little and modelled
as a quadratic. The few heavy rows (a small term's positives, and rows that many genes share) keep
their corners, and each step solves for them by coordinate descent in the quadratic's own metric.
The first steps see only a sample of the light rows. The rounding narrows until the duality gap
that it leaves is a small share of the objective.
"""

import math
from typing import NamedTuple

import numpy as np

from genefunc.learners.svm import lanes, smoothed
from genefunc.learners.svm.bootstrap import shuffle
from genefunc.learners.svm.lanes import WIDTH, kernel, load, spread, store, table
from genefunc.learners.svm.matrices import (
    add_multiple,
    add_product,
    dot,
    factorise,
    solve_lower,
    solve_upper,
)
from genefunc.learners.svm.problem import (
    Costs,
    best_coefficient,
    duality_gap,
    hinge_loss,
    on_margin,
    row_costs,
)
from genefunc.learners.svm.rows import Rows
from genefunc.learners.svm.smoothed import Rounding

MAX_STEPS = 320
# As shares of the objective: what a step may still promise, and what rounding may cost.
TOLERANCE, GAP = 5e-4, 2e-4
_SAMPLE_TOLERANCE = 1e-2
_FIRST_WIDTH, _SAMPLE_WIDTH, _LEAST_WIDTH = 2.0, 0.25, 1e-4
_SAMPLE_GROWTH, _SAMPLE_PER_WEIGHT, _HESSIAN_PER_WEIGHT = 4, 30, 16
_MOST_HEAVY, _HEAVY_TIMES_MEAN = 1024, 4
_SWEEPS, _SWEEP_TOLERANCE = 12, 0.01
# The heavy rows' duality gap far overstates their error, but it alone shows that descent stalled.
_HEAVY_GAP_WEIGHT = 0.05
_MOST_RISE, _ROUNDOFF, _TINY = 0.05, 1e-6, 1e-30


class _Heavy(NamedTuple):
    """For each heavy row: its features, and in each lane its costs and dual coefficient."""

    features: np.ndarray
    negative: np.ndarray
    positive: np.ndarray
    coefficients: np.ndarray
    outputs: np.ndarray
    reach: np.ndarray
    order: np.ndarray
    whitened: np.ndarray


@kernel
def _sum_lanes(costs: Costs, out: np.ndarray) -> None:
    for row in range(len(out)):
        negative, positive = row_costs(costs, row)
        out[row] = lanes.total(negative + positive)


@kernel
def _direction(
    heavy: _Heavy, weights: np.ndarray, hessian: np.ndarray, step: np.ndarray, report: np.ndarray
) -> None:
    """Replace `step`, which holds minus the gradient g, by the s that minimises

        g's + s'(I + hessian)s / 2 + the heavy rows' loss at weights + s.

    `report` gets s'(I + hessian)s, what more sweeps might gain, and that loss at `weights`.
    """
    features, negative, positive, coefficients, outputs, reach, order, whitened = heavy
    size, loss, gain = len(step), spread(0), spread(0)
    factorise(hessian)
    solve_lower(hessian, step, size)
    for k in range(len(features)):
        row = whitened[k]
        for i in range(size):
            store(row, i, spread(features[k, i]))
        f = dot(row, weights, size)
        store(outputs, k, f)
        loss = loss + hinge_loss(f, load(negative, k), load(positive, k))
        solve_lower(hessian, row, size)
        store(reach, k, 1 / dot(row, row, size))
        add_multiple(load(coefficients, k), row, step, size)

    for sweep in range(_SWEEPS):
        shuffle(order, sweep)
        gain = spread(0)
        for k in order:
            f, old = load(outputs, k) + dot(whitened[k], step, size), load(coefficients, k)
            new = best_coefficient(old, f, load(reach, k), load(negative, k), load(positive, k))
            store(coefficients, k, new)
            add_multiple(new - old, whitened[k], step, size)
            gain = gain + (new - old) * (new - old) / load(reach, k)
        if not lanes.less_bits(_SWEEP_TOLERANCE * (dot(step, step, size) + TOLERANCE * loss), gain):
            break
    gap = spread(0)
    for k in order:
        f = load(outputs, k) + dot(whitened[k], step, size)
        gap = gap + duality_gap(load(coefficients, k), f, load(negative, k), load(positive, k))
    store(report, 0, dot(step, step, size))
    store(report, 1, _SWEEPS * gain + _HEAVY_GAP_WEIGHT * gap)
    store(report, 2, loss)
    solve_upper(hessian, step)


@kernel
def _settle(heavy: _Heavy, rows: np.ndarray, outputs: np.ndarray) -> None:
    for k, row in enumerate(rows):
        negative, positive = load(heavy.negative, k), load(heavy.positive, k)
        f = on_margin(load(heavy.coefficients, k), load(outputs, row), negative, positive)
        store(outputs, row, f)


def _narrower(rounding: Rounding, gap: float) -> Rounding:
    """The next rounding, after one that left `gap`.

    A zone centred on the margin errs equally both ways. But on nearly separable data all its rows
    lie at its outer edge, and the gap is large: there it does better to start at the margin.
    """
    if rounding.at_margin and gap > 0.2 * rounding.width:
        return Rounding(rounding.width / 2, 0.0)
    return Rounding(rounding.width * max(0.5, 0.9 * math.sqrt(GAP / gap)), rounding.at_margin)


class NewtonSolver:
    """Solves one problem after another on the first `n_rows` of `rows`, which are all dense.

    `sampled` says that the first rows are a fair sample, as they are unless many were merged.
    """

    def __init__(self, rows: Rows, n_rows: int, sampled: bool) -> None:
        self._dense, size = rows.dense, rows.dense.shape[1]
        # Whole vectors are read from the start of each row, and so past the end of the last.
        self._flat = np.pad(rows.dense.ravel(), (0, WIDTH))
        self._samples = [n_rows]
        while sampled and self._samples[0] >= _SAMPLE_GROWTH * _SAMPLE_PER_WEIGHT * size:
            self._samples.insert(0, self._samples[0] // _SAMPLE_GROWTH)
        most_picked = _HESSIAN_PER_WEIGHT * size if sampled else n_rows + 1
        self._scratch = smoothed.Scratch.empty(n_rows, size, most_picked)
        self._changes, self._hessian = table(n_rows), table(size, size)
        self._gradient, self._step, self._whitened = table(size), table(size), table(0, size)
        self._report, self._line, self._lengths = table(5), table(4), table(1)

    def solve(self, costs: Costs, weights: np.ndarray, outputs: np.ndarray) -> bool:
        """Fill `weights` and all rows' `outputs`, and return whether they converged."""
        rows = self._heavy_rows(costs)
        heavy, slots = self._heavy(costs, rows), costs.slots[rows]
        costs.negative[rows] = costs.slots[rows] = 0
        converged = self._minimise(costs, heavy, weights, outputs, MAX_STEPS // 8)
        costs.negative[rows], costs.slots[rows] = heavy.negative, slots
        if converged:
            _settle(heavy, rows, outputs)
            return True
        # Descent among the heavy rows can stall on badly scaled data. Rounding them too is slower,
        # but then each step is sure to lower the objective.
        return self._minimise(costs, self._heavy(costs, rows[:0]), weights, outputs, MAX_STEPS)

    def _minimise(
        self, costs: Costs, heavy: _Heavy, weights: np.ndarray, outputs: np.ndarray, max_steps: int
    ) -> bool:
        weights.fill(0)
        rounding, converged = Rounding(_FIRST_WIDTH, 0.5), False
        for n_rows in self._samples:
            self._multiply(weights, outputs[:n_rows])
            is_sample = n_rows < self._samples[-1]
            for _ in range(max_steps):
                promise, gap = self._improve(costs, heavy, weights, outputs[:n_rows], rounding)
                if rounding.width > (_SAMPLE_WIDTH if is_sample else _LEAST_WIDTH) and gap > GAP:
                    if is_sample or promise < 10 * gap:
                        rounding = _narrower(rounding, gap)
                elif promise < (_SAMPLE_TOLERANCE if is_sample else TOLERANCE):
                    converged = not is_sample
                    break
        self._multiply(weights, outputs)
        return converged

    def _multiply(self, weights: np.ndarray, out: np.ndarray) -> None:
        out.fill(0)
        add_product(self._flat, len(weights), 1, weights, out)

    def _heavy_rows(self, costs: Costs) -> np.ndarray:
        masses = np.empty(len(costs.slots), np.float32)
        _sum_lanes(costs, masses)
        share = max(1 / _MOST_HEAVY, _HEAVY_TIMES_MEAN / len(masses))
        return np.flatnonzero(masses > share * masses.sum())

    def _heavy(self, costs: Costs, rows: np.ndarray) -> _Heavy:
        if len(rows) > len(self._whitened):
            self._whitened = table(2 * len(rows), len(self._step))
        negative, positive, coefficients, outputs, reach = table(5, len(rows))
        negative[:], positive[:] = costs.negative[rows], costs.positive[costs.slots[rows]]
        lanewise = negative, positive, coefficients, outputs, reach
        return _Heavy(self._dense[rows], *lanewise, np.arange(len(rows)), self._whitened)

    def _improve(
        self,
        costs: Costs,
        heavy: _Heavy,
        weights: np.ndarray,
        outputs: np.ndarray,
        rounding: Rounding,
    ) -> tuple[float, float]:
        """Take a step. Return its promise and the rounding's gap, as shares of the objective."""
        gradient, step, report, line = self._gradient, self._step, self._report, self._line
        scale, changes = self._samples[-1] / len(outputs), self._changes[: len(outputs)]
        smoothed.gradient(self._flat, costs, outputs, rounding, self._scratch, gradient, report[3:])
        smoothed.hessian(self._flat, costs, outputs, rounding, scale, self._scratch, self._hessian)
        step[:] = -scale * gradient - weights
        _direction(heavy, weights, self._hessian, step, report)
        curvature, unsolved, heavy_loss, loss, gap = report
        objective = heavy_loss + scale * loss + (weights * weights).sum(axis=0) / 2

        # The objective falls until the slope has risen by the curvature that the model expected.
        line[0] = scale
        line[1] = -scale * (gradient * step).sum(axis=0)
        line[2] = (step * step).sum(axis=0)
        line[3] = _MOST_RISE * objective + _TINY
        line /= curvature + _ROUNDOFF * objective + _TINY
        self._multiply(step, changes)
        smoothed.advance(costs, outputs, changes, rounding, line, self._lengths)
        weights += self._lengths * step

        used = objective > 0
        promises = (curvature + unsolved)[used] / objective[used]
        gaps = scale * gap[used] / objective[used]
        return math.sqrt(promises @ promises / len(promises)), float(gaps.sum() / len(gaps))
