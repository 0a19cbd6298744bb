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

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import WIDTH, kernel, load, store, table
from genefunc.learners.compiled.matrices import add_multiple, deviation, dot
from genefunc.learners.compiled.rows import Rows, predict
from genefunc.learners.svm import smoothed
from genefunc.learners.svm.heavy import Heavy, direction, heavy_rows, settle
from genefunc.learners.svm.problem import Costs
from genefunc.learners.svm.smoothed import Rounding

MAX_STEPS = 320
# As shares of the objective: what a step may still promise, and what rounding may cost.
TOLERANCE, GAP = 8e-4, 2e-4
# Both are eased after a step that barely changes the outputs, for then the optimum is not flat.
_SLACK, _SMALL_CHANGE = 4.5, 0.085
_SAMPLE_TOLERANCE = 3e-2
_FIRST_WIDTH, _SAMPLE_WIDTH, _LEAST_WIDTH = 2.0, 0.15, 1e-4
_NARROWING = 0.4
_SAMPLE_GROWTH, _SAMPLE_PER_WEIGHT, _HESSIAN_PER_WEIGHT = 4, 30, 12
# So many steps on all rows take their curvature and length from the largest sample.
_QUICK_STEPS = 3
_MOST_RISE, _ROUNDOFF, _TINY = 0.05, 1e-6, 1e-30


class _Space(NamedTuple):
    gradient: np.ndarray
    hessian: np.ndarray
    move: np.ndarray
    changes: np.ndarray
    scratch: smoothed.Scratch


@kernel
def _improve(
    flat: np.ndarray,
    costs: Costs,
    heavy: Heavy,
    weights: np.ndarray,
    outputs: np.ndarray,
    n_probed: int,
    n_picked: int,
    rounding: Rounding,
    tolerance: float,
    space: _Space,
) -> tuple[float, float, float]:
    """Take a step. Return its promise and the rounding's gap, as shares of the objective, and
    the change in the outputs, as a share of their deviation.

    The gradient is from as many rows as `outputs` has room for, the step's length from the first
    `n_probed`, and the Hessian from about `n_picked` of those.
    """
    gradient, hessian, move, changes, scratch = space
    size, probed = len(weights), outputs[:n_probed]
    scale, probe_scale = len(costs.places) / len(outputs), len(costs.places) / n_probed
    loss, gap, in_zone = smoothed.gradient(
        flat, costs, weights, rounding, scratch.block, outputs, gradient
    )
    smoothed.pick(costs, probed, rounding, in_zone * (scale / probe_scale / n_picked), scratch)
    smoothed.hessian(flat, probe_scale / (2 * rounding.width), scratch, hessian)
    for k in range(size):
        store(move, k, load(gradient, k) * -scale - load(weights, k))
    curvature, unsolved, heavy_loss = direction(heavy, weights, hessian, move, tolerance)
    objective = heavy_loss + scale * loss + dot(weights, weights, size) * 0.5

    # The objective falls until the slope has risen by the curvature that the model expected.
    unit = 1 / (curvature + _ROUNDOFF * objective + _TINY)
    line = probe_scale * unit, dot(move, move, size) * unit, (_MOST_RISE * objective + _TINY) * unit
    smoothed.multiply(flat, move, changes[:n_probed])
    add_multiple(smoothed.step_length(costs, probed, changes, rounding, *line), move, weights, size)

    change = deviation(changes[:n_probed]) / (deviation(probed) + _TINY)
    promises = (curvature + unsolved) / objective
    promise = math.sqrt(lanes.mean_where(promises * promises, objective))
    return promise, scale * lanes.mean_where(gap / objective, objective), change


def _narrower(rounding: Rounding, gap: float, wanted: float) -> Rounding:
    """The next rounding, after one that left `gap`.

    A zone centred on the margin errs equally both ways. But on nearly separable data all its rows
    lie at its outer edge, and the gap is large: there it does better to start at the margin.
    """
    if rounding.at_margin and gap > 0.2 * rounding.width:
        return Rounding(rounding.width / 2, 0.0)
    share = max(_NARROWING, 0.9 * math.sqrt(wanted / gap))
    return Rounding(rounding.width * share, rounding.at_margin)


class NewtonSolver:
    """Solves one problem after another on the first `n_rows` of `rows`, which are all dense.

    Where many genes were `merged`, the first rows are no fair sample, and a small error reorders
    whole groups of genes.
    """

    def __init__(self, rows: Rows, n_rows: int, merged: bool) -> None:
        self._rows, size = rows, rows.dense.shape[1]
        # Whole vectors are read from the start of each row, and so past the end of the last.
        self._flat = np.pad(rows.dense.ravel(), (0, WIDTH))
        self._samples, self._slack = [n_rows], 1 if merged else _SLACK
        while not merged and self._samples[0] >= _SAMPLE_GROWTH * _SAMPLE_PER_WEIGHT * size:
            self._samples.insert(0, self._samples[0] // _SAMPLE_GROWTH)
        scratch = smoothed.Scratch.empty(n_rows, size)
        self._space = _Space(table(size), table(size, size), table(size), table(n_rows), scratch)
        self._whitened = table(0, size)

    def solve(self, costs: Costs, weights: np.ndarray, outputs: np.ndarray) -> bool:
        """Fill `weights` and all rows' `outputs`, and return whether they converged."""
        rows = heavy_rows(costs)
        if len(rows) > len(self._whitened):
            self._whitened = table(2 * len(rows), len(weights))
        heavy = Heavy.of(self._rows.dense, costs, rows, self._whitened)
        if self._minimise(costs.without(rows), heavy, weights, outputs, MAX_STEPS // 8):
            settle(heavy, rows, outputs)
            return True
        # Descent among the heavy rows can stall on badly scaled data. Rounding them too is slower,
        # but then each step is sure to lower the objective.
        none = Heavy.of(self._rows.dense, costs, rows[:0], self._whitened)
        return self._minimise(costs, none, weights, outputs, MAX_STEPS)

    def _minimise(
        self, costs: Costs, heavy: Heavy, weights: np.ndarray, outputs: np.ndarray, max_steps: int
    ) -> bool:
        weights.fill(0)
        rounding, converged = Rounding(_FIRST_WIDTH, 0.5), False
        for n_rows in self._samples:
            is_sample = n_rows < self._samples[-1]
            problem = self._flat, costs, heavy, weights, outputs[:n_rows]
            for number in range(max_steps):
                n_probed = min(n_rows, self._samples[-2:][0]) if number < _QUICK_STEPS else n_rows
                # A sampled Hessian can miss a rare column, so the sample grows if steps are many.
                n_picked = _HESSIAN_PER_WEIGHT * len(weights) << min(number // 4, 20)
                promise, gap, change = _improve(
                    *problem, n_probed, n_picked, rounding, TOLERANCE, self._space
                )
                slack = self._slack if is_sample or change < _SMALL_CHANGE else 1
                least_width = _SAMPLE_WIDTH if is_sample else _LEAST_WIDTH
                if rounding.width > least_width and gap > slack * GAP:
                    if is_sample or promise < 10 * gap:
                        rounding = _narrower(rounding, gap, slack * GAP)
                elif promise < (_SAMPLE_TOLERANCE if is_sample else slack * TOLERANCE):
                    converged = not is_sample
                    break
        predict(self._rows, weights, outputs)
        return converged
