"""What Smith-Waterman's score and end leave open: an alignment's start, identity and bias.

Opal can trace an alignment back too, but in memory that grows with the product of the lengths.
"""

import numpy as np
from numba import njit

from genefunc.sequences.seeds import SCORES

GAP_OPEN, GAP_EXTEND = 12, 1
"""The costs of a gap's first and further residues: BLAST's 11/1."""
_DROPS = (50, 150, 600)
_BIAS_WINDOW = 20
_SHIFT = 20
_UNIT, _MASK = 1 << 2 * _SHIFT, (1 << _SHIFT) - 1
_DEAD = -(1 << 62)


@njit(cache=True, nogil=True)
def trace_back(query: np.ndarray, subject: np.ndarray, score: int) -> tuple[int, int, float]:
    """The residues of each that an alignment of that score to their ends spans, and its identity.

    The band around the alignment is widened only if a narrow one falls short of the score.
    """
    for drop in _DROPS:
        best, rows, columns = _best_in_band(query, subject, drop)
        if best >> 2 * _SHIFT >= score:
            break
    return rows, columns, (best >> _SHIFT & _MASK) / max(best & _MASK, 1)


@njit(cache=True, nogil=True)
def _best_in_band(query: np.ndarray, subject: np.ndarray, drop: int) -> tuple[int, int, int]:
    """Gotoh's recurrence, backwards from the ends, on the cells within `drop` of the best.

    A cell is one integer: the score, then the identical pairs, then the columns.
    """
    opening, extending = GAP_OPEN * _UNIT - 1, GAP_EXTEND * _UNIT - 1
    width = len(subject)
    cells, gaps = np.full(width + 2, _DEAD), np.full(width + 2, _DEAD)
    best = rows = columns = last = 0
    first = 1
    for row in range(1, len(query) + 1):
        scores, letter = SCORES[query[-row]], query[-row]
        diagonal, along, floor = (0 if row == 1 else _DEAD), _DEAD, best - drop * _UNIT
        column, reach, first = first, last + 1, -1
        while column <= width and (column <= reach or along > floor):
            place = np.uint64(width - column)
            same = int(letter == subject[place]) << _SHIFT
            paired = diagonal + int(scores[subject[place]]) * _UNIT + same + 1
            diagonal = cells[column]
            down = max(gaps[column] - extending, diagonal - opening)
            cell = max(paired, down, along)
            along = max(along - extending, cell - opening)
            if cell > floor:
                cells[column], gaps[column], last = cell, down, column
                if first < 0:
                    first = column
                if cell > best:
                    best, rows, columns = cell, row, column
            else:
                cells[column] = gaps[column] = _DEAD
            column += 1
        if first < 0:
            break
    return best, rows, columns


@njit(cache=True, nogil=True)
def composition_bias(query: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Running sums, from 0, of what each residue scores against its neighbours beyond chance.

    A stretch rich in a few residues matches any other such stretch (Hauser et al. 2016).
    `background` is each letter's mean score against the reference.
    """
    excess = np.zeros(len(query) + 1)
    for place, letter in enumerate(query):
        near = query[max(place - _BIAS_WINDOW, 0) : place + _BIAS_WINDOW + 1]
        total = -np.int64(SCORES[letter, letter])
        for neighbour in near:
            total += SCORES[letter, neighbour]
        excess[place + 1] = total / max(len(near) - 1, 1) - background[letter]
    return np.cumsum(excess)
