"""The kernel that sorts a term's scores into levels by their rank."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def to_levels(
    scores: np.ndarray, rising: np.ndarray, starts: np.ndarray, kept_code: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's code, each code's value, and the scores that are kept, in the genes' order.

    `rising` is `scores` sorted, and `starts` has the ranks at which levels start. Codes count down
    from the top, and the last is for NaN. All are below the `kept_code`.
    """
    known = len(rising)
    while known and rising[known - 1] != rising[known - 1]:
        known -= 1
    falling = rising[:known][::-1]
    bounds = _bounds(falling, starts, kept_code)
    count = len(bounds) - 1

    # A score that reaches no floor gets the code after the last level's, as NaN does.
    floors, levels = np.empty(256, np.float32), np.empty(count + 1, np.float32)
    for level in range(256):
        floors[level] = falling[bounds[level + 1] - 1] if level < count else -np.inf
    for level in range(count):
        levels[level] = falling[(bounds[level] + bounds[level + 1]) // 2]
    levels[count] = np.nan

    codes, kept = np.empty(len(scores), np.uint8), np.empty(bounds[0], np.float32)
    places = np.zeros(len(scores), np.uint32)
    # One step of the search at a time for all genes: no branch, and no step waits for another.
    for step in 128, 64, 32, 16, 8, 4, 2, 1:
        probes = floors[step - 1 :]
        for gene in range(len(scores)):
            places[gene] += step * (scores[gene] < probes[places[gene]])
    for gene in range(len(scores)):
        codes[gene] = places[gene] if scores[gene] == scores[gene] else count
    if len(kept):
        least, found = falling[len(kept) - 1], 0
        for gene in range(len(scores)):
            if scores[gene] >= least:
                codes[gene], kept[found] = kept_code, scores[gene]
                found += 1
    return codes, levels, kept


@njit(nogil=True)
def _bounds(falling: np.ndarray, starts: np.ndarray, kept_code: int) -> np.ndarray:
    """The rank at which each level starts, and then the end. No tie is split."""
    bounds, count, genes = np.empty(kept_code + 1, np.int64), 0, len(falling)
    # If the codes suffice, every distinct score gets one.
    rank = _tie(falling, starts[0])[0] if len(starts) and starts[0] < genes else genes
    while rank < genes and count < kept_code - 1:
        bounds[count], count = rank, count + 1
        rank = _tie(falling, rank)[1]
    if rank < genes:
        count, previous = 0, -1
        for start in starts:
            if start < genes:
                first, end = _tie(falling, start)
                # A tie that spans a whole level shares it with no other score.
                bound = end if first == previous else first
                previous = first
                if bound < genes and (not count or bound > bounds[count - 1]):
                    bounds[count], count = bound, count + 1
    bounds[count] = genes
    return bounds[: count + 1]


@njit(nogil=True)
def _tie(falling: np.ndarray, rank: int) -> tuple[int, int]:
    """The first rank with the same score, and the first with a lower one."""
    first, end = rank, rank + 1
    for step in 1024, 32, 1:
        while first >= step and falling[first - step] == falling[rank]:
            first -= step
        while end + step <= len(falling) and falling[end + step - 1] == falling[rank]:
            end += step
    return first, end
