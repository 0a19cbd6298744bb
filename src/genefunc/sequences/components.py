"""The candidate pairs of some proteins of one organism, and the combiner's inputs for each.

Nothing here tells whether the reference holds the protein itself, which would only show that it
was studied.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import logit

from genefunc.sequences import neighbours
from genefunc.sequences.embedding.likeness import Likeness
from genefunc.sequences.embedding.space import Space
from genefunc.sequences.homologs import Hits, Homologs
from genefunc.sequences.implied import Implications, side_by_side
from genefunc.sequences.kinship import ReferenceView
from genefunc.sequences.pairs import at_least
from genefunc.sequences.priors import frequencies
from genefunc.sequences.search import HITS_PER_PROTEIN

LEAST_VOTE = 0.015
LEAST_FREQUENCY = 0.025


@dataclass(frozen=True)
class Batch:
    """Some proteins, with all that they have found in the reference.

    Attributes
    ----------
    hits
        Without the hidden ones, and without the proteins' own records.
    distances
        To the nearest of the reference's proteins in composition.
    copies
        Proteins by the reference's: marks their own records.
    likeness
        What a language model adds, if one is used.
    """

    view: ReferenceView
    hits: Hits
    distances: sparse.csr_array
    copies: sparse.csr_array
    likeness: Likeness | None = None

    @classmethod
    def of(
        cls,
        view: ReferenceView,
        hits: Hits,
        vectors: np.ndarray,
        known_vectors: np.ndarray,
        as_orphans: bool = False,
    ) -> "Batch":
        """In a trial the proteins are `view.withheld`. `as_orphans` hides their whole families."""
        size, own = len(known_vectors), view.withheld
        is_copy = hits.are_copies(view) | as_orphans
        if len(own):
            is_copy |= hits.subject == own[hits.query]
        copies = hits.where(is_copy).matrix(np.ones(is_copy.sum()), size)
        copies += sparse.csr_array((np.ones(len(own)), (np.arange(len(own)), own)), copies.shape)
        hits = hits.where(~is_copy & view.visible_taxa[view.reference.taxon_of[hits.subject]])
        distances = neighbours.nearest(view, vectors, known_vectors, copies)
        return cls(view, hits.where(hits.rank < HITS_PER_PROTEIN), distances, copies)

    def placed(self, space: Space, places: np.ndarray) -> "Batch":
        """With the proteins' places in a language model's space."""
        return replace(self, likeness=Likeness.of(space, places, self.view, self.copies))

    def take(self, rows: np.ndarray) -> "Batch":
        hits, likeness = self.hits.of_proteins(rows), self.likeness and self.likeness.take(rows)
        return Batch(self.view, hits, self.distances[rows], self.copies[rows], likeness)

    @cached_property
    def homologs(self) -> list[Homologs]:
        return [Homologs(self.view, self.hits, aspect) for aspect in self.view.reference.aspects]

    @cached_property
    def votes(self) -> sparse.csr_array:
        return side_by_side([homologs.vote for homologs in self.homologs])


@dataclass(frozen=True)
class Components:
    """The combiner's `inputs` by the `pairs` that are worth scoring, and a guess at their log-odds.

    A pair is worth scoring if homologs or a language model's neighbours vote for it, or the term
    is common among relatives.
    """

    pairs: sparse.csr_array
    inputs: np.ndarray
    guesses: np.ndarray

    @classmethod
    def of(cls, batch: Batch, number: int, implications: Implications) -> "Components":
        """For the aspect of that number."""
        homologs = batch.homologs[number]
        priors = frequencies(batch.view, homologs.aspect)
        common = sparse.csr_array(priors[None, 1:].max(axis=1) >= LEAST_FREQUENCY, dtype="f4")
        pairs = at_least(homologs.vote, LEAST_VOTE).sorted_indices()
        pairs += common[np.zeros(pairs.shape[0], int)]
        if batch.likeness:
            pairs += at_least(batch.likeness.vote(homologs.aspect), 2 * LEAST_VOTE).sorted_indices()

        by_pair, by_protein = homologs.components(pairs)
        by_protein = np.repeat(by_protein, np.diff(pairs.indptr), axis=1)
        alike = neighbours.votes(pairs, batch.distances, homologs.aspect)
        trust = -0.7 * np.expm1(-2 * by_protein[0])
        usual, more = (alike[0] + priors[3, pairs.indices]) / 2, alike[:0]
        if batch.likeness:
            prior = priors[3, pairs.indices]
            more, usual = batch.likeness.components(pairs, homologs, batch.copies, prior)
        guesses = logit((trust * by_pair[0] ** 2 + (1 - trust) * usual).clip(0.001, 0.95))
        inputs = [
            guesses,
            by_pair,
            by_protein,
            np.log(alike + 0.003),
            np.log(priors + 0.0003).take(pairs.indices, axis=1),
            implications(pairs, batch.votes),
            more,
        ]
        return cls(pairs, np.vstack(inputs, dtype=np.float32), guesses)
