"""The gold standard: pairs that share a pathway, and pairs that are taken not to."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from genefunc.errors import GenefuncError
from genefunc.study.network import Negatives

MIN_PATHWAYS = 5
MAX_PATHWAYS = 10_000
MIN_PAIRS = 100
MAX_GENES = 40_000
UNCONNECTED = 255
_DISTANCES = np.arange(UNCONNECTED + 1)
_CHUNK = 1 << 22


class GoldStandardError(GenefuncError):
    """The pathways cannot give the pairs that training needs."""


class PathwayGraph:
    """Genes, linked where they share a pathway. Pairs are two gene numbers a row, lesser first.

    Parameters
    ----------
    members
        Genes by pathways. A gene need not have one.
    """

    def __init__(self, members: sparse.sparray) -> None:
        members = sparse.csr_array(members != 0)
        self.members = members[:, members.sum(axis=0) > 1]
        self.genes = np.flatnonzero(np.diff(self.members.indptr))
        if self.members.shape[1] > MAX_PATHWAYS or len(self.genes) > MAX_GENES:
            raise GoldStandardError(
                f"the limits are {MAX_PATHWAYS:,} pathways and {MAX_GENES:,} genes in them"
            )
        self._row_starts = np.concatenate([[0], np.cumsum(np.arange(len(self.genes)))])

    @cached_property
    def _triangle(self) -> np.ndarray:
        """Each gene's distances from those before it: one more than between their pathways."""
        own = self.members[self.genes]
        steps = shortest_path(own.T @ own, unweighted=True) + 1
        steps = np.where(np.isinf(steps), UNCONNECTED, steps.clip(max=UNCONNECTED - 1))
        steps = steps.astype(np.uint8)
        pathways = np.split(own.indices, own.indptr[1:-1])
        nearest = np.column_stack([steps[among].min(axis=0) for among in pathways])
        return np.concatenate([nearest[among, :n].min(axis=0) for n, among in enumerate(pathways)])

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of pairs at each distance. Positives are at 1."""
        return np.sum([np.bincount(one, minlength=len(_DISTANCES)) for _, one in self._chunks()], 0)

    @property
    def prior(self) -> float:
        """The share of positives among the pairs of genes that are in a pathway."""
        return float(self.counts[1] / self.counts.sum())

    def distances(self, pairs: np.ndarray) -> np.ndarray:
        """Zero for a pair with a gene in no pathway."""
        known = np.isin(pairs, self.genes).all(axis=1)
        earlier, later = np.searchsorted(self.genes, np.sort(pairs[known])).T
        found = np.zeros(len(pairs), np.uint8)
        found[known] = self._triangle[self._row_starts[later] + earlier]
        return found

    def at(self, distances: ArrayLike, most: int, rng: np.random.Generator) -> np.ndarray:
        """A uniform sample, in random order, of the pairs at these distances."""
        wanted = np.isin(_DISTANCES, distances)
        total = self.counts[wanted].sum()
        ranks, found = np.sort(rng.choice(total, min(most, total), replace=False)), []
        for offset, chunk in self._chunks():
            places = np.flatnonzero(wanted[chunk])
            here, ranks = np.split(ranks, [np.searchsorted(ranks, len(places))])
            found.append(offset + places[here])
            ranks = ranks - len(places)
        places = rng.permutation(np.concatenate(found))
        later = np.searchsorted(self._row_starts, places, side="right") - 1
        return self.genes[np.column_stack([places - self._row_starts[later], later])]

    def positives(self, most: int, rng: np.random.Generator) -> np.ndarray:
        return self.at(1, most, rng)

    def positives_by_membership(self, most: int, rng: np.random.Generator) -> np.ndarray:
        """With replacement, so that a pathway's say grows with its size, and not its square."""
        lists = self.members.tocsc()
        first = rng.integers(lists.nnz, size=min(most, self.counts[1]))
        pathways = np.searchsorted(lists.indptr, first, side="right") - 1
        starts, sizes = lists.indptr[pathways], np.diff(lists.indptr)[pathways]
        second = starts + (first - starts + rng.integers(1, sizes)) % sizes
        return np.sort(lists.indices[np.column_stack([first, second])])

    def negatives(
        self,
        policy: Negatives,
        most: int,
        rng: np.random.Generator,
        compartments: sparse.csr_array | None = None,
    ) -> np.ndarray:
        """A sample of as many pairs as there are positives, or `most`, or all that there are."""
        most = min(most, self.counts[1])
        if policy == "distant":
            return self._distant(most, rng)
        if policy == "random":
            return self.unshared_among(np.arange(self.members.shape[0]), most, rng)
        if policy == "mixed":
            matched = self.unshared_among(self.members.nonzero()[0], most // 2, rng)
            plain = self.negatives("unshared", most - len(matched), rng)
            return rng.permutation(np.concatenate([matched, plain]))
        if policy == "unshared":
            return self.at(_DISTANCES[2:], most, rng)
        assert compartments is not None
        pairs = self.at(_DISTANCES[2:], 20 * most, rng)
        first, second = compartments[pairs[:, 0]], compartments[pairs[:, 1]]
        placed = (first.sum(axis=1) > 0) & (second.sum(axis=1) > 0)
        return pairs[placed & ((first * second).sum(axis=1) == 0)][:most]

    def unshared_among(self, genes: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
        """Random pairs that share no pathway. A gene is drawn as often as it is listed."""
        pairs = np.sort(rng.choice(genes, (4 * most, 2)))
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        return pairs[self.distances(pairs) != 1][:most]

    def check(self, policy: Negatives, compartments: sparse.csr_array | None = None) -> None:
        """Raise `GoldStandardError` unless there are enough pairs of both kinds."""
        if (pathways := self.members.shape[1]) < MIN_PATHWAYS:
            raise GoldStandardError(
                f"too few pathways: {pathways} with two or more of the study's genes, "
                f"where {MIN_PATHWAYS} are needed"
            )
        if self.counts[1] < MIN_PAIRS:
            raise GoldStandardError(
                f"too few pairs share a pathway: {self.counts[1]}, where {MIN_PAIRS} are needed"
            )
        found = len(self.negatives(policy, 10 * MIN_PAIRS, np.random.default_rng(0), compartments))
        if found < MIN_PAIRS:
            lack = {
                "distant": "the pathway graph has too few distant pairs, which are linked through "
                "other genes but share no pathway",
                "compartments": "too few pairs are known to lie in different compartments",
            }.get(policy, "too few pairs share no pathway")
            other = policy != "unshared" and self.counts[2:].sum() >= MIN_PAIRS
            remedy = "Try `negatives: unshared`" if other else "Leave out the largest pathways"
            raise GoldStandardError(f"{lack}: {found}, where {MIN_PAIRS} are needed. {remedy}")

    def _distant(self, most: int, rng: np.random.Generator) -> np.ndarray:
        """From the farthest connected pairs, as many as the positives. Lots break the tie."""
        counts = np.where((_DISTANCES > 1) & (_DISTANCES < UNCONNECTED), self.counts, 0)
        farther = counts.sum() - np.cumsum(counts)
        kept = np.clip(self.counts[1] - farther, 0, counts)
        drawn = rng.multivariate_hypergeometric(kept, min(most, kept.sum()))
        samples = [self.at(distance, drawn[distance], rng) for distance in np.flatnonzero(drawn)]
        return rng.permutation(np.concatenate([np.zeros((0, 2), int), *samples]))

    def _chunks(self) -> Iterator[tuple[int, np.ndarray]]:
        for offset in range(0, len(self._triangle), _CHUNK):
            yield offset, self._triangle[offset : offset + _CHUNK]
