"""From any scores to log-odds, for terms that may have few held-out positives or none.

One rising curve is fitted to all terms together. Each term then shifts and tilts it, as far as its
own labels justify. Arrays are terms by genes, with NaN for a missing score and -1 for no label.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

QUANTILES = 24
_SAMPLE = 200_000
_STEPS = 25
_PRIOR_SPREADS = np.array([1.0, 0.3, 0.5])
_PRIOR_TERMS = 3
_LEAST_TILT = -0.9


class Curve(NamedTuple):
    """Log-odds that rise through some knots, and logarithmically beyond them."""

    scores: np.ndarray
    log_odds: np.ndarray
    if_missing: float

    @classmethod
    def fit(cls, centres: np.ndarray, genes: np.ndarray, positives: np.ndarray) -> "Curve":
        """From counts in bins, the last of which holds the missing scores."""
        overall = (positives.sum() + 0.5) / (genes.sum() + 1)
        rates = np.where(genes > 0, (positives + 0.25) / (genes + 0.5), overall)
        if not len(used := np.flatnonzero(genes[:-1])):
            return cls(np.zeros(1), logit(rates[-1:]), logit(rates[-1]))
        fit = isotonic_regression(rates[used], weights=genes[used])
        starts = fit.blocks[:-1]
        knots = np.add.reduceat((centres * genes)[used], starts) / fit.weights
        return cls(knots, logit(fit.x[starts]), logit(rates[-1]))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        knots, heights = self.scores, self.log_odds
        found = np.interp(scores, knots, heights)
        for end, inner, sign in [(0, 1, -1), (-1, -2, 1)] if len(knots) > 1 else []:
            beyond = np.flatnonzero(sign * scores > sign * knots[end])
            slope = (heights[end] - heights[inner]) / (knots[end] - knots[inner])
            found[beyond] += sign * np.log1p(sign * slope * (scores[beyond] - knots[end]))
        found[np.isnan(scores)] = self.if_missing
        return found


@dataclass(frozen=True)
class Calibration:
    """log-odds = g + shift + tilt x (g - pivot), and a second shift if the score is missing.

    Attributes
    ----------
    scales
        Each term's centre and spread. g is the curve at (score - centre) / spread.
    changes
        Each term's shift, tilt and shift for missing scores.
    loss
        The mean log loss of the labels that were fitted.
    """

    scales: np.ndarray
    curve: Curve
    pivot: float
    changes: np.ndarray
    loss: float

    @classmethod
    def fit(cls, scores: np.ndarray, labels: np.ndarray) -> "Calibration":
        """Takes scores as they are, or standardised by term if that fits the labels better."""
        own = np.array([_centre_and_spread(row) for row in scores])
        fits = cls.on_one_scale(scores, labels), cls._fit(scores, labels, own)
        return min(fits, key=lambda fit: fit.loss)

    @classmethod
    def on_one_scale(cls, scores: np.ndarray, labels: np.ndarray) -> "Calibration":
        return cls._fit(scores, labels, np.tile([0.0, 1.0], (len(scores), 1)))

    @classmethod
    def _fit(cls, scores: np.ndarray, labels: np.ndarray, scales: np.ndarray) -> "Calibration":
        edges = _edges(scores, labels, scales)
        # NaN sorts last, so an infinite edge gives it a bin of its own.
        edges, bins = np.append(edges, np.inf), len(edges) + 2
        counts, sums = np.zeros((len(scores), bins, 3)), np.zeros(bins)
        for term, (centre, spread) in enumerate(scales):
            values = (scores[term] - centre) / spread
            places = np.searchsorted(edges, values)
            counts[term].flat = np.bincount(3 * places + 1 + labels[term], minlength=3 * bins)
            sums += np.bincount(places, np.where(labels[term] < 0, 0, values), bins)
        genes, positives = counts[..., 1:].sum(axis=2), counts[..., 2]
        centres = np.append(sums[:-1] / genes.sum(axis=0)[:-1].clip(1), np.nan)
        curve = Curve.fit(centres, genes.sum(axis=0), positives.sum(axis=0))
        heights = curve(centres)
        pivot = float(np.average(heights, weights=positives.sum(axis=0) + 1e-9))
        design = np.column_stack([np.ones(bins), heights - pivot, np.isnan(centres)])
        changes = _changes(heights, design, genes, positives)
        log_odds = heights + changes @ design.T
        loss = (genes * np.logaddexp(0, log_odds) - positives * log_odds).sum() / genes.sum()
        return cls(scales, curve, pivot, changes, float(loss))

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        found = np.empty(scores.shape, np.float32)
        for term, (shift, tilt, if_missing) in enumerate(self.changes):
            centre, spread = self.scales[term]
            heights = self.curve((scores[term] - centre) / spread)
            found[term] = (1 + tilt) * heights + (shift - tilt * self.pivot)
            found[term, np.isnan(scores[term])] += if_missing
        return found


def _centre_and_spread(scores: np.ndarray) -> tuple[float, float]:
    given = scores[~np.isnan(scores)].astype(np.float64)
    if not len(given):
        return 0, 1
    return given.mean(), given.std() if given.max() > given.min() else 1


def _edges(scores: np.ndarray, labels: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Quantiles of each class, so that both ends are resolved."""
    edges = []
    for label in (0, 1):
        sample = []
        for row, known, (centre, spread) in zip(scores, labels, scales, strict=True):
            given = row[(known == label) & ~np.isnan(row)]
            stride = 1 if label else max(1, scores.size // _SAMPLE)
            sample.append((given[::stride] - centre) / spread)
        if len(values := np.concatenate(sample)):
            edges += np.quantile(values, np.linspace(0, 1, QUANTILES + 1), method="lower").tolist()
    return np.unique(edges)


def _changes(
    heights: np.ndarray, design: np.ndarray, genes: np.ndarray, positives: np.ndarray
) -> np.ndarray:
    """Logistic regressions by Newton's method, under a normal prior that the terms estimate."""
    changes, mean, variance = np.zeros((len(genes), 3)), np.zeros(3), _PRIOR_SPREADS**2
    products = (design[:, :, None] * design[:, None, :]).reshape(-1, 9)
    for _ in range(_STEPS):
        chances = expit(heights + changes @ design.T)
        gradient = (positives - genes * chances) @ design - (changes - mean) / variance
        curvature = (genes * chances * (1 - chances) @ products).reshape(-1, 3, 3)
        curvature += np.diag(1 / variance)
        # A higher score never lowers the probability: a tilt at its bound stays there.
        curvature[(changes[:, 1] <= _LEAST_TILT) & (gradient[:, 1] < 0), 1, 1] = 1e12
        covariance = np.linalg.inv(curvature)
        step = np.einsum("tij,tj->ti", covariance, gradient)
        changes += step / np.abs(step).max(axis=1, keepdims=True).clip(1)
        changes[:, 1] = changes[:, 1].clip(_LEAST_TILT)
        mean = changes.sum(axis=0) / (len(genes) + _PRIOR_TERMS)
        scatter = ((changes - mean) ** 2 + np.einsum("tii->ti", covariance)).sum(axis=0)
        variance = (scatter + _PRIOR_TERMS * _PRIOR_SPREADS**2) / (len(genes) + _PRIOR_TERMS)
    return changes
