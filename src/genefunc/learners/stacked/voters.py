"""The component scores of a gene, computed as if it had no annotation.

Each is a vote of reference genes, Σ weight · label. A gene's own label is left out by giving it no
weight, and by taking it out of every count; or else it is moved to a stand-in.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np
from scipy import sparse

from genefunc.learners.compiled.lanes import (
    WIDTH,
    kernel,
    larger,
    load,
    multiply_add,
    spread,
    sqrt,
    store,
    table,
)
from genefunc.learners.compiled.tiles import as_tile, highest_of, lowest_of, padded, sums, tiles
from genefunc.learners.products import compact, unit_rows
from genefunc.learners.stacked.components import Components, channel_count
from genefunc.learners.stacked.ridge import Ridge, withdraw
from genefunc.learners.stacked.sizes import MOST_DUALS_PER_GENE
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.stacked.ties import row_keys

FEWEST_GENES, FEWEST_TO_TEACH = 3, 2
"""A term with fewer informs no other term; and gives the net no examples."""
TOTAL_SCALE = 0.01


class Voters:
    """A ridge's reference genes with their labels. `tables` are modelled terms by genes.

    Attributes
    ----------
    scored
        The terms that are modelled, inform or teach, as columns of `terms`. Rows number these.
    modelled
        The rows of the modelled terms.
    """

    def __init__(
        self, ridge: Ridge, terms: Terms, modelled: np.ndarray, tables: Sequence[np.ndarray] = ()
    ) -> None:
        self.ridge, self.tables, self.count = ridge, tables, int(terms.annotated.sum())
        teaching, above = terms.sizes >= FEWEST_TO_TEACH, terms.ancestors[modelled].indices
        self.scored = scored = np.union1d(np.flatnonzero(teaching), above)
        self.only_teaches = (terms.sizes[scored] < FEWEST_GENES) & ~np.isin(scored, above)
        self.modelled = np.searchsorted(scored, modelled)
        self.in_tables = np.full(len(scored), -1)
        self.in_tables[self.modelled] = np.arange(len(modelled))
        labels = terms.labels[ridge.reference]
        self.labels, self.profiles = labels[:, scored], compact(unit_rows(labels)[:, scored])
        self.members = compact(self.labels.T.tocsr())
        self.parents, self.children, self.roots = (
            compact(related[scored][:, scored])
            for related in (terms.parents, terms.children, terms.roots)
        )
        self.sizes, self.is_root = terms.sizes[scored].astype(np.float32), terms.is_root[scored]
        self.aspects = np.array([aspect[scored] for aspect in terms.aspects])
        self.covered = np.array([view.covered[ridge.reference] for view in ridge.views], np.float32)

    @cached_property
    def duals(self) -> tuple[np.ndarray, np.ndarray] | None:
        """If there are fewer distinct terms than genes: their summed rows of the inverse, and
        which of these each term has. A new gene then costs less than its votes would."""
        # Only genes of the reference give examples, so the terms that only teach can stay empty.
        members = compact(sparse.csr_array(self.members * ~self.only_teaches[:, None]))
        _, first, own = np.unique(row_keys(members), return_index=True, return_inverse=True)
        if len(first) > MOST_DUALS_PER_GENE * len(self.ridge.reference):
            return None
        return self.ridge.summed(compact(members[first])), own

    def prepare(self, for_new_genes: bool) -> None:
        """Make what is cached, before threads would each make their own."""
        _ = self.ridge.cosines, for_new_genes and self.duals

    def components(
        self,
        genes: np.ndarray,
        stand_ins: np.ndarray | None,
        rows: Callable[[np.ndarray], np.ndarray],
        scores: Iterable[np.ndarray] | None = None,
        centroids: bool = True,
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Components]]:
        """Yields a few genes at a time, the `rows` that are asked of them, and their components,
        which the next ones overwrite. `genes` are all in the reference or all outside it.

        With `stand_ins`, which has one for each gene of the study, a reference gene's labels stay
        in the counts, and vote as if they were those of its stand-in. A term then has as many
        voters for its positives as for other genes.

        `scores` are tiles that replace the ridge's own. If there are none, the components that come
        from them are not filled in, and likewise the `centroids`.
        """
        ridge, block = self.ridge, padded(genes)
        inside, views = genes[0] in ridge.reference, len(ridge.views)
        channels = channel_count(views, len(self.tables))
        memory = table(channels * len(self.scored))
        scores = self._ridge(block, stand_ins) if scores is None else scores
        for tile, own_scores in zip_longest(tiles(len(block)), scores):
            own, wanted = block[tile], rows(genes[tile])
            values = memory[: channels * len(wanted)].reshape(channels, len(wanted), WIDTH)
            out = Components(values, table(2, views, 1))
            places = moved = np.searchsorted(ridge.reference, own if inside else own[:0])
            others, sizes = self.count, self.sizes[:, None]
            if inside and stand_ins is not None:
                moved = np.searchsorted(ridge.reference, stand_ins[own])
            elif inside:
                others, sizes = others - 1, sizes - self.labels[places].T.toarray(order="C")
            self._fill_terms(out, wanted, sizes, others)
            if own_scores is not None:
                self._fill_votes(out, wanted, own_scores, sizes, others, (places, moved))
            if centroids:
                self._fill_centroids(out, wanted, own, (places, moved))
            self._fill_tables(out, wanted, own)
            yield genes[tile], wanted, out

    def _ridge(self, block: np.ndarray, stand_ins: np.ndarray | None) -> Iterator[np.ndarray]:
        """The scores of each tile."""
        ridge, parts = self.ridge, tiles(len(block))
        if block[0] in ridge.reference:
            moved = block if stand_ins is None else stand_ins[block]
            return (sums(self.members, as_tile(ridge.votes(block[t], moved[t]))) for t in parts)
        if self.duals is None:
            votes = ridge.votes(block)
            return (sums(self.members, as_tile(votes[:, tile])) for tile in parts)
        duals, own = self.duals
        scores = duals @ ridge.similarities(block)
        return (as_tile(scores[own, tile]) for tile in parts)

    def _fill_terms(
        self, out: Components, rows: np.ndarray, sizes: np.ndarray, others: int
    ) -> None:
        out.sizes[:], out.prior[:] = sizes[rows], (sizes[rows] + 0.5) / (others + 1)
        spread_sizes = as_tile(np.broadcast_to(sizes, (len(sizes), WIDTH)))
        lowest_of(self.parents, spread_sizes, rows, others, out.parent_sizes)
        out.aspects[: len(self.aspects)] = self.aspects[:, rows, None]

    def _fill_votes(
        self,
        out: Components,
        rows: np.ndarray,
        scores: np.ndarray,
        sizes: np.ndarray,
        others: int,
        moves: tuple[np.ndarray, np.ndarray],
    ) -> None:
        scores.take(rows, axis=0, out=out.ridge, mode="clip")
        lowest_of(self.parents, scores, rows, 1, out.parent)
        sums(self.roots, scores, rows, out.root)
        # Judged without the gene, since whether a term informs must not give its label away.
        scores *= sizes >= FEWEST_GENES
        highest_of(self.children, scores, rows, 0, out.child)
        out.total[:] = scores.sum(axis=0) * TOTAL_SCALE
        # A second round: genes vote as far as their annotations match the predicted ones. So a
        # term with three genes borrows from the large terms that those genes also have.
        scores -= sizes / max(others, 1)
        np.maximum(scores, 0, out=scores)
        scores *= ~self.is_root[:, None] / np.sqrt(np.maximum(sizes, 1))
        votes = sums(self.profiles, scores)
        withdraw(np.square(votes, out=votes), *moves)
        sums(self.members, votes, rows, out.profile)
        out.profile[:] *= 1 / (votes.sum(axis=0) + 1e-9)

    def _fill_centroids(
        self,
        out: Components,
        rows: np.ndarray,
        genes: np.ndarray,
        moves: tuple[np.ndarray, np.ndarray],
    ) -> None:
        plane, counts, (means, highest) = table(len(self.ridge.reference)), table(1), out.company
        for view, covered in enumerate(self.covered):
            self.ridge.cosines.fill(view, genes, plane)
            counts[:] = covered.sum()
            _standardise(plane, covered, counts, *moves, means[view], highest[view])
            sums(self.members, plane, rows, out.centroids[view])
        means[:] = np.log1p(1000 * np.abs(means))

    def _fill_tables(self, out: Components, rows: np.ndarray, genes: np.ndarray) -> None:
        # The combiners also learn from terms that no table scores. The last input tells them which.
        if self.tables:
            is_scored = self.in_tables[rows, None] >= 0
            out.tables[-1] = is_scored
            for channel, scores in zip(out.tables, self.tables, strict=False):
                channel[:] = scores[self.in_tables[rows, None], genes] * is_scored


@kernel
def _standardise(
    cosines: np.ndarray,
    covered: np.ndarray,
    counts: np.ndarray,
    places: np.ndarray,
    moved: np.ndarray,
    means: np.ndarray,
    highest: np.ndarray,
) -> None:
    """z-scores of each column among its voters, and zero for genes without data.

    `counts` starts as their number before `withdraw`. Also finds each column's mean and maximum.
    """
    withdraw(cosines, places, moved)
    for lane in range(len(places)):
        counts[0, lane] += covered[moved[lane]] * (moved[lane] != places[lane])
        counts[0, lane] -= covered[places[lane]]
    count, total, squares, best = larger(load(counts, 0), 1), spread(0), spread(0), spread(0)
    for row in range(len(cosines)):
        values = load(cosines, row)
        total, squares = total + values, multiply_add(values, values, squares)
        best = larger(best, values)
    mean = total / count
    store(means, 0, mean)
    store(highest, 0, best)
    scale = 1 / sqrt(larger(squares / count - mean * mean, 0) + 1e-6)
    for row in range(len(cosines)):
        store(cosines, row, (load(cosines, row) - mean) * scale * covered[row])
    withdraw(cosines, places, moved)
