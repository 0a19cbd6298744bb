"""Logistic regression of one target on a few features."""

import numpy as np
from scipy.special import expit

NEWTON_STEPS = 50


def fit_logistic(
    design: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray | float = 1.0,
    offsets: np.ndarray | float = 0.0,
    prior: np.ndarray | float = 0.0,
    precision: np.ndarray | float = 1.0,
    least: np.ndarray | float = -np.inf,
) -> np.ndarray:
    """The most probable coefficients, none below `least`, under a normal prior: Newton's method.

    `design` is features by examples, and its first row is ones. scikit-learn's fit takes no
    offsets, bounds or centre of the prior.
    """
    design = design.astype(np.float64)
    precision = np.broadcast_to(precision, len(design))

    def loss(point: np.ndarray) -> float:
        margins = point @ design + offsets
        misfit = np.sum(weights * (np.logaddexp(0, margins) - labels * margins))
        return float(misfit + precision @ (point - prior) ** 2 / 2)

    point = np.maximum(np.zeros(len(design)), least)
    point[0] = np.log((np.sum(weights * labels) + 1) / (np.sum(weights * (1.0 - labels)) + 1))
    lowest = loss(point)
    for _ in range(NEWTON_STEPS):
        chances = expit(point @ design + offsets)
        gradient = design @ (weights * (chances - labels)) + precision * (point - prior)
        hessian = (design * (weights * chances * (1 - chances))) @ design.T + np.diag(precision)
        free, step = (point > least) | (gradient < 0), np.zeros(len(design))
        step[free] = np.linalg.solve(hessian[free][:, free], gradient[free])
        if gradient @ step < 1e-6:
            break
        while (reached := loss(np.maximum(point - step, least))) > lowest:
            step /= 2
        point, lowest = np.maximum(point - step, least), reached
    return point
