"""Ways to make sure that no term's score exceeds a parent's. Scores are terms by genes."""

from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np
from numba import njit
from scipy import sparse

_LANES = 64
_MOST_SWEEPS = 1000
_TOLERANCE = 5e-6
_OVERSHOOT = 1.6


class Repairs:
    """For a graph given as a terms-by-terms matrix in which a row marks that term's parents."""

    def __init__(self, parents: sparse.csr_array) -> None:
        self.parents = parents

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        """Each child with each parent. Edges nearer the roots come first."""
        rows = dict(enumerate(self.parents.tolil().rows))
        order = TopologicalSorter(rows).static_order()
        return [(child, parent) for child in order for parent in rows[child]]

    def raised(self, scores: np.ndarray) -> np.ndarray:
        """The maximum over each term's descendants."""
        scores = scores.copy()
        for child, parent in reversed(self.edges):
            np.maximum(scores[parent], scores[child], out=scores[parent])
        return scores

    def capped(self, scores: np.ndarray) -> np.ndarray:
        """The minimum over each term's ancestors."""
        scores = scores.copy()
        for child, parent in self.edges:
            np.minimum(scores[child], scores[parent], out=scores[child])
        return scores

    def midway(self, scores: np.ndarray) -> np.ndarray:
        """The mean of both, which makes the largest change as small as it can be."""
        return (self.raised(scores) + self.capped(scores)) / 2

    def isotonic(self, scores: np.ndarray) -> np.ndarray:
        """The consistent probabilities with the least squared change."""
        scores = np.array(scores, np.float32, order="C")
        _project(scores, np.array(self.edges[::-1], np.int64).reshape(-1, 2))
        return self.capped(scores.clip(0, 1))


@njit(cache=True, nogil=True, fastmath=True)
def _project(scores: np.ndarray, edges: np.ndarray) -> None:
    """Hildreth's method: along each edge an amount, never negative, moves from child to parent."""
    values = np.zeros((len(scores), _LANES), np.float32)
    moved = np.empty((len(edges), _LANES), np.float32)
    largest = np.empty(_LANES, np.float32)
    for start in range(0, scores.shape[1], _LANES):
        used = min(_LANES, scores.shape[1] - start)
        for term in range(len(scores)):
            for gene in range(_LANES):
                values[term, gene] = scores[term, start + gene] if gene < used else 0
        moved.fill(0)
        for _ in range(_MOST_SWEEPS):
            largest.fill(0)
            for edge in range(len(edges)):
                child, parent, so_far = values[edges[edge, 0]], values[edges[edge, 1]], moved[edge]
                for gene in range(_LANES):
                    excess = np.float32(_OVERSHOOT / 2) * (child[gene] - parent[gene])
                    change = max(excess, -so_far[gene])
                    so_far[gene] += change
                    child[gene] -= change
                    parent[gene] += change
                    largest[gene] = max(largest[gene], abs(change))
            unsettled = False
            for gene in range(_LANES):
                unsettled |= largest[gene] > _TOLERANCE
            if not unsettled:
                break
        for term in range(len(scores)):
            for gene in range(used):
                scores[term, start + gene] = values[term, gene]
