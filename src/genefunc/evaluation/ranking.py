"""How well scores rank a term's positives: AUC, average precision and precision at 20% recall.

Labels are int8: 1 for a positive, 0 for a negative and -1 for a gene that is not ranked. Tied
genes share a threshold, and a NaN score ranks last. Positives are few, so only they are sorted:
every measure follows from the number of negatives above, and level with, each of them.

The kernels keep to plain loops, because numba takes seconds to compile sorts and array expressions.
"""

import numpy as np
from numba import njit
from numpy.typing import DTypeLike

MEASURES = ["auc", "average_precision", "precision_at_20_recall"]

# Up to here, a vectorised pass over the negatives for each positive beats a binary search.
_FEW_POSITIVES = 48


def auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """The area under one term's ROC curve; NaN without a positive, a negative or any score."""
    return float(measures(scores[None], labels[None])[0, 0])


def measures(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The three `MEASURES` of each row, for scores and labels that are terms by genes."""
    return jackknifed_measures(scores, labels, np.array([0, scores.shape[1]]))[:, 0]


def jackknifed_measures(scores: np.ndarray, labels: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Terms by replicates by `MEASURES`: first over all genes, then without each group in turn.

    Group k is the genes from `bounds[k]` up to `bounds[k + 1]`. Counts add up over groups, so all
    the replicates together cost little more than one.
    """
    result = np.full((len(scores), len(bounds), len(MEASURES)), np.nan)
    _measure(_plain(scores, scores.dtype), _plain(labels, np.int8), bounds, result)
    return result


def ranked_positives(scores: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """For each term, the positives and the negatives at or above each distinct score of a positive.

    The two are the columns, and the highest score comes first.
    """
    found = np.empty((np.count_nonzero(labels == 1), 2), np.int64)
    ends = _tally(_plain(scores, scores.dtype), _plain(labels, np.int8), found)
    return np.split(found, ends)[:-1]


@njit(cache=True, nogil=True)
def gathered(scores: np.ndarray, terms: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """Some rows and columns, five times as fast as numpy takes them."""
    taken, places = np.empty((len(terms), len(genes)), scores.dtype), genes.astype(np.uint32)
    for row in range(len(terms)):
        source, target = scores[terms[row]], taken[row]
        for gene in range(len(places)):
            target[gene] = source[places[gene]]
    return taken


def _plain(array: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """numba compiles anew for each layout, and for arrays that are read-only."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


@njit(cache=True, nogil=True)
def _measure(
    scores: np.ndarray, labels: np.ndarray, bounds: np.ndarray, result: np.ndarray
) -> None:
    n_groups, n_genes = len(bounds) - 1, scores.shape[1]
    negatives, thresholds = np.empty(n_genes, scores.dtype), np.empty(2 * n_genes, scores.dtype)
    genes, beaten = np.empty(n_genes, np.int64), np.empty(n_genes, np.uint32)
    for term in range(len(scores)):
        n = _split(scores[term], labels[term], negatives, thresholds, genes)
        if n == 0:
            continue
        _sort(thresholds, genes, n)
        # Row 0 stays empty, row k + 1 is for group k, and the last row sums them. Each has the
        # negatives above and at or above each threshold, and last the number of negatives.
        counts = np.zeros((n_groups + 2, 2 * n + 1), np.int64)
        for k in range(n_groups):
            group, own = negatives[bounds[k] : bounds[k + 1]], counts[k + 1]
            _count(thresholds, n, group, own, beaten)
            for i in range(2 * n + 1):
                counts[-1, i] += own[i]
        for k in range(n_groups + 1):
            first, last = bounds[max(k - 1, 0)], bounds[k]
            _from_counts(thresholds, genes, first, last, counts[-1], counts[k], result[term, k])


@njit(cache=True, nogil=True)
def _tally(scores: np.ndarray, labels: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Fill `found` term by term, and return where each term's rows end."""
    n_genes, ends, end = scores.shape[1], np.empty(len(scores), np.int64), 0
    negatives, thresholds = np.empty(n_genes, scores.dtype), np.empty(2 * n_genes, scores.dtype)
    genes, beaten = np.empty(n_genes, np.int64), np.empty(n_genes, np.uint32)
    for term in range(len(scores)):
        n = _split(scores[term], labels[term], negatives, thresholds, genes)
        if n > 0:
            _sort(thresholds, genes, n)
            counts = np.zeros(2 * n + 1, np.int64)
            _count(thresholds, n, negatives, counts, beaten)
            for rank in range(n - 1, -1, -1):
                if rank == 0 or thresholds[rank] > thresholds[rank - 1]:
                    found[end, 0], found[end, 1] = n - rank, counts[2 * rank + 1]
                    end += 1
        ends[term] = end
    return ends


@njit(nogil=True)
def _count(
    thresholds: np.ndarray, n: int, negatives: np.ndarray, counts: np.ndarray, beaten: np.ndarray
) -> None:
    if n <= _FEW_POSITIVES:
        _count_by_passes(thresholds, n, negatives, counts)
    else:
        _count_by_search(thresholds, n, negatives, counts, beaten)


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
def _sort(keys: np.ndarray, items: np.ndarray, n: int) -> None:
    """Shell's sort of the first n, rising."""
    gap = n
    while gap > 1:
        gap = max(1, 5 * gap // 11)
        for i in range(gap, n):
            key, item, place = keys[i], items[i], i
            while place >= gap and keys[place - gap] > key:
                keys[place], items[place] = keys[place - gap], items[place - gap]
                place -= gap
            keys[place], items[place] = key, item


@njit(nogil=True)
def _count_by_passes(
    thresholds: np.ndarray, n: int, negatives: np.ndarray, counts: np.ndarray
) -> None:
    total = np.int32(0)
    for gene in range(len(negatives)):
        # Without the casts the sums widen to 64 bits, which halves the lanes.
        total = np.int32(total + (negatives[gene] == negatives[gene]))
    counts[2 * n] = total
    for rank in range(n):
        above = at_least = np.int32(0)
        threshold = thresholds[rank]
        for gene in range(len(negatives)):
            above = np.int32(above + (negatives[gene] > threshold))
            at_least = np.int32(at_least + (negatives[gene] >= threshold))
        counts[2 * rank], counts[2 * rank + 1] = above, at_least


@njit(nogil=True)
def _count_by_search(
    thresholds: np.ndarray, n: int, negatives: np.ndarray, counts: np.ndarray, beaten: np.ndarray
) -> None:
    step = 1
    while 2 * step <= n:
        step *= 2
    for i in range(n, 2 * step):
        thresholds[i] = np.nan
    for gene in range(len(negatives)):
        beaten[gene] = 0
    # One level at a time for all genes: no branch, and no step waits for the one before.
    while step:
        probes = thresholds[step - 1 :]
        for gene in range(len(negatives)):
            beaten[gene] += step * (probes[beaten[gene]] < negatives[gene])
        step //= 2
    # At first, the negatives that beat just so many thresholds, and those level with the next.
    for gene in range(len(negatives)):
        counts[2 * beaten[gene]] += negatives[gene] == negatives[gene]
        if thresholds[beaten[gene]] == negatives[gene]:
            counts[2 * beaten[gene] + 1] += 1
    above = counts[2 * n]
    for rank in range(n):
        above += counts[2 * rank]
    counts[2 * n], level = above, 0
    for rank in range(n):
        if rank == 0 or thresholds[rank] > thresholds[rank - 1]:
            level = counts[2 * rank + 1]
        above -= counts[2 * rank]
        counts[2 * rank], counts[2 * rank + 1] = above, above + level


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
