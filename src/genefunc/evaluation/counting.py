"""The kernels that count the negatives above each positive of a term."""

import numpy as np
from numba import njit

# Up to here, a vectorised pass over the negatives for each positive beats a binary search.
_FEW_POSITIVES = 48


@njit(nogil=True)
def count_above(
    thresholds: np.ndarray, n: int, negatives: np.ndarray, counts: np.ndarray, beaten: np.ndarray
) -> None:
    """The negatives above, and at or above, each of n rising thresholds; and last, all of them.

    A NaN is no negative. `counts` must start as zeros, and `beaten` is scratch.
    """
    if n <= _FEW_POSITIVES:
        _count_by_passes(thresholds, n, negatives, counts)
    else:
        _count_by_search(thresholds, n, negatives, counts, beaten)


@njit(nogil=True)
def sort_first(keys: np.ndarray, items: np.ndarray, n: int) -> None:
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
