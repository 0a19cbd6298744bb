"""Gradient-boosted trees, fitted by scikit-learn and applied by a compiled loop."""

from typing import Any, Self

import numpy as np
from numba import njit

from genefunc.learners.binary import GapClassifier

TILE = 512


class BoostedTrees(GapClassifier):
    """scikit-learn's `HistGradientBoostingClassifier`, with faster predictions."""

    def __init__(self, trees: int = 150, random_state: int | None = None) -> None:
        self.trees, self.random_state = trees, random_state

    def fit(self, X: Any, y: Any) -> Self:
        from sklearn.ensemble import HistGradientBoostingClassifier

        X, y = self._training_data(X, y)
        X = np.where(np.isnan(X).all(axis=0), 0, X)  # It cannot bin a column with no value.
        model = HistGradientBoostingClassifier(
            max_iter=self.trees,
            max_leaf_nodes=16,
            min_samples_leaf=int(np.clip(len(y) // 20, 1, 50)),
            l2_regularization=1.0,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=self.random_state,
        ).fit(X, y)
        self.forest_, self.baseline_ = _forest(model), float(model._baseline_prediction.item())
        # The trees are not part of scikit-learn's public interface.
        if not np.allclose(self._sum(X[:TILE]), model.decision_function(X[:TILE]), atol=1e-3):
            raise RuntimeError("this release of scikit-learn stores its trees in another way")
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        return self._sum(self._new_data(X))

    def _sum(self, X: np.ndarray) -> np.ndarray:
        return _sum_trees(np.require(X.T, requirements=["C", "W"]), *self.forest_) + self.baseline_


def _forest(model: Any) -> tuple[np.ndarray, ...]:
    """Where each tree starts, and each node's feature (-1 in a leaf), number and children."""
    trees = [predictors[0].nodes for predictors in model._predictors]
    nodes = np.concatenate(trees)
    cuts = nodes["num_threshold"].astype(np.float32)
    cuts = np.where(cuts > nodes["num_threshold"], np.nextafter(cuts, np.float32("-inf")), cuts)
    return (
        np.cumsum([0, *map(len, trees)]),
        np.where(nodes["is_leaf"], -1, nodes["feature_idx"]).astype(np.int64),
        np.where(nodes["is_leaf"], nodes["value"], cuts).astype(np.float32),
        np.column_stack([nodes["left"], nodes["right"], nodes["missing_go_to_left"]]).astype(int),
    )


@njit(cache=True, nogil=True)
def _sum_trees(
    X: np.ndarray, starts: np.ndarray, features: np.ndarray, numbers: np.ndarray, ways: np.ndarray
) -> np.ndarray:
    """For `X` of features by examples.

    Every node is worked out for a tile of examples, from the leaves up. That has no branch to
    mispredict, and runs in vector instructions.
    """
    totals = np.zeros(X.shape[1], np.float32)
    values = np.empty((64, TILE), np.float32)
    for first in range(0, X.shape[1], TILE):
        total = totals[first : first + TILE]
        for tree in range(len(starts) - 1):
            for node in range(starts[tree + 1] - 1, starts[tree] - 1, -1):
                own, number = values[node - starts[tree]], numbers[node]
                if features[node] < 0:
                    for i in range(len(total)):
                        own[i] = number
                    continue
                x = X[features[node], first : first + TILE]
                left, right = values[ways[node, 0]], values[ways[node, 1]]
                if ways[node, 2]:
                    for i in range(len(x)):
                        a, b = left[i], right[i]
                        own[i] = b if x[i] > number else a
                else:
                    for i in range(len(x)):
                        a, b = left[i], right[i]
                        own[i] = a if x[i] <= number else b
            root = values[0]
            for i in range(len(total)):
                total[i] += root[i]
    return totals
