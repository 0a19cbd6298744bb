"""The few costly rows of narrow data, whose hinges Newton's method does not round."""

from typing import NamedTuple

import numpy as np

from genefunc.learners.compiled import lanes
from genefunc.learners.compiled.lanes import Lanes, kernel, load, spread, step, store, table
from genefunc.learners.compiled.matrices import (
    add_multiple,
    dot,
    factorise,
    solve_lower,
    solve_upper,
)
from genefunc.learners.svm.bootstrap import shuffle
from genefunc.learners.svm.problem import (
    Costs,
    best_coefficient,
    duality_gap,
    hinge_loss,
    on_margin,
    row_costs,
)

_MOST_HEAVY, _HEAVY_TIMES_MEAN = 1024, 4
_SWEEPS, _SWEEP_TOLERANCE = 12, 0.01
# The heavy rows' duality gap far overstates their error, but it alone shows that descent stalled.
_GAP_WEIGHT = 0.05


class Heavy(NamedTuple):
    """For each heavy row: its features, and in each lane its costs and dual coefficient."""

    features: np.ndarray
    negative: np.ndarray
    positive: np.ndarray
    coefficients: np.ndarray
    outputs: np.ndarray
    reach: np.ndarray
    order: np.ndarray
    whitened: np.ndarray

    @classmethod
    def of(cls, dense: np.ndarray, costs: Costs, rows: np.ndarray, whitened: np.ndarray) -> "Heavy":
        negative, positive, coefficients, outputs, reach = table(5, len(rows))
        _copy_costs(costs, rows, negative, positive)
        lanewise = negative, positive, coefficients, outputs, reach
        return cls(dense[rows], *lanewise, np.arange(len(rows)), whitened)


@kernel
def _copy_costs(costs: Costs, rows: np.ndarray, negative: np.ndarray, positive: np.ndarray) -> None:
    for k, row in enumerate(rows):
        both = row_costs(costs, row)
        store(negative, k, both[0])
        store(positive, k, both[1])


@kernel
def _sum_lanes(costs: Costs, out: np.ndarray) -> None:
    for row in range(len(out)):
        negative, positive = row_costs(costs, row)
        out[row] = lanes.total(negative + positive)


def heavy_rows(costs: Costs) -> np.ndarray:
    masses = np.empty(len(costs.places), np.float32)
    _sum_lanes(costs, masses)
    share = max(1 / _MOST_HEAVY, _HEAVY_TIMES_MEAN / len(masses))
    return np.flatnonzero(masses > share * masses.sum())


@step
def direction(
    heavy: Heavy, weights: np.ndarray, hessian: np.ndarray, move: np.ndarray, tolerance: float
) -> tuple[Lanes, Lanes, Lanes]:
    """Replace `move`, which holds minus the gradient g, by the s that minimises

        g's + s'(I + hessian)s / 2 + the heavy rows' loss at weights + s.

    Returns s'(I + hessian)s, what more sweeps might gain, and that loss at `weights`.
    """
    features, negative, positive, coefficients, outputs, reach, order, whitened = heavy
    size, loss, gain = len(move), spread(0), spread(0)
    factorise(hessian)
    solve_lower(hessian, move, size)
    for k in range(len(features)):
        row = whitened[k]
        for i in range(size):
            store(row, i, spread(features[k, i]))
        f = dot(row, weights, size)
        store(outputs, k, f)
        loss = loss + hinge_loss(f, load(negative, k), load(positive, k))
        solve_lower(hessian, row, size)
        store(reach, k, 1 / dot(row, row, size))
        add_multiple(load(coefficients, k), row, move, size)

    for sweep in range(_SWEEPS):
        shuffle(order, sweep)
        gain = spread(0)
        for k in order:
            f, old = load(outputs, k) + dot(whitened[k], move, size), load(coefficients, k)
            new = best_coefficient(old, f, load(reach, k), load(negative, k), load(positive, k))
            store(coefficients, k, new)
            add_multiple(new - old, whitened[k], move, size)
            gain = gain + (new - old) * (new - old) / load(reach, k)
        if not lanes.less_bits(_SWEEP_TOLERANCE * (dot(move, move, size) + tolerance * loss), gain):
            break
    gap = spread(0)
    for k in order:
        f = load(outputs, k) + dot(whitened[k], move, size)
        gap = gap + duality_gap(load(coefficients, k), f, load(negative, k), load(positive, k))
    curvature = dot(move, move, size)
    solve_upper(hessian, move)
    return curvature, _SWEEPS * gain + _GAP_WEIGHT * gap, loss


@kernel
def settle(heavy: Heavy, rows: np.ndarray, outputs: np.ndarray) -> None:
    """Put the outputs of the heavy `rows` that lie on the margin exactly there."""
    for k, row in enumerate(rows):
        negative, positive = load(heavy.negative, k), load(heavy.positive, k)
        f = on_margin(load(heavy.coefficients, k), load(outputs, row), negative, positive)
        store(outputs, row, f)
