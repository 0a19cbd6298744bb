"""Calibration: a rising map from a model's scores to the log-odds that are observed.

This is the one for scores that are near log-odds already. For other scores, `evaluation.precision`
fits an isotonic curve, and `bayes.calibration` adapts one to each term and takes missing scores. On
the example's propagation scores, both have a log loss of 0.167 on unseen genes, and this one 0.175.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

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

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Keeps every order: each piece rises, and rounding never reverses a sum of them."""
        log_odds = np.full_like(scores, self.parameters[0])
        for slope, piece in zip(self.parameters[1:], pieces(scores, self.knots), strict=True):
            log_odds += slope * piece
        return log_odds


def pieces(scores: np.ndarray, knots: Sequence[float]) -> list[np.ndarray]:
    """Parts that sum to the scores, each varying between two knots alone."""
    ends = pairwise([-np.inf, *knots, np.inf])
    return [np.clip(scores, low, high) - min(max(0, low), high) for low, high in ends]
