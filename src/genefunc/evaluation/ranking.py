"""How well scores rank a term's positives: AUC, average precision and precision at 20% recall.

Labels are int8: 1 for a positive, 0 for a negative and -1 for a gene that is not ranked. Tied
genes share a threshold, and a NaN score ranks last. Positives are few, so only they are sorted:
every measure follows from the number of negatives above, and level with, each of them.

The kernels keep to plain loops, because numba takes seconds to compile sorts and array expressions.
"""

import numpy as np
from numba import njit
from numpy.typing import DTypeLike
from scipy import sparse

from genefunc.evaluation.counting import count_above, sort_first

MEASURES = ["auc", "average_precision", "precision_at_20_recall"]


def auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """The area under one term's ROC curve; NaN without a positive, a negative or any score."""
    return float(measures(scores[None], labels[None])[0, 0])


def measures(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The three `MEASURES` of each row, for scores and labels that are terms by genes."""
    result = np.full((len(scores), 2, len(MEASURES)), np.nan)
    _measure(_floats(scores), _plain(labels, np.int8), np.array([0, scores.shape[1]]), result)
    return result[:, 0]


def measures_among(
    scores: np.ndarray, genes: np.ndarray, states: sparse.csr_array, bounds: np.ndarray
) -> np.ndarray:
    """Terms by replicates by `MEASURES`, of some `genes` whose labels are `states`.

    The first replicate has all of them, and the others lack each group in turn. Group k is the
    genes from `bounds[k]` up to `bounds[k + 1]`. Counts add up over groups, so all the replicates
    together cost little more than one.
    """
    result = np.full((len(scores), len(bounds), len(MEASURES)), np.nan)
    ends, marked = states.indptr.astype(np.int64), states.indices.astype(np.int64)
    _measure_among(scores, genes.astype(np.uint32), ends, marked, states.data, bounds, result)
    return result


def ranked_positives(scores: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """For each term, the positives and the negatives at or above each distinct score of a positive.

    The two are the columns, and the highest score comes first.
    """
    found = np.empty((np.count_nonzero(labels == 1), 2), np.int64)
    ends = _tally(_floats(scores), _plain(labels, np.int8), found)
    return np.split(found, ends)[:-1]


def _floats(scores: np.ndarray) -> np.ndarray:
    """The kernels mark genes with NaN, which whole numbers cannot hold."""
    return _plain(scores, np.result_type(scores, np.float32))


def _plain(array: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """numba compiles anew for each layout, and for arrays that are read-only."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


@njit(cache=True, nogil=True)
def _measure(
    scores: np.ndarray, labels: np.ndarray, bounds: np.ndarray, result: np.ndarray
) -> None:
    negatives, thresholds, places, beaten = _buffers(scores, scores.shape[1])
    for term in range(len(scores)):
        n = _split(scores[term], labels[term], negatives, thresholds, places)
        if n > 0:
            _replicate(negatives, thresholds, places, n, bounds, beaten, result[term])


@njit(cache=True, nogil=True)
def _measure_among(
    scores: np.ndarray,
    genes: np.ndarray,
    ends: np.ndarray,
    marked: np.ndarray,
    states: np.ndarray,
    bounds: np.ndarray,
    result: np.ndarray,
) -> None:
    negatives, thresholds, places, beaten = _buffers(scores, len(genes))
    for term in range(len(scores)):
        if ends[term] == ends[term + 1]:
            continue
        row, n_scored, n = scores[term], np.int32(0), 0
        for place in range(len(genes)):
            negatives[place] = row[genes[place]]
        for place in range(len(genes)):
            score = negatives[place]
            negatives[place] = score if score == score else np.float32(-np.inf)
            n_scored = np.int32(n_scored + (score == score))
        for entry in range(ends[term], ends[term + 1]):
            if states[entry] == 1:
                places[n], thresholds[n] = marked[entry], negatives[marked[entry]]
                n += 1
            if states[entry] != 0:
                negatives[marked[entry]] = np.nan
        if n > 0 and n_scored > 0:
            _replicate(negatives, thresholds, places, n, bounds, beaten, result[term])


@njit(cache=True, nogil=True)
def _tally(scores: np.ndarray, labels: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Fill `found` term by term, and return where each term's rows end."""
    negatives, thresholds, places, beaten = _buffers(scores, scores.shape[1])
    ends, end = np.empty(len(scores), np.int64), 0
    for term in range(len(scores)):
        n = _split(scores[term], labels[term], negatives, thresholds, places)
        if n > 0:
            sort_first(thresholds, places, n)
            counts = np.zeros(2 * n + 1, np.int64)
            count_above(thresholds, n, negatives, counts, beaten)
            for rank in range(n - 1, -1, -1):
                if rank == 0 or thresholds[rank] > thresholds[rank - 1]:
                    found[end, 0], found[end, 1] = n - rank, counts[2 * rank + 1]
                    end += 1
        ends[term] = end
    return ends


@njit(nogil=True)
def _buffers(scores: np.ndarray, genes: int) -> tuple[np.ndarray, ...]:
    """For the negatives' scores, the positives' scores and places, and a search."""
    negatives, thresholds = np.empty(genes, scores.dtype), np.empty(2 * genes, scores.dtype)
    return negatives, thresholds, np.empty(genes, np.int64), np.empty(genes, np.uint32)


@njit(nogil=True)
def _replicate(
    negatives: np.ndarray,
    thresholds: np.ndarray,
    places: np.ndarray,
    n: int,
    bounds: np.ndarray,
    beaten: np.ndarray,
    result: np.ndarray,
) -> None:
    """One term's replicates, from the scores of its negatives and of its n positives."""
    sort_first(thresholds, places, n)
    # Row 0 stays empty, row k + 1 is for group k, and the last row sums them.
    counts = np.zeros((len(bounds) + 1, 2 * n + 1), np.int64)
    for k in range(len(bounds) - 1):
        own = counts[k + 1]
        count_above(thresholds, n, negatives[bounds[k] : bounds[k + 1]], own, beaten)
        for i in range(2 * n + 1):
            counts[-1, i] += own[i]
    for k in range(len(bounds)):
        first, last = bounds[max(k - 1, 0)], bounds[k]
        _from_counts(thresholds, places, first, last, counts[-1], counts[k], result[k])


@njit(nogil=True)
def _split(
    scores: np.ndarray,
    labels: np.ndarray,
    negatives: np.ndarray,
    thresholds: np.ndarray,
    genes: np.ndarray,
) -> int:
    """Fill `negatives` with NaN for any other gene, and list the positives and their scores."""
    n_scored = np.int32(0)
    for gene in range(len(scores)):
        score = scores[gene] if scores[gene] == scores[gene] else np.float32(-np.inf)
        negatives[gene] = score if labels[gene] == 0 else np.float32(np.nan)
        n_scored = np.int32(n_scored + (scores[gene] == scores[gene]))
    found = 0
    for gene in range(len(scores) if n_scored else 0):
        if labels[gene] == 1:
            genes[found] = gene
            thresholds[found] = scores[gene] if scores[gene] == scores[gene] else -np.inf
            found += 1
    return found


@njit(nogil=True)
def _from_counts(
    thresholds: np.ndarray,
    genes: np.ndarray,
    first: int,
    last: int,
    counts: np.ndarray,
    left_out: np.ndarray,
    result: np.ndarray,
) -> None:
    """The measures without the genes from `first` up to `last`, whose counts are `left_out`."""
    n, n_negatives, n_positives = len(counts) // 2, counts[-1] - left_out[-1], 0
    for rank in range(n):
        n_positives += not first <= genes[rank] < last
    if n_positives == 0 or n_negatives == 0:
        return
    precision = precision_sum = misordered = 0.0
    recalled, previous = n_positives, -1
    for rank in range(n):
        if first <= genes[rank] < last:
            continue
        at_least = counts[2 * rank + 1] - left_out[2 * rank + 1]
        if previous < 0 or thresholds[rank] > thresholds[previous]:
            precision = recalled / (recalled + at_least)
            if 5 * recalled >= n_positives:
                result[2] = precision
        precision_sum += precision
        misordered += (counts[2 * rank] - left_out[2 * rank] + at_least) / 2
        recalled, previous = recalled - 1, rank
    result[0], result[1] = 1 - misordered / (n_positives * n_negatives), precision_sum / n_positives
