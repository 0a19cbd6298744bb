"""Logistic regression: of one target on a few features, and of many terms on many features."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from genefunc.learners.products import compact, multiply

C = 1.0
TOLERANCE = 1e-2
MOST_ITERATIONS = 300
LONGEST_STEP = 2.0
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


class Logistic:
    """The learner of GenePlexus, by conjugate gradients with the terms side by side.

    For each term it minimises |w|² / 2 + C · Σ log(1 + exp(-y (w·x + b))), as scikit-learn does,
    and no term affects another's result. `fit_logistic` would need a dense matrix of features by
    features: 3.2 GB for 20,000 domains and partners.
    """

    def __init__(self, features: sparse.csr_array, is_training: np.ndarray) -> None:
        self.features = compact(features)
        self.is_training = is_training
        self.rows = compact(features[is_training])
        self.columns = compact(self.rows.T.tocsr())

    def log_odds(self, positives: np.ndarray) -> np.ndarray:
        """Genes by terms, for a boolean matrix of the same shape."""
        terms = positives.shape[1]
        # NumPy sums a lone column in another order than one of several.
        labels = positives[self.is_training][:, np.arange(max(terms, 2)) % terms]
        weights, bias = self._fit(np.ascontiguousarray(labels, np.float32))
        return (multiply(self.features, weights) + bias)[:, :terms]

    def _fit(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sizes = labels.sum(axis=0)
        bias = np.log(np.maximum(sizes, 0.5) / np.maximum(len(labels) - sizes, 0.5))
        margins = np.tile(bias, (len(labels), 1))
        weights = np.zeros((self.rows.shape[1], labels.shape[1]), np.float32)
        direction, previous = np.zeros_like(weights), np.zeros_like(weights)
        active = (sizes > 0) & (sizes < len(labels))
        for _ in range(MOST_ITERATIONS):
            errors, curvatures = _derivatives(margins, labels)
            # The gradient that is left once the bias has taken its own Newton step.
            shift = errors.sum(axis=0) / curvatures.sum(axis=0)
            gradient = weights + multiply(self.columns, errors - curvatures * shift)
            length = _dot(gradient, gradient)
            limit = TOLERANCE**2 * (_dot(weights, weights) + 1e-2)
            active &= (length > limit) | (np.abs(shift) > TOLERANCE)
            if not active.any():
                break
            before = _dot(previous, previous)
            momentum = (length - _dot(gradient, previous)) / np.where(before > 0, before, 1)
            direction, previous = np.maximum(momentum, 0) * direction - gradient, gradient

            change = multiply(self.rows, direction)
            mean = _dot(curvatures, change) / curvatures.sum(axis=0)
            change -= mean
            curvature = _dot(direction, direction) + _dot(curvatures * change, change)
            step = -_dot(gradient, direction) / np.maximum(curvature, 1e-20)
            change = change * step - shift
            damping = active * LONGEST_STEP / np.maximum(np.abs(change).max(axis=0), LONGEST_STEP)
            damping = damping.astype(np.float32)
            weights += direction * (damping * step)
            bias -= damping * (step * mean + shift)
            margins += change * damping
        return weights, bias


def _derivatives(margins: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    chances = 1 / (1 + np.exp(-np.maximum(margins, -60)))
    return C * (chances - labels), C * chances * (1 - chances)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", first, second)
