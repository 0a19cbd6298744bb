"""Compare methods of hierarchical correction on the same scores."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from genefunc.bayes.estimator import METHODS, HierarchicalCorrector
from genefunc.evaluation.ranking import measures

FEWEST_POSITIVES = 3
_LEAST_CHANCE = 1e-7


def ranking_quality(scores: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Means over the terms that have enough positives. Both arrays are genes by terms."""
    terms = ((labels == 1).sum(axis=0) >= FEWEST_POSITIVES) & (labels == 0).any(axis=0)
    found = pd.DataFrame(measures(scores.T[terms].astype(np.float32), labels.T[terms])).mean()
    return {"auc": found[0], "average_precision": found[1]}


def quality(chances: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Adds a gene's mean log loss and squared error, each summed over its terms."""
    errors = np.abs(chances - labels)[labels >= 0]
    genes = np.count_nonzero((labels >= 0).any(axis=1))
    return {
        **ranking_quality(chances, labels),
        "log_loss": -np.log((1 - errors).clip(_LEAST_CHANCE)).sum(dtype=float) / genes,
        "brier": np.square(errors).sum(dtype=float) / genes,
    }


def compare_methods(
    corrector: HierarchicalCorrector, scores: Any, labels: np.ndarray, fitted: np.ndarray
) -> pd.DataFrame:
    """A row per method: fitted to the genes that `fitted` marks, and judged on the others."""
    rows = {}
    for method in METHODS:
        model = clone(corrector).set_params(method=method).fit(scores[fitted], labels[fitted])
        rows[method] = quality(model.predict_proba(scores[~fitted]), labels[~fitted])
    rows["uncorrected"] = ranking_quality(np.asarray(scores)[~fitted], labels[~fitted])
    return pd.DataFrame(rows).T
