"""Kernel ridge regression on the annotated genes, as the weight that each has in a gene's vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from genefunc.learners.compiled.lanes import WIDTH, table
from genefunc.learners.compiled.lanes import kernel as compiled
from genefunc.learners.compiled.tiles import as_tile, sums, tiles
from genefunc.learners.stacked.cosines import Cosines
from genefunc.learners.stacked.kernels import ROWS_PER_BLOCK, invert, kernel, mirrored
from genefunc.learners.stacked.views import View
from genefunc.learners.threads import Each

MOST_UNSTEPPED = 2048
VOTE_ERROR = 0.06
"""What rounding a large inverse may add to a vote, as a share of a typical one."""
FINEST_STEP = 2.0**-24


@dataclass(frozen=True)
class Triangle:
    """A symmetric matrix in a quarter of its bytes: the rows below the diagonal have 16 bits.

    The diagonal makes up for each row's rounding. All genes are somewhat alike, so a vote is a
    small difference of large sums, in which those errors would otherwise add up.
    """

    below: np.ndarray
    diagonal: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray, step: float = FINEST_STEP) -> "Triangle":
        """Entries become multiples of `step`. The fewer their digits, the better they compress."""
        count = len(matrix)
        below, diagonal = np.empty(count * (count - 1) // 2, np.float16), matrix.diagonal().copy()
        for row in range(count):
            exact, rounded = matrix[row, :row], below[row * (row - 1) // 2 :][:row]
            rounded[:] = np.rint(exact / step) * step
            errors = exact - rounded.astype(np.float32)
            diagonal[:row] += errors
            diagonal[row] += errors.sum()
        return cls(below, diagonal)

    def whole(self) -> np.ndarray:
        matrix = np.diag(self.diagonal)
        for row in range(len(matrix)):
            matrix[row, :row] = self.below[row * (row - 1) // 2 :][:row]
        return mirrored(matrix)


def _similarities(
    cosines: Cosines, weights: np.ndarray, genes: np.ndarray, count: int
) -> np.ndarray:
    """The kernel between the first `count` fixed genes and `genes`."""
    similar = np.empty((count, len(genes)), np.float32)
    planes = table(len(cosines.views), count)
    for tile in tiles(len(genes)):
        for view, plane in enumerate(planes):
            cosines.fill(view, genes[tile], plane)
        similar[:, tile] = kernel(planes, weights)[:, : len(genes[tile])]
    return similar


def inverse_kernel(
    views: Sequence[View],
    reference: np.ndarray,
    weights: np.ndarray,
    each: Each = map,
) -> np.ndarray:
    """Of the reference genes, with the penalty. It depends on no label but through `weights`."""
    cosines, gram = Cosines(views, reference), np.zeros((len(reference),) * 2, np.float32)

    def fill(start: int) -> None:
        end = min(start + 4 * WIDTH, len(reference))
        gram[start:end, :end] = _similarities(cosines, weights, reference[start:end], end).T

    list(each(fill, range(0, len(reference), 4 * WIDTH)))
    return invert(gram, weights[-1, -1]) if len(gram) else gram


@compiled
def withdraw(weights: np.ndarray, places: np.ndarray, stand_ins: np.ndarray) -> None:
    """Take away each gene's vote on itself. `weights` is reference genes by scored genes.

    The labels at each of `places` get the weight of its stand-in, or none if it is its own.
    """
    for gene in range(len(places)):
        place, stand_in = places[gene], stand_ins[gene]
        weights[place, gene] = 0 if place == stand_in else weights[stand_in, gene]


@dataclass(frozen=True)
class Ridge:
    """A term's score is the sum of its genes' `votes`. `reference` is sorted."""

    views: Sequence[View]
    reference: np.ndarray
    weights: np.ndarray
    inverse: np.ndarray

    @cached_property
    def cosines(self) -> Cosines:
        return Cosines(self.views, self.reference)

    def similarities(self, genes: np.ndarray) -> np.ndarray:
        """The kernel, reference genes by `genes`."""
        return _similarities(self.cosines, self.weights, genes, len(self.reference))

    def votes(self, genes: np.ndarray, stand_ins: np.ndarray | None = None) -> np.ndarray:
        """Reference genes by `genes`, which are either all among those or all outside them.

        A reference gene gets exactly the votes that it would get were it not one. To that,
        `withdraw` adds the vote of its stand-in.
        """
        if genes[0] not in self.reference:
            return self.inverse @ self.similarities(genes)
        places = np.searchsorted(self.reference, genes)
        votes = (self.inverse[places] / -self.inverse[places, places, None]).T
        moved = places if stand_ins is None else np.searchsorted(self.reference, stand_ins)
        withdraw(votes, places, moved)
        return votes

    def summed(self, weights: sparse.csr_array) -> np.ndarray:
        """`weights @ inverse`, for a `compact` matrix. A row times a gene's kernel is its score."""
        duals = np.empty(weights.shape, np.float32)
        for tile in tiles(len(self.inverse)):
            rows = self.inverse[tile]
            duals[:, tile] = sums(weights, as_tile(rows.T))[:, : len(rows)]
        return duals

    def rounded(self) -> Triangle:
        """The inverse, in steps as coarse as `VOTE_ERROR` allows. A vote sums a row's errors,
        each times the gene's likeness to one voter less its mean likeness."""
        if len(self.reference) <= MOST_UNSTEPPED:
            return Triangle.of(self.inverse)
        genes = self.reference[:: len(self.reference) // (4 * WIDTH)]
        similar = self.similarities(genes)
        gain = np.linalg.norm(similar - similar.mean(axis=0), axis=0).mean()
        gain = max(gain, 1 / self.inverse.diagonal().mean())
        step = VOTE_ERROR * np.median(np.abs(self.votes(genes))) * np.sqrt(12) / gain
        return Triangle.of(self.inverse, 2.0 ** round(np.log2(max(step, FINEST_STEP))))

    def among(self, reference: np.ndarray) -> "Ridge":
        """The ridge on some of the reference genes, by the inverse's Schur complement."""
        is_kept = np.isin(self.reference, reference)
        kept, dropped = np.flatnonzero(is_kept), np.flatnonzero(~is_kept)
        if not len(dropped):
            return self
        rows = self.inverse[dropped]
        factor = linalg.cholesky(rows[:, dropped], lower=True, check_finite=False)
        solved = linalg.solve_triangular(factor, rows[:, kept], lower=True, check_finite=False).T
        inverse = np.empty((len(kept),) * 2, np.float32)
        for start in range(0, len(kept), ROWS_PER_BLOCK):
            end = start + ROWS_PER_BLOCK
            block = self.inverse[kept[start:end]].take(kept[:end], axis=1)
            inverse[start:end, :end] = block - solved[start:end] @ solved[:end].T
        return Ridge(self.views, reference, self.weights, mirrored(inverse))
