"""Precision-recall curves, thinned to what a figure can show."""

import numpy as np
import pandas as pd

MAX_POINTS = 50


def precision_recall(scores: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Rows of recall and precision, at each positive's score from the highest down."""
    scores = np.fmax(scores, -np.inf)
    positives, negatives = np.sort(scores[states == 1]), np.sort(scores[states == 0])
    thresholds = np.unique(positives)[::-1]
    right = len(positives) - np.searchsorted(positives, thresholds)
    wrong = len(negatives) - np.searchsorted(negatives, thresholds)
    return np.column_stack([right / max(len(positives), 1), right / (right + wrong)])


def curves(terms: pd.Index, scores: np.ndarray, states: np.ndarray, name: str) -> pd.DataFrame:
    """The points of each term's curve on the named set, from arrays that are terms by genes."""
    points = []
    for curve in map(precision_recall, scores, states):
        if len(curve) > MAX_POINTS:
            curve = curve[np.linspace(0, len(curve) - 1, MAX_POINTS).round().astype(int)]
        points.append(curve)
    joined = np.concatenate([np.zeros((0, 2)), *points], dtype=np.float32)
    table = pd.DataFrame(joined, columns=["recall", "precision"])
    return table.assign(term=terms.repeat([len(curve) for curve in points]), set=name)
