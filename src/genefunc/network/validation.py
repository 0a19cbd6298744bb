"""How well a model does on pairs of genes that it never saw, and what its scores mean there."""

from collections.abc import Iterator

import numpy as np

from genefunc.evaluation.ranking import measures
from genefunc.learners.calibration import Calibration

GENE_FOLDS = 3
LEAST_SLOPE = 1e-3


def accuracy(y: np.ndarray, log_odds: np.ndarray) -> dict[str, float]:
    """A pair is called positive at odds of one and above."""
    called = log_odds >= 0
    recall, false_alarms = called[y].mean(), called[~y].mean()
    auc, average_precision, _ = measures(log_odds[None].astype(np.float64), y[None])[0]
    return {
        "auc": auc,
        "average_precision": average_precision,
        "error": (called != y).mean(),
        "recall": recall,
        "false_positive_rate": false_alarms,
        "f_measure": 2 * (called & y).sum() / (called.sum() + y.sum()),
        "g_mean": np.sqrt(recall * (1 - false_alarms)),
    }


def split_by_gene(
    folds: np.ndarray, training: np.ndarray, test: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each fold of genes, marks the training pairs with none of them and test pairs of two."""
    for fold in range(GENE_FOLDS):
        yield (folds[training] != fold).all(axis=1), (folds[test] == fold).all(axis=1)


def balanced_calibration(y: np.ndarray, scores: np.ndarray) -> Calibration:
    """A line from a model's scores to log-odds among equally many positives and negatives.

    Scores that say nothing keep their order, and all come out near even odds.
    """
    weights = np.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean()))
    return Calibration.fit(scores, y, weights, knots=(), least_slope=LEAST_SLOPE, pull=1)
