"""How well scores rank a term's positives: AUC, average precision and precision at 20% recall.

Labels are int8: 1 for a positive, 0 for a negative and -1 for a gene that is not ranked. Tied
genes share a threshold, and a NaN score ranks last. Positives are few, so only they are sorted:
every measure follows from the number of negatives above, and level with, each of them.
"""

import numpy as np
from numba import njit

MEASURES = ["auc", "average_precision", "precision_at_20_recall"]

# Up to here, a vectorised pass over the negatives for each positive beats a binary search.
_FEW_POSITIVES = 48


@njit(cache=True, nogil=True)
def _count_by_passes(thresholds: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    counts = np.empty((2, len(thresholds)), np.int64)
    for rank, threshold in enumerate(thresholds):
        above = at_least = np.int32(0)
        for gene in range(len(negatives)):
            # Without the casts the sums widen to 64 bits, which halves the lanes.
            above = np.int32(above + (negatives[gene] > threshold))
            at_least = np.int32(at_least + (negatives[gene] >= threshold))
        counts[0, rank], counts[1, rank] = above, at_least
    return counts


@njit(cache=True, nogil=True)
def _count_by_search(thresholds: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    step = 1
    while 2 * step <= len(thresholds):
        step *= 2
    padded = np.full(2 * step, np.nan, thresholds.dtype)
    padded[: len(thresholds)] = thresholds
    # One level at a time for all genes: no branch, and no step waits for the one before.
    beaten = np.zeros(len(negatives), np.uint32)
    while step:
        probes = padded[step - 1 :]
        for gene in range(len(negatives)):
            beaten[gene] += step * (probes[beaten[gene]] < negatives[gene])
        step //= 2
    between = np.zeros(len(padded), np.int64)
    level = np.zeros(len(padded), np.int64)
    for gene in range(len(negatives)):
        between[beaten[gene]] += 1
        if padded[beaten[gene]] == negatives[gene]:
            level[beaten[gene]] += 1
    counts = np.empty((2, len(thresholds)), np.int64)
    counts[0] = np.cumsum(between[::-1])[::-1][1 : len(thresholds) + 1]
    counts[1] = counts[0] + level[np.searchsorted(thresholds, thresholds)]
    return counts


@njit(cache=True, nogil=True)
def _measures(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float, float]:
    lowest, left_out = np.array([-np.inf, np.nan], scores.dtype)
    negatives = np.empty_like(scores)
    n_positives = n_negatives = n_scored = np.int32(0)
    for gene in range(len(scores)):
        score, label = scores[gene], labels[gene]
        negatives[gene] = (score if score == score else lowest) if label == 0 else left_out
        n_positives = np.int32(n_positives + (label == 1))
        n_negatives = np.int32(n_negatives + (label == 0))
        n_scored = np.int32(n_scored + (score == score))
    if n_positives == 0 or n_negatives == 0 or n_scored == 0:
        return np.nan, np.nan, np.nan

    thresholds = np.empty(n_positives, scores.dtype)
    found = 0
    for gene in range(len(scores)):
        if labels[gene] == 1:
            thresholds[found] = scores[gene] if scores[gene] == scores[gene] else lowest
            found += 1
    thresholds.sort()
    if n_positives <= _FEW_POSITIVES:
        counts = _count_by_passes(thresholds, negatives)
    else:
        counts = _count_by_search(thresholds, negatives)

    precision = precision_sum = precision_at_20 = 0.0
    for rank in range(n_positives):
        if rank == 0 or thresholds[rank] > thresholds[rank - 1]:
            recalled = n_positives - rank
            precision = recalled / (recalled + counts[1, rank])
            if 5 * recalled >= n_positives:
                precision_at_20 = precision
        precision_sum += precision
    area = 1 - counts.sum() / (2.0 * n_positives * n_negatives)
    return area, precision_sum / n_positives, precision_at_20


@njit(cache=True, nogil=True)
def auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """The area under one term's ROC curve; NaN without a positive, a negative or any score."""
    return _measures(scores, labels)[0]


@njit(cache=True, nogil=True)
def measures(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The three `MEASURES` of each row, for scores and labels that are terms by genes."""
    result = np.empty((len(scores), 3))
    for term in range(len(scores)):
        result[term, 0], result[term, 1], result[term, 2] = _measures(scores[term], labels[term])
    return result
