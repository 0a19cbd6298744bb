"""How well a list's hidden genes are found again, from their ranks among the genes not on it."""

from collections.abc import Callable

import numpy as np

TOP = 100


def rivals_ahead(folds: np.ndarray, scores_without: Callable[[int], np.ndarray]) -> np.ndarray:
    """For each gene of the list, in row order, while its fold is hidden: two counts.

    They are the genes off the list that score higher, and those that score at least as high.
    """
    members = np.flatnonzero(folds >= 0)
    ahead = np.empty((2, len(members)), int)
    for fold in range(folds.max() + 1):
        scores, hidden = -scores_without(fold), folds[members] == fold
        rivals, own = np.sort(scores[folds < 0]), scores[members[hidden]]
        ahead[:, hidden] = np.searchsorted(rivals, own), np.searchsorted(rivals, own, "right")
    return ahead


def measures(ahead: np.ndarray, rivals: int) -> dict[str, float]:
    """Ties count half in the AUC, and against the list's gene in the others."""
    passed = np.sort(ahead[1])
    found = np.arange(1, len(passed) + 1)
    # Genes that tie with each other and with a rival share one threshold.
    tied = np.sort(ahead[1][ahead[0] < ahead[1]])
    shared = np.searchsorted(passed, passed) + np.searchsorted(tied, passed, "right")
    found = np.maximum(found, shared - np.searchsorted(tied, passed))
    precision = float(np.mean(found / (found + passed)))
    return {
        "auc": float(1 - ahead.mean() / rivals),
        "average_precision": precision,
        "times_chance": precision * (rivals + len(passed)) / len(passed),
        f"found_in_top_{TOP}": float(np.mean(passed < TOP)),
    }
