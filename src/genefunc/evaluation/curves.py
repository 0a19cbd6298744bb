"""Precision-recall curves, thinned to what a figure can show."""

import numpy as np
import pandas as pd

from genefunc.evaluation.sets import EvaluationSet
from genefunc.store.scores import ScoreTable

MAX_POINTS = 50


def precision_recall(scores: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Rows of recall and precision, at each positive's score from the highest down."""
    scores = np.where(np.isnan(scores), -np.inf, scores)
    positives, negatives = np.sort(scores[states == 1]), np.sort(scores[states == 0])
    thresholds = np.unique(positives)[::-1]
    right = len(positives) - np.searchsorted(positives, thresholds)
    wrong = len(negatives) - np.searchsorted(negatives, thresholds)
    return np.column_stack([right / max(len(positives), 1), right / (right + wrong)])


def curves(table: ScoreTable, terms: pd.Index, chosen: EvaluationSet) -> pd.DataFrame:
    """The points of each term's curve on one set, whose states have a row for each of `terms`."""
    points = []
    for block in table.blocks():
        scores = table.ranking(block).take(chosen.genes, 1)
        states = chosen.states[terms.get_indexer(block)].toarray()
        for curve in map(precision_recall, scores, states):
            thinned = np.linspace(0, len(curve) - 1, min(len(curve), MAX_POINTS))
            points.append(curve[thinned.round().astype(int)])
    found = pd.DataFrame(np.concatenate(points), columns=["recall", "precision"], dtype="float32")
    return found.assign(term=table.terms.repeat([len(curve) for curve in points]), set=chosen.name)
