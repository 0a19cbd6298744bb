"""Naive Bayes, the baseline among the models of gene pairs."""

from typing import Any, Self

import numpy as np

from genefunc.learners.binary import GapClassifier
from genefunc.learners.levels import MISSING, Levels, level_counts


class BinnedNaiveBayes(GapClassifier):
    """The product of binned features' likelihood ratios, at prior odds of one.

    A missing value gives no evidence.
    """

    def __init__(self, bins: int = 20) -> None:
        self.bins = bins

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        self.levels_ = Levels(X, self.bins)
        codes = self.levels_.codes(X)
        counts = np.array([level_counts(codes[:, y == label]) for label in (0, 1)])
        seen = counts.any(axis=0)
        chances = (counts + 1) / (counts + seen).sum(axis=2, keepdims=True).clip(1)
        self.log_ratios_ = np.where(seen, np.log(chances[1] / chances[0]), 0)
        assert not self.log_ratios_[:, MISSING].any()
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        X = self._new_data(X)
        return sum(map(np.take, self.log_ratios_, self.levels_.codes(X)), np.zeros(len(X)))
