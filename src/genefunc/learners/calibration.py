"""Calibration: a rising map from a model's scores to the log-odds that are observed.

This is the one for scores that are near log-odds already. For other scores, `evaluation.precision`
fits an isotonic curve, and `bayes.calibration` adapts one to each term and takes missing scores. On
the example's propagation scores, both have a log loss of 0.167 on unseen genes, and this one 0.175.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numba import njit

from genefunc.learners.logistic import fit_logistic

KNOTS = (-9, -7, -5, -3, -1.5, 0, 1.5)
"""They suit the log-odds of gene-term pairs, of which most are very unlikely."""


@dataclass(frozen=True)
class Calibration:
    """A line that bends at `knots`. With none, it is Platt's scaling.

    `parameters` holds a shift, then the slope of each piece.
    """

    parameters: np.ndarray
    knots: Sequence[float] = KNOTS

    @classmethod
    def fit(
        cls,
        scores: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray | float = 1.0,
        offsets: np.ndarray | float = 0.0,
        *,
        knots: Sequence[float] = KNOTS,
        least_slope: float = 0.1,
        pull: float = 10.0,
    ) -> "Calibration":
        """Logistic regression, pulled towards changing nothing where there are few examples.

        `offsets` are what the sampling of the examples added to their log-odds.
        """
        design = np.array([np.ones(len(labels)), *pieces(scores, knots)])
        is_slope = np.arange(len(design)) > 0
        least = np.where(is_slope, least_slope, -np.inf)
        fitted = fit_logistic(design, labels, weights, offsets, 1.0 * is_slope, pull, least)
        return cls(fitted.astype(np.float32), knots)

    def tempered(self, above: float, share: float) -> "Calibration":
        """With only a `share` of the log-odds `above` a level, as far as the knots allow."""
        corners = np.array([self.knots[0] - 1, *self.knots, self.knots[-1] + 1])
        given = self(np.append(corners, 0).astype(np.float32))
        *values, shift = given - (1 - share) * np.maximum(given - above, 0)
        slopes = np.diff(values) / np.diff(corners)
        return Calibration(np.array([shift, *slopes], np.float32), self.knots)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Keeps every order: each piece rises, and rounding never reverses a sum of them."""
        flat = np.ascontiguousarray(scores).ravel()
        ends = np.array([-np.inf, *self.knots, np.inf], flat.dtype)
        return _mapped(flat, self.parameters.astype(flat.dtype), ends).reshape(np.shape(scores))


@njit(cache=True, nogil=True)
def _mapped(scores: np.ndarray, parameters: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The weighted sum of the `pieces`, for a stretch at a time that stays in the nearest cache."""
    log_odds = np.full_like(scores, parameters[0])
    for start in range(0, len(scores), 2048):
        given, out = scores[start : start + 2048], log_odds[start : start + 2048]
        for piece in range(len(ends) - 1):
            slope, low, high = parameters[piece + 1], ends[piece], ends[piece + 1]
            origin = min(max(np.float32(0), low), high)
            for place in range(len(given)):
                raised = low if given[place] < low else given[place]
                out[place] += slope * ((high if raised > high else raised) - origin)
    return log_odds


def pieces(scores: np.ndarray, knots: Sequence[float]) -> list[np.ndarray]:
    """Parts that sum to the scores, each varying between two knots alone."""
    ends = pairwise([-np.inf, *knots, np.inf])
    return [np.clip(scores, low, high) - min(max(0, low), high) for low, high in ends]
