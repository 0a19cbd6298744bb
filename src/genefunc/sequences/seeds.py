"""Candidates for alignment: pairs of proteins that share a spaced seed and a gapless match.

The queries are indexed and the reference streams past, so a reference needs no stored index.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit, uint64
from scipy import sparse
from scoring_matrices import ScoringMatrix

BLOSUM62 = ScoringMatrix.from_name("BLOSUM62")
LETTERS = BLOSUM62.alphabet
UNKNOWN = LETTERS.index("X")
MARGIN = 32
"""The filler around each protein, which no window crosses."""
SCORES = np.full((32, 32), -100, np.int8)
SCORES[: len(LETTERS), : len(LETTERS)] = np.array(BLOSUM62)

_GROUPS = ("KR", "EQ", "DN", "C", "G", "H", "IV", "LM", "FYW", "P", "ST", "A")
"""Residues that a seed does not tell apart."""
_SHAPES = ["1101011", "110010011", "10011000101", "1010010000101"]
_WEIGHT = 5
_KEYS = len(_GROUPS) ** _WEIGHT
_GROUP_OF = np.full(32, -_KEYS, np.int32)
for _number, _group in enumerate(_GROUPS):
    _GROUP_OF[[LETTERS.index(letter) for letter in _group]] = _number

_WINDOW, _BEFORE, _LEAST_IDENTICAL = 48, 19, 12
_DROP, _LEAST_SCORE, _EXTENSIONS_PER_PAIR = 20, 53, 16
_DIAGONALS = 2**32
_MASK_WINDOW, _MASK_BITS = 16, 2.1


@dataclass(frozen=True)
class Packed:
    """Proteins end to end, as positions in `LETTERS`, with filler between them.

    In `masked`, stretches of low complexity are X, since unrelated proteins share them.
    """

    letters: np.ndarray
    masked: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, sequences: Sequence[str], filler: int) -> "Packed":
        codes = bytearray([UNKNOWN] * 256)
        for code, letter in enumerate(LETTERS.rstrip("*")):
            codes[ord(letter)] = code
        codes[ord(" ")] = filler
        text = (" " * MARGIN).join(["", *sequences, ""]).encode().translate(codes)
        letters = np.frombuffer(text, np.uint8)
        lengths = np.array([len(sequence) for sequence in sequences], np.int64)
        return cls(letters, _masked(letters), np.cumsum(lengths + MARGIN) - lengths, lengths)

    def texts(self) -> list[bytes]:
        """Each protein's masked sequence."""
        text = self.masked.tobytes().translate(LETTERS.encode().ljust(256))
        return text.split()


