"""Dual coordinate descent."""

import numpy as np

from genefunc.learners.svm.lanes import kernel, largest, load, magnitude, store, table
from genefunc.learners.svm.problem import Costs, best_coefficient, row_costs
from genefunc.learners.svm.rows import Rows, add_row, output, predict


@kernel
def _sweep(
    rows: Rows, costs: Costs, order: np.ndarray, coefficients: np.ndarray, weights: np.ndarray
) -> float:
    worst = 0.0
    for row in order:
        negative, positive = row_costs(costs, row)
        old, norm = load(coefficients, row), rows.squared_norms[row]
        new = best_coefficient(old, output(rows, row, weights), 1 / norm, negative, positive)
        change = largest(magnitude(new - old))
        if change > 0:
            store(coefficients, row, new)
            add_row(rows, row, new - old, weights)
            worst = max(worst, change * norm)
    return worst


class DualSolver:
    def __init__(self, rows: Rows, n_rows: int, n_weights: int) -> None:
        self.rows, self.coefficients = rows, table(n_rows)

    def solve(self, costs: Costs, weights: np.ndarray, outputs: np.ndarray) -> bool:
        self.coefficients[:] = weights[:] = 0
        random = np.random.default_rng(0)
        for _ in range(300):
            order = random.permutation(len(self.coefficients))
            worst = _sweep(self.rows, costs, order, self.coefficients, weights)
            if worst < 0.03:
                break
        predict(self.rows, weights, outputs)
        return worst < 0.03
