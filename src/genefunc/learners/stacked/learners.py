"""The ridges of a study with their labels: all that comes before the neural net."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genefunc.learners.stacked.copies import merged
from genefunc.learners.stacked.kernels import learn_weights
from genefunc.learners.stacked.ridge import Ridge, Triangle, inverse_kernel
from genefunc.learners.stacked.roles import HALVES, Roles
from genefunc.learners.stacked.sizes import GENES_PER_BLOCK
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.stacked.views import View
from genefunc.learners.stacked.voters import Voters
from genefunc.learners.threads import Each
from genefunc.model.labels import Labels


def weigh_halves(
    views: Sequence[View], labels: Labels, roles: Roles, each: Each = map
) -> list[np.ndarray]:
    """Even the kernel weights that score a gene come from genes of other folds."""
    known, voters = Terms(merged(labels, roles.originals)).labels, roles.shuffled_voters()
    halves = [voters[roles.folds[voters] % HALVES != half] for half in range(HALVES)]
    return list(each(lambda genes: learn_weights(views, genes, known[genes]), halves))


def fit_ridge(
    views: Sequence[View], roles: Roles, weights: Sequence[np.ndarray], ridge: int, each: Each = map
) -> Triangle:
    """The inverse kernel of the ridge with that number."""
    given = views, roles.reference(ridge), weights[ridge % HALVES]
    return Ridge(*given, inverse_kernel(*given, each)).rounded()


@dataclass
class Learners:
    """Gives genes their components. It holds one ridge at a time, since each may take gigabytes.

    Attributes
    ----------
    modelled
        The IDs of the terms to score.
    tables
        Further components by name: other methods' scores, modelled terms by genes. They should be
        on the scale of log-odds, and none may have seen the gene's own label.
    inverses
        Gives what `fit_ridge` found, by the ridge's number.
    fitted
        The roles under which it did, if they are not `roles`.
    """

    views: Sequence[View]
    labels: Labels
    modelled: pd.Index
    tables: Mapping[str, np.ndarray]
    roles: Roles
    weights: Sequence[np.ndarray]
    inverses: Callable[[int], Triangle]
    fitted: Roles | None = None
    _held: dict[int, Voters] = field(default_factory=dict, init=False)

    @cached_property
    def terms(self) -> Terms:
        """With the annotations of copies pooled."""
        return Terms(merged(self.labels, self.roles.originals))

    @cached_property
    def columns(self) -> np.ndarray:
        """The modelled terms among `terms`."""
        return self.labels.ontology.ids.get_indexer(self.modelled)

    @cached_property
    def kinds(self) -> np.ndarray:
        """Numbers the genes alike that share a fold, voting or not, and having `taught` or not."""
        return 4 * self.roles.folds + 2 * self.taught + self.roles.votes

    @property
    def taught(self) -> np.ndarray:
        """Marks the genes whose labels the fit has used."""
        return (self.fitted or self.roles).votes

    def under(self, labels: Labels) -> "Learners":
        """With only some of the annotations. Genes that are left with none do not vote."""
        labels = Labels(self.labels.genes, self.labels.ontology, labels.annotations)
        roles = self.roles.among(labels.annotated)
        return replace(self, labels=labels, roles=roles, fitted=self.fitted or self.roles)

    def voters(self, ridge: int) -> Voters:
        if ridge not in self._held:
            self._held.clear()
            tables = [self.tables[name] for name in sorted(self.tables)]
            self._held[ridge] = Voters(self._ridge(ridge), self.terms, self.columns, tables)
        return self._held[ridge]

    def _ridge(self, ridge: int) -> Ridge:
        views, weights = self.views, self.weights[ridge % HALVES]
        reference, whole = self.roles.reference(ridge), (self.fitted or self.roles).reference(ridge)
        # To take out over a third of the genes costs more than to start again.
        if 3 * len(reference) < 2 * len(whole):
            return Ridge(views, reference, weights, inverse_kernel(views, reference, weights))
        return Ridge(views, whole, weights, self.inverses(ridge).whole()).among(reference)

    def over_blocks(
        self,
        work: Callable[[Voters, np.ndarray], Any],
        genes: np.ndarray,
        each: Each = map,
        with_duals: bool = True,
    ) -> Iterator[Any]:
        """Call `work` on sorted blocks of genes that share a ridge and one of the `kinds`."""
        roles, genes, step = self.roles, np.unique(genes), GENES_PER_BLOCK
        for ridge in sorted(
            set(roles.ridges[genes].tolist()), key=lambda n: (n not in self._held, n)
        ):
            chosen = genes[roles.ridges[genes] == ridge]
            kinds = self.kinds[chosen]
            groups = [chosen[kinds == kind] for kind in np.unique(kinds)]
            blocks = [g[at : at + step] for g in groups for at in range(0, len(g), step)]
            self.voters(ridge).prepare(for_new_genes=with_duals and not roles.votes[chosen].all())
            yield from each(lambda block, ridge=ridge: work(self.voters(ridge), block), blocks)