def candidates(queries: Packed, subjects: Packed, most: int) -> Iterator[tuple[list, list]]:
    """For each query, the subjects with the best gapless matches, and where it starts on each."""
    best = _gapless_matches(queries, subjects)
    for number, start in enumerate(queries.starts):
        span = slice(*best.indptr[number : number + 2])
        found, (scores, diagonals) = best.indices[span], np.divmod(best.data[span], _DIAGONALS)
        top = np.lexsort((found, -scores))[:most]
        yield found[top].tolist(), (diagonals[top] - _DIAGONALS // 2 + start).tolist()


def _gapless_matches(queries: Packed, subjects: Packed) -> sparse.csr_array:
    """Queries by subjects: the best score without gaps, with its diagonal in the lower digits."""
    size = len(queries.starts), len(subjects.starts)
    best = sparse.csr_array(size, dtype=np.int64)
    owners = np.searchsorted(queries.starts, np.arange(len(queries.masked)), "right") - 1
    # Masked residues must not count as identical.
    own = np.where(queries.masked == UNKNOWN, queries.masked[0], queries.masked)
    for shape in _SHAPES:
        offsets = np.flatnonzero(np.array(list(shape)) == "1")
        keys = _keys(own, offsets)
        places = np.flatnonzero(keys >= 0)
        places = places[np.argsort(keys[places], kind="stable")].astype(np.uint32)
        bounds = np.r_[0, np.cumsum(np.bincount(keys[places], minlength=_KEYS))].astype(np.uint32)
        found = _scan(
            own, owners.astype(np.int32), places, bounds, offsets,
            subjects.masked, subjects.starts, subjects.lengths,
        )  # fmt: skip
        best = best.maximum(sparse.csr_array((found[2], (found[0], found[1])), shape=size))
    return best


@njit(cache=True, nogil=True)
def _masked(letters: np.ndarray) -> np.ndarray:
    """Replace each window whose residues have an entropy under `_MASK_BITS`."""
    masked, counts = letters.copy(), np.zeros(32, np.int64)
    sizes = np.arange(_MASK_WINDOW + 1)
    # Whole numbers, so that a running sum does not depend on the proteins before.
    weights = (1000 * sizes * np.log2(np.maximum(sizes, 1))).astype(np.int64)
    limit = 1000 * _MASK_WINDOW * (np.log2(_MASK_WINDOW) - _MASK_BITS)
    total = run = 0
    for place, letter in enumerate(letters):
        run = run + 1 if letter < len(LETTERS) else 0
        if place >= _MASK_WINDOW:
            left = letters[place - _MASK_WINDOW]
            counts[left] -= 1
            total -= weights[counts[left] + 1] - weights[counts[left]]
        total += weights[counts[letter] + 1] - weights[counts[letter]]
        counts[letter] += 1
        if run >= _MASK_WINDOW and total > limit:
            masked[place + 1 - _MASK_WINDOW : place + 1] = UNKNOWN
    return masked


@njit(cache=True, nogil=True)
def _keys(letters: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The seed that starts at each place; -1 where it holds anything but plain residues."""
    groups, keys = _GROUP_OF[letters], np.zeros(len(letters) - offsets[-1], np.int32)
    for offset in offsets:
        shifted = groups[offset:]
        for place in range(len(keys)):
            keys[place] = max(keys[place] * len(_GROUPS) + shifted[place], -1)
    return keys


@njit(cache=True, nogil=True)
def _scan(
    own: np.ndarray,
    owners: np.ndarray,
    places: np.ndarray,
    bounds: np.ndarray,
    offsets: np.ndarray,
    other: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
) -> np.ndarray:
    """Three rows: the query, subject and best gapless match of the pairs that one shape finds."""
    found = [(0, 0, 0)][:0]
    best, tries = np.zeros(owners[-1] + 1, np.int64), np.zeros(owners[-1] + 1, np.int64)
    touched = np.empty(len(best), np.int64)
    reached = np.zeros(len(own) + lengths.max(), np.int64)
    for subject, start in enumerate(starts):
        count, end = 0, start + lengths[subject]
        keys = _keys(other[start : end + offsets[-1]], offsets)
        # Fetched in one go, the bounds' cache misses overlap.
        firsts, lasts = bounds[np.maximum(keys, 0)], bounds[keys + 1]
        for there in range(start, end):
            for entry in range(firsts[there - start], lasts[there - start]):
                here: Any = np.int64(places[entry])
                if _identical(own, here - _BEFORE, other, there - _BEFORE) < _LEAST_IDENTICAL:
                    continue
                query, diagonal = owners[here], here + end - there - 1
                if reached[diagonal] > there or tries[query] == _EXTENSIONS_PER_PAIR:
                    continue
                right, steps = _extend(own, here, other, there, 1)
                score = right + _extend(own, here - 1, other, there - 1, -1)[0]
                reached[diagonal] = there + steps
                if score >= _LEAST_SCORE:
                    if not tries[query]:
                        touched[count] = query
                        count += 1
                    tries[query] += 1
                    shift = there - start - here + _DIAGONALS // 2
                    best[query] = max(best[query], score * _DIAGONALS + shift)
        for query in touched[:count]:
            found.append((query, subject, best[query]))
            best[query] = tries[query] = 0
    rows = np.empty((3, len(found)), np.int64)
    for column, triple in enumerate(found):
        rows[:, column] = triple
    return rows


@njit(cache=True, nogil=True)
def _identical(one: np.ndarray, here: int, other: np.ndarray, there: int) -> int:
    count = np.uint8(0)
    for step in range(_WINDOW):
        count = np.uint8(count + (one[uint64(here + step)] == other[uint64(there + step)]))
    return int(count)


@njit(cache=True, nogil=True)
def _extend(one: np.ndarray, here: int, other: np.ndarray, there: int, way: int) -> tuple[int, int]:
    """The best score along a diagonal, before it falls by `_DROP`; and the steps to that score."""
    score = best = steps = taken = 0
    while score > best - _DROP:
        score += SCORES[one[uint64(here + way * taken)], other[uint64(there + way * taken)]]
        taken += 1
        if score > best:
            best, steps = score, taken
    return best, steps
