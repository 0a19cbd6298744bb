"""A rising, piecewise linear map from a combiner's log-odds to observed ones."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from genefunc.learners.stacked.combiner import Examples

KNOTS = np.array([-9, -7, -5, -3, -1.5, 0, 1.5], np.float32)
LEAST_SLOPE = 0.1
PULL = 10.0


@dataclass(frozen=True)
class Calibration:
    """A shift, then the slope on each side of each of `KNOTS`."""

    parameters: np.ndarray

    def __call__(self, log_odds: np.ndarray) -> np.ndarray:
        """Keeps every order: each piece rises, and rounding never reverses a sum of them."""
        result = np.full_like(log_odds, self.parameters[0])
        for slope, piece in zip(self.parameters[1:], _pieces(log_odds), strict=True):
            result += slope * piece
        return result


def _pieces(log_odds: np.ndarray) -> list[np.ndarray]:
    """Parts that sum to the log-odds, each varying between two knots alone."""
    ends = [-np.inf, *KNOTS, np.inf]
    return [
        np.clip(log_odds, ends[at], ends[at + 1]) - np.float32(np.clip(0, ends[at], ends[at + 1]))
        for at in range(len(ends) - 1)
    ]


def fit_calibration(log_odds: np.ndarray, examples: Examples) -> Calibration:
    """Logistic regression, pulled towards changing nothing where there are few examples."""
    kept = examples.weights > 0
    labels, offsets, weights = (
        v[kept] for v in (examples.labels, examples.offsets, examples.weights)
    )
    design = np.array([np.ones(len(labels)), *_pieces(log_odds[kept])])
    unchanged = np.array([0.0] + [1.0] * (len(design) - 1))

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        margins, change = parameters @ design + offsets, parameters - unchanged
        value = weights @ (np.logaddexp(0, margins) - labels * margins) + PULL * change @ change / 2
        return value, design @ (weights * (expit(margins) - labels)) + PULL * change

    bounds = [(None, None)] + [(LEAST_SLOPE, None)] * (len(design) - 1)
    return Calibration(minimize(loss, unchanged, jac=True, bounds=bounds).x.astype(np.float32))
