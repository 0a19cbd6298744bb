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
def _count(thresholds: np.ndarray, negatives: np.ndarray) -> np.ndarray:
    """For each rising threshold, the negatives above it (row 0) and at or above it (row 1)."""
    if len(thresholds) <= _FEW_POSITIVES:
        return _count_by_passes(thresholds, negatives)
    return _count_by_search(thresholds, negatives)


@njit(cache=True, nogil=True)
def _split(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The positives and their scores, rising, and all scores with NaN for any but a negative."""
    lowest, left_out = np.array([-np.inf, np.nan], scores.dtype)
    negatives = np.empty_like(scores)
    n_positives = n_scored = np.int32(0)
    for gene in range(len(scores)):
        score, label = scores[gene], labels[gene]
        negatives[gene] = (score if score == score else lowest) if label == 0 else left_out
        n_positives = np.int32(n_positives + (label == 1))
        n_scored = np.int32(n_scored + (score == score))

    positives = np.empty(n_positives if n_scored else 0, np.int64)
    thresholds = np.empty(len(positives), scores.dtype)
    found = 0
    for gene in range(len(scores) if len(positives) else 0):
        if labels[gene] == 1:
            positives[found] = gene
            thresholds[found] = scores[gene] if scores[gene] == scores[gene] else lowest
            found += 1
    order = np.argsort(thresholds)
    return positives[order], thresholds[order], negatives


@njit(cache=True, nogil=True)
def _n_negatives(labels: np.ndarray) -> int:
    count = np.int32(0)
    for gene in range(len(labels)):
        count = np.int32(count + (labels[gene] == 0))
    return int(count)


@njit(cache=True, nogil=True)
def _from_counts(
    thresholds: np.ndarray, counts: np.ndarray, n_negatives: int
) -> tuple[float, float, float]:
    n_positives = len(thresholds)
    if n_positives == 0 or n_negatives == 0:
        return np.nan, np.nan, np.nan
    precision = precision_sum = precision_at_20 = misordered = 0.0
    for rank in range(n_positives):
        if rank == 0 or thresholds[rank] > thresholds[rank - 1]:
            recalled = n_positives - rank
            precision = recalled / (recalled + counts[1, rank])
            if 5 * recalled >= n_positives:
                precision_at_20 = precision
        precision_sum += precision
        misordered += (counts[0, rank] + counts[1, rank]) / 2
    area = 1 - misordered / (n_positives * n_negatives)
    return area, precision_sum / n_positives, precision_at_20


@njit(cache=True, nogil=True)
def _measures(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float, float]:
    _, thresholds, negatives = _split(scores, labels)
    return _from_counts(thresholds, _count(thresholds, negatives), _n_negatives(labels))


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


@njit(cache=True, nogil=True)
def jackknifed_measures(scores: np.ndarray, labels: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Terms by replicates by `MEASURES`: first over all genes, then without each group in turn.

    Group k is the genes from `bounds[k]` up to `bounds[k + 1]`. Counts add up over groups, so all
    the replicates together cost little more than one.
    """
    n_groups = len(bounds) - 1
    result = np.full((len(scores), n_groups + 1, 3), np.nan)
    for term in range(len(scores)):
        positives, thresholds, negatives = _split(scores[term], labels[term])
        if len(positives) == 0:
            continue
        counts = [_count(thresholds, negatives[bounds[k] : bounds[k + 1]]) for k in range(n_groups)]
        total, n_negatives = np.zeros_like(counts[0]), _n_negatives(labels[term])
        for part in counts:
            total += part
        row = result[term, 0]
        row[0], row[1], row[2] = _from_counts(thresholds, total, n_negatives)

        kept_thresholds, kept_counts = np.empty_like(thresholds), np.empty_like(total)
        for k in range(n_groups):
            kept = 0
            for rank, gene in enumerate(positives):
                if not bounds[k] <= gene < bounds[k + 1]:
                    kept_thresholds[kept] = thresholds[rank]
                    kept_counts[0, kept] = total[0, rank] - counts[k][0, rank]
                    kept_counts[1, kept] = total[1, rank] - counts[k][1, rank]
                    kept += 1
            others = n_negatives - _n_negatives(labels[term, bounds[k] : bounds[k + 1]])
            row = result[term, k + 1]
            row[0], row[1], row[2] = _from_counts(kept_thresholds[:kept], kept_counts, others)
    return result
