"""How far to trust each of several opinions, learned from all terms together."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

_STEPS = 8
_PRIOR_PRECISION = 1.0


class Blend(NamedTuple):
    """log-odds = start + a term's offset + the weighted sum of some changes.

    The offsets keep each term's mean probability as it was. Fitting them to the labels a second
    time would make a term with no held-out positive look impossible.
    """

    weights: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(cls, start: np.ndarray, changes: list[np.ndarray], labels: np.ndarray) -> "Blend":
        """Logistic regression by Newton's method. Arrays are terms by genes."""
        known, truth, features = labels >= 0, labels == 1, np.stack(changes, axis=1)
        expected = (expit(start) * known).sum(axis=1, dtype=float) + 1e-30
        weights, offsets = np.zeros(len(changes)), np.zeros(len(start))
        for step in range(_STEPS + 1):
            moved = start + weights.astype(np.float32) @ features
            for _ in range(3 if step else 1):
                chances = expit(moved + offsets[:, None].astype(np.float32)) * known
                spreads = chances * (1 - chances)
                total, spread = (x.sum(axis=1, dtype=float) + 1e-30 for x in (chances, spreads))
                offsets += (np.log(expected / total) * total / spread).clip(-3, 3)
            if step == _STEPS:
                break
            means = features @ spreads[:, :, None] / spread[:, None, None]
            centred = features - means.astype(np.float32)
            gradient = (centred @ (truth - chances)[:, :, None]).sum(axis=0, dtype=float)[:, 0]
            curvature = (centred * spreads[:, None] @ centred.mT).sum(axis=0, dtype=float)
            curvature += _PRIOR_PRECISION * np.eye(len(weights))
            change = np.linalg.solve(curvature, gradient - _PRIOR_PRECISION * weights)
            change /= max(1, 4 * np.abs(change).max())
            weights += change
            offsets -= means[:, :, 0] @ change
        return cls(weights, offsets)

    def log_odds(self, start: np.ndarray, changes: list[np.ndarray]) -> np.ndarray:
        moved = sum(weight * change for weight, change in zip(self.weights, changes, strict=True))
        return (start + self.offsets[:, None] + moved).astype(np.float32)
