"""The kernels that round a term's scores: into levels by their rank, or to the steps of a grid."""

import numpy as np
from numba import njit

_DIGIT_BITS = 11
_DIGIT = np.uint64(2**_DIGIT_BITS - 1)
_LOW_HALF = np.uint64(2**32 - 1)


@njit(cache=True, nogil=True)
def to_steps(scores: np.ndarray, corners: np.ndarray, steps_per_unit: np.ndarray) -> np.ndarray:
    """Each score's step, counted from 1 at the first corner. NaN gets 0."""
    places, codes = np.zeros(len(scores), np.float32), np.empty(len(scores), np.uint16)
    for piece in range(len(steps_per_unit)):
        low, high, steps = corners[piece], corners[piece + 1], steps_per_unit[piece]
        for gene in range(len(scores)):
            raised = scores[gene] if scores[gene] > low else low
            places[gene] += ((raised if raised < high else high) - low) * steps
    for gene in range(len(scores)):
        codes[gene] = (np.int32(np.rint(places[gene])) + 1) * (scores[gene] == scores[gene])
    return codes


@njit(cache=True, nogil=True)
def to_levels(
    scores: np.ndarray, starts: np.ndarray, kept_code: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's code, each code's value, and the scores that are kept, in the genes' order.

    `starts` has the ranks at which levels start. Codes count down from the top, and the last is
    for NaN. All are below the `kept_code`.
    """
    order = _falling_order(scores)
    falling = np.empty(len(order), np.float32)
    for rank in range(len(order)):
        falling[rank] = scores[order[rank] & _LOW_HALF]
    bounds = _bounds(falling, starts, kept_code)
    count = len(bounds) - 1

    codes, levels = np.full(len(scores), count, np.uint8), np.full(count + 1, np.nan, np.float32)
    for level in range(count):
        levels[level] = falling[(bounds[level] + bounds[level + 1]) // 2]
        for entry in order[bounds[level] : bounds[level + 1]]:
            codes[entry & _LOW_HALF] = level
    kept, found = np.empty(bounds[0], np.float32), 0
    for gene in range(len(scores) if len(kept) else 0):
        if scores[gene] >= falling[len(kept) - 1]:
            codes[gene], kept[found] = kept_code, scores[gene]
            found += 1
    return codes, levels, kept


@njit(nogil=True)
def _falling_order(scores: np.ndarray) -> np.ndarray:
    """A radix sort of the genes that have a score. Each is in the low half of its entry.

    NumPy's argsort takes several times as long, and on AMD's Zen 4 so does its plain sort.
    """
    bits, known = scores.view(np.int32), np.uint64(0)
    entries, spare = np.empty(len(scores), np.uint64), np.empty(len(scores), np.uint64)
    places = np.zeros((3, 2**_DIGIT_BITS), np.uint32)
    for gene in range(len(scores)):
        if scores[gene] == scores[gene]:
            # The bits of negative floats rise as the floats fall, and the others' must be flipped.
            key = np.uint64(bits[gene] ^ (~bits[gene] >> 31 & 0x7FFFFFFF)) & _LOW_HALF
            entries[known] = key << np.uint64(32) | np.uint64(gene)
            known += np.uint64(1)
            for digit in range(3):
                places[digit, key >> np.uint64(digit * _DIGIT_BITS) & _DIGIT] += 1
    for digit in range(3):
        place, total, shift = places[digit], 0, np.uint64(32 + digit * _DIGIT_BITS)
        for value in range(len(place)):
            place[value], total = total, total + place[value]
        for entry in entries[:known]:
            spare[place[entry >> shift & _DIGIT]] = entry
            place[entry >> shift & _DIGIT] += 1
        entries, spare = spare, entries
    return entries[:known]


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
