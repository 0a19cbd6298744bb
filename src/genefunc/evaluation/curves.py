"""Precision-recall curves, thinned to what a figure can show."""

import numpy as np
import pandas as pd

from genefunc.evaluation.ranking import ranked_positives

MAX_POINTS = 50


def precision_recall(scores: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Rows of recall and precision, at each positive's score from the highest down."""
    return _points(*ranked_positives(scores[None], states[None]))


def _points(counts: np.ndarray) -> np.ndarray:
    right, points = counts[:, 0], np.empty(counts.shape)
    points[:, 0], points[:, 1] = right / right[-1:], right / (right + counts[:, 1])
    return points


def curves(terms: pd.Index, scores: np.ndarray, states: np.ndarray, name: str) -> pd.DataFrame:
    """The points of each term's curve on the named set, from arrays that are terms by genes."""
    points = []
    for curve in map(_points, ranked_positives(scores, states)):
        if len(curve) > MAX_POINTS:
            curve = curve[np.linspace(0, len(curve) - 1, MAX_POINTS).round().astype(int)]
        points.append(curve)
    joined = np.concatenate([np.zeros((0, 2)), *points], dtype=np.float32)
    table = pd.DataFrame(joined, columns=["recall", "precision"])
    return table.assign(term=terms.repeat([len(curve) for curve in points]), set=name)
