"""Fit the stacked model, and score genes with it as if they had no annotation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.learners.compiled.lanes import table
from genefunc.learners.compiled.tiles import highest_of, lowest_of
from genefunc.learners.products import compact
from genefunc.learners.stacked.components import Components, channel_count, company_inputs
from genefunc.learners.stacked.learners import Learners, fit_ridge, weigh_halves
from genefunc.learners.stacked.meta_learner import MetaLearner, fit_meta_learner
from genefunc.learners.stacked.roles import Roles
from genefunc.learners.stacked.sampling import draw_examples
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.stacked.views import View
from genefunc.learners.stacked.voters import Voters
from genefunc.learners.threads import Each
from genefunc.model.labels import Labels

FEWEST_DISTINCT_GENES = 80
"""A combiner learns fewer by heart, and is then less accurate than the guess that it corrects."""


@dataclass(frozen=True)
class Scores:
    """Calibrated log-odds that obey the ontology, modelled terms by `genes`."""

    genes: np.ndarray
    log_odds: np.ndarray


def fit_stacked(
    views: Sequence[View],
    labels: Labels,
    modelled: pd.Index,
    tables: Mapping[str, np.ndarray] | None = None,
    seed: int = 0,
    each: Each = map,
) -> "Stacked":
    """All steps of the fit, in memory. `Learners` describes the arguments."""
    roles = Roles.of(views, labels, seed)
    weights = weigh_halves(views, labels, roles, each)
    ridges = range(roles.ridge_count)
    inverses = list(each(lambda ridge: fit_ridge(views, roles, weights, ridge), ridges))
    learners = Learners(views, labels, modelled, tables or {}, roles, weights, inverses.__getitem__)
    return Stacked(learners, fit_combiners(learners, each))


def fit_combiners(learners: Learners, each: Each = map) -> MetaLearner:
    distinct, company = int(learners.roles.groups.max()) + 1, company_inputs(len(learners.views))
    # Other methods' scores have no way in but through the combiners.
    corrects = distinct >= FEWEST_DISTINCT_GENES or bool(learners.tables)
    examples = draw_examples(learners, each)
    return fit_meta_learner(examples, company, distinct, learners.roles.seed, each, corrects)


@dataclass(frozen=True)
class Stacked:
    """Leave-one-out components under combiners that all terms share."""

    learners: Learners
    meta: MetaLearner

    @property
    def terms(self) -> Terms:
        return self.learners.terms

    @property
    def modelled(self) -> np.ndarray:
        """The columns of `terms` that are scored."""
        return self.learners.columns

    @property
    def roles(self) -> Roles:
        return self.learners.roles

    def under(self, labels: Labels) -> "Stacked":
        """The model that knows only some of its annotations, such as those before a date.

        Its votes are exactly those of a ridge on these. It keeps the kernel weights, the combiners
        and the tables, none of which has seen the labels of the gene that it scores.
        """
        return replace(self, learners=self.learners.under(labels))

    def predict(self, genes: np.ndarray, each: Each = map) -> Iterator[Scores]:
        """Score rows of the views, in blocks and in no order. A copy gets its original's scores."""
        originals = self.roles.originals[genes]
        for block in self.learners.over_blocks(self._score, originals, each):
            wanted = np.isin(originals, block.genes)
            if np.array_equal(genes[wanted], block.genes):
                yield block
            else:
                columns = np.searchsorted(block.genes, originals[wanted])
                yield Scores(genes[wanted], block.log_odds[:, columns])

    def table(self, genes: np.ndarray, each: Each = map) -> np.ndarray:
        """The log-odds of distinct genes, modelled terms by `genes`."""
        log_odds, order = np.empty((len(self.modelled), len(genes)), np.float32), np.argsort(genes)
        for block in self.predict(genes, each):
            log_odds[:, order[np.searchsorted(genes, block.genes, sorter=order)]] = block.log_odds
        return log_odds

    def components(self, terms: np.ndarray, genes: np.ndarray) -> Components:
        """Of pairs, in which `terms` number the modelled terms."""
        learners, genes = self.learners, self.roles.originals[genes]
        channels = channel_count(len(learners.views), len(learners.tables))
        values = np.empty((channels, len(genes)), np.float32)
        company = np.empty((2, len(learners.views), len(genes)), np.float32)

        def fill(voters: Voters, block: np.ndarray) -> None:
            in_block = np.flatnonzero(np.isin(genes, block))

            def pairs_of(some: np.ndarray) -> np.ndarray:
                return in_block[np.isin(genes[in_block], some)]

            def rows_of(some: np.ndarray) -> np.ndarray:
                return np.unique(voters.modelled[terms[pairs_of(some)]])

            for some, rows, found in voters.components(block, self.roles.stand_ins, rows_of):
                pairs = pairs_of(some)
                places = np.searchsorted(rows, voters.modelled[terms[pairs]])
                picked = found.at(places, np.searchsorted(some, genes[pairs]))
                values[:, pairs], company[..., pairs] = picked.values, picked.company

        list(learners.over_blocks(fill, genes))
        return Components(values, company)

    def log_odds(self, components: Components, genes: np.ndarray) -> np.ndarray:
        """What the net makes of pairs, calibrated but not yet made to obey the ontology."""
        genes = self.roles.originals[genes]
        kinds, log_odds = self.learners.kinds[genes], np.empty(len(genes), np.float32)
        for kind in np.unique(kinds):
            own = np.flatnonzero(kinds == kind)
            log_odds[own] = self._combined(components.at(own), genes[own[0]])
        return self.meta.calibration(log_odds)

    def _combined(self, components: Components, gene: int) -> np.ndarray:
        """For genes of this one's kind."""
        combiners = self.meta.of(self.roles.folds[gene], self.learners.taught[gene])
        return reduce(np.add, map(components.log_odds, combiners)) / len(combiners)

    @cached_property
    def _relatives(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        above = compact(self.terms.ancestors[self.modelled][:, self.modelled])
        return above, compact(above.T.tocsr())

    def _score(self, voters: Voters, block: np.ndarray) -> Scores:
        above, below = self._relatives
        rows, (capped, lifted) = np.arange(len(self.modelled)), table(2, len(self.modelled))
        parts = []
        for genes, _, found in voters.components(
            block, self.roles.stand_ins, lambda _: voters.modelled
        ):
            log_odds = self._combined(found, block[0])
            # Capping by ancestors and lifting by descendants obey the ontology, as does their mean.
            lowest_of(above, log_odds, rows, np.inf, capped)
            highest_of(below, log_odds, rows, -np.inf, lifted)
            parts.append(self.meta.calibration((capped + lifted) / 2)[:, : len(genes)])
        return Scores(block, np.hstack(parts))
