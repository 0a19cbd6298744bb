"""What a language model's vectors say of each term: by neighbours, by homologs, and by the head."""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.sequences import neighbours
from genefunc.sequences.embedding.space import Space, for_search
from genefunc.sequences.homologs import Homologs
from genefunc.sequences.kinship import ReferenceView
from genefunc.sequences.pairs import rows_of, tally, valued
from genefunc.sequences.reference import Aspect

KRIGED = 48
SHARPNESS = 3.0
NOISE = 1.0
"""A label's variance beyond the covariance, which is exp(SHARPNESS * (cosine - 1))."""


@dataclass(frozen=True)
class Likeness:
    """Some proteins' `places` in a `space`, and their `distances` to the reference's nearest."""

    space: Space
    places: np.ndarray
    distances: sparse.csr_array

    @classmethod
    def of(
        cls, space: Space, places: np.ndarray, view: ReferenceView, copies: sparse.csr_array
    ) -> "Likeness":
        distances = neighbours.nearest(view, for_search(places), space.searched, copies)
        return cls(space, places, distances)

    def take(self, rows: np.ndarray) -> "Likeness":
        return replace(self, places=self.places[rows], distances=self.distances[rows])

    def vote(self, aspect: Aspect) -> sparse.csr_array:
        """Proteins by terms: each term's share of the neighbours, the nearest counting most."""
        voters, rank = neighbours.known_in(self.distances, aspect)
        weights, rows = 1 / (rank + 3), rows_of(voters)
        shares = weights / np.bincount(rows, weights)[rows]
        return valued(voters, shares.astype(np.float32)) @ aspect.held

    def components(
        self,
        pairs: sparse.csr_array,
        homologs: Homologs,
        copies: sparse.csr_array,
        priors: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Inputs by pairs, and a guess at each pair's chance. `priors` are by pairs too."""
        view, aspect, rows = homologs.view, homologs.aspect, rows_of(pairs)
        votes = neighbours.votes(pairs, self.distances, aspect)

        voters, rank = neighbours.known_in(self.distances, aspect)
        cosines = _cosines(self.places, self.space.places, voters.indptr, voters.indices)
        weights = _kriging_weights(self.space.places, voters.indptr, voters.indices, cosines)
        kriged, nearest = tally(pairs, voters, aspect.held, [weights], [cosines])[:2]
        count, of_voter = pairs.shape[0], rows_of(voters)
        explained = np.bincount(of_voter, weights, count)
        kriged += (1 - explained[rows]) * priors
        by_protein = [np.bincount(of_voter, cosines * (rank < n), count) / n for n in (1, 10)]

        hits = homologs.hits
        cosines = _cosines(self.places, self.space.places, hits.starts, hits.subject)
        shares = hits.shares(homologs.relative * np.exp(10 * cosines))
        alike, likest = tally(pairs, homologs.voters, aspect.held, [shares], [cosines])[:2]
        by_protein.append(hits.total(shares * cosines))

        head = self.space.head(view, aspect)
        seen = copies.sign().multiply(view.visible_taxa[view.reference.taxon_of]).tocsr()
        # Terms too rare for the head share a last column, of zeros.
        columns = np.full(len(aspect.terms), -1)
        columns[head.terms] = np.arange(len(head.terms))
        columns = columns[pairs.indices]
        chances = head(self.places, aspect, seen, self.space.places)
        chance = np.pad(chances, [(0, 0), (0, 1)])[rows, columns]
        gain = chance - np.append(head.frequencies, 0)[columns]

        inputs = [
            *np.log(np.clip([*votes, kriged, chance], 0, 1) + 0.003),
            np.copysign(np.sqrt(np.abs(gain)), gain),
            np.sqrt(alike),
            nearest,
            likest,
            *np.array(by_protein)[:, rows],
        ]
        return np.array(inputs, np.float32), np.clip([*votes, kriged], 0, 1).mean(axis=0)


@njit(cache=True, nogil=True, fastmath=True)
def _cosines(
    places: np.ndarray, known: np.ndarray, starts: np.ndarray, voters: np.ndarray
) -> np.ndarray:
    cosines = np.empty(len(voters), np.float32)
    for protein, place in enumerate(places):
        for vote in range(starts[protein], starts[protein + 1]):
            total, other = np.float32(0), known[voters[vote]]
            for axis in range(len(place)):
                total += place[axis] * other[axis]
            cosines[vote] = total
    return cosines


def _kriging_weights(
    known: np.ndarray, starts: np.ndarray, voters: np.ndarray, cosines: np.ndarray
) -> np.ndarray:
    """A Gaussian process on each protein's nearest voters, so that a family of them counts as few.

    The weights are (K + NOISE I)^-1 k, with K the covariances among voters, k with the protein.
    """
    weights = np.zeros(len(voters), np.float32)
    for start, end in zip(starts, np.minimum(starts[:-1] + KRIGED, starts[1:]), strict=False):
        near = known[voters[start:end]]
        covariances = np.exp(SHARPNESS * (near @ near.T - 1))
        np.fill_diagonal(covariances, 1 + NOISE)
        weights[start:end] = np.linalg.solve(
            covariances, np.exp(SHARPNESS * (cosines[start:end] - 1))
        )
    return weights
