"""One ridge's components for a gene's *variants*: the gene with some of its views taken away."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genefunc.learners.compiled.lanes import WIDTH
from genefunc.learners.compiled.tiles import as_tile, sums, tiles
from genefunc.learners.products import compact
from genefunc.learners.stacked.components import ASPECTS, RIDGE, Components
from genefunc.learners.stacked.ridge import withdraw
from genefunc.learners.stacked.ties import row_keys
from genefunc.learners.stacked.variants import (
    fill_cosines,
    fill_kernels,
    fill_scores,
    partial_profiles,
    strongest_voters,
)
from genefunc.learners.stacked.voters import FEWEST_GENES, TOTAL_SCALE, Voters

_OF_RIDGE = slice(RIDGE, ASPECTS)


class Gene(NamedTuple):
    """A gene's `row` in the views, its `terms` as rows of the voters, and the views `dropped` in
    each variant. Its components lie `at` a stretch that holds terms by variants."""

    row: int
    terms: np.ndarray
    dropped: np.ndarray
    at: slice


class Likeness(NamedTuple):
    """A gene's `kernels` with the reference in each variant, their `means`, and its `votes`."""

    kernels: np.ndarray
    means: np.ndarray
    votes: np.ndarray


class Rescorer:
    """`terms` are the rows of the voters that `fill_linear` will be asked for."""

    def __init__(self, voters: Voters, terms: np.ndarray) -> None:
        self.voters, self.ridge, self.terms = voters, voters.ridge, np.unique(terms)
        self.members = voters.members.indptr, voters.members.indices
        self.lengths = voters.profiles.max(axis=1).toarray()
        self.diagonal = self.ridge.inverse.diagonal().copy()
        views = self.ridge.views
        self._cosines = np.empty((WIDTH, len(views), len(self.ridge.reference)), np.float32)
        self._sparse = {
            n: _parts(compact(v.rows)) for n, v in enumerate(views) if sparse.issparse(v.rows)
        }
        self.places = np.full(self.ridge.views[0].rows.shape[0], -1)
        self.places[self.ridge.reference] = np.arange(len(self.ridge.reference))

    def likeness(self, genes: list[Gene], is_exact: bool) -> Iterator[Likeness]:
        """Outside the reference, exact votes cost more than all else. Unless `is_exact`, a voter's
        unusual likeness to the gene stands for its vote."""
        ridge, rows = self.ridge, np.array([gene.row for gene in genes])
        cosines = self._cosines[: len(rows)]
        for number, (view, fixed) in enumerate(zip(ridge.views, ridge.cosines.fixed, strict=True)):
            if isinstance(fixed, np.ndarray):
                np.matmul(view.rows[rows], fixed.T, out=cosines[:, number])
            else:
                fill_cosines(self._sparse[number], rows, _parts(fixed), number, cosines)
        has_votes = is_exact or self.places[rows[0]] >= 0
        votes = np.ascontiguousarray(ridge.votes(rows).T) if has_votes else None
        for lane, gene in enumerate(genes):
            kernels = np.empty((len(gene.dropped), len(ridge.reference)), np.float32)
            means = fill_kernels(cosines[lane], ridge.weights, gene.dropped, kernels)
            own = kernels[0] - means[0] if votes is None else votes[lane]
            yield Likeness(kernels, means, own)

    def strongest(
        self, gene: Gene, likeness: Likeness, sources: int, count: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each term: its genes that vote most, which of the first `sources` variants after the
        whole one loses most likeness to each, and their shares."""
        shares = np.zeros((len(gene.terms), count), np.float32)
        found, single = np.zeros((*shares.shape, 2), np.int32), slice(1, 1 + sources)
        kernels, means, votes = likeness
        strongest_voters(
            self.members, gene.terms, votes, kernels[single], means[single], shares, found
        )
        return self.ridge.reference[found[..., 0]], found[..., 1], shares

    def leaving_out(self, gene: Gene, kernels: np.ndarray) -> np.ndarray:
        """Give a reference gene the likeness to itself at which it casts no vote. The others then
        vote exactly as they would without it."""
        if (place := self.places[gene.row]) >= 0:
            kernels[:, place] = 0
            kernels[:, place] = kernels @ self.ridge.inverse[place] / -self.diagonal[place]
        return kernels

    def fill_linear(self, gene: Gene, kernels: np.ndarray, out: Components) -> None:
        """The components that are sums of votes over fixed genes: `ridge`, `root` and `total`."""
        duals, of_terms, first_root, of_roots = self._duals
        outputs = out.ridge[gene.at], out.root[gene.at], out.total[gene.at]
        fill_scores(duals, of_terms[gene.terms], first_root, of_roots[gene.terms], kernels, outputs)

    def fill_all(
        self, genes: list[Gene], kernels: np.ndarray, stand_ins: np.ndarray, out: Components
    ) -> None:
        """All components that come from the ridge. `kernels` has every variant of every gene."""
        owners = np.repeat(np.arange(len(genes)), [len(gene.dropped) for gene in genes])
        variants = np.arange(len(owners)) - np.searchsorted(owners, owners)
        rows, votes = np.array([gene.row for gene in genes])[owners], self.ridge.inverse @ kernels.T
        if self.places[rows[0]] >= 0:
            withdraw(votes, self.places[rows], self.places[stand_ins[rows]])
        terms = np.unique(np.concatenate([gene.terms for gene in genes]))
        scores = (sums(self.voters.members, as_tile(votes[:, tile])) for tile in tiles(len(rows)))
        found = self.voters.components(rows, stand_ins, lambda _: terms, scores, centroids=False)
        for tile, (_, _, components) in zip(tiles(len(rows)), found, strict=True):
            for lane, (owner, variant) in enumerate(zip(owners[tile], variants[tile], strict=True)):
                gene = genes[owner]
                own = components.values[_OF_RIDGE, np.searchsorted(terms, gene.terms), lane]
                out.values[_OF_RIDGE, gene.at][:, variant :: len(gene.dropped)] = own

    def hints(self, gene: Gene, components: Components) -> np.ndarray:
        """What the gene's own terms tell of `profile`: three rows for its stretch."""
        own = components.ridge[gene.at], components.prior[gene.at], components.sizes[gene.at]
        return partial_profiles(self.members, self.lengths, gene.terms, *own, self.places[gene.row])

    @cached_property
    def _duals(self) -> tuple[np.ndarray, np.ndarray, int, np.ndarray]:
        """Rows whose product with a kernel is a score: those of the terms, of their roots, and last
        that of `total`. Also each term's row, the first root's, and each term's root."""
        voters, terms = self.voters, self.terms
        members, mixtures = voters.members[terms], voters.roots[terms]
        (first, own), (first_roots, own_roots) = (
            np.unique(row_keys(rows), return_index=True, return_inverse=True)[1:]
            for rows in (members, mixtures)
        )
        informing = sparse.csr_array((voters.sizes >= FEWEST_GENES)[None] * TOTAL_SCALE)
        summed = sparse.vstack([mixtures[first_roots], informing]) @ voters.members
        of_terms, of_roots = np.zeros((2, len(voters.scored)), int)
        of_terms[terms], of_roots[terms] = own, own_roots
        weights = compact(sparse.vstack([members[first], summed], format="csr"))
        return self.ridge.summed(weights), of_terms, len(first), of_roots


def _parts(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr, matrix.indices, matrix.data
