"""Score pairs again with some of the gene's data taken away, and find the genes that voted.

The ridge's score for the pair, the centroids and the net are always computed anew. Three of the
net's inputs need the gene's scores for all terms, at the square of the reference for each variant.
As many genes as a budget allows get those exactly, and a regression on them serves the rest.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from genefunc.learners.stacked.components import Components
from genefunc.learners.stacked.imputation import Imputation
from genefunc.learners.stacked.model import Stacked
from genefunc.learners.stacked.rescoring import Gene, Rescorer
from genefunc.learners.stacked.voters import Voters

EXACT_MULTIPLICATIONS = 6e10
"""What the exact genes of one call may cost: about a second."""
FEWEST_EXACT = 64


@dataclass(frozen=True)
class Variants:
    """Ways to take data away. The first takes none, and the next `sources` take one source each.

    Attributes
    ----------
    views, tables
        Variants by the model's views, and by its tables: marks those that are taken away.
    neutral
        Tables by modelled terms: what a table says of a gene that it knows nothing about.
    """

    sources: int
    views: np.ndarray
    tables: np.ndarray
    neutral: np.ndarray


class Removal:
    """The results have a row for each pair of `terms`, which number the modelled ones, and `genes`.

    Attributes
    ----------
    log_odds
        In each variant: calibrated, but not yet made to obey the ontology.
    voters, via, shares
        The genes that vote most, the source that links each most, and their shares of the votes.
    is_exact
        Marks the pairs for which no input of the net was estimated.
    """

    def __init__(
        self, model: Stacked, variants: Variants, terms: np.ndarray, genes: np.ndarray, voters: int
    ) -> None:
        self.model, self.variants = model, variants
        self.terms, self.genes = terms, model.roles.originals[genes]
        self.log_odds = np.zeros((len(genes), len(variants.views)), np.float32)
        self.voters, self.via = np.zeros((2, len(genes), voters), np.int32)
        self.shares = np.zeros((len(genes), voters), np.float32)
        self.is_exact = np.zeros(len(genes), bool)
        self._by_gene = np.argsort(self.genes, kind="stable")
        counts = np.bincount(self.genes, minlength=len(model.roles.folds))
        self._starts = np.append(0, counts.cumsum())
        self._covered = np.column_stack([view.covered for view in model.learners.views])

    def run(self, priorities: np.ndarray) -> "Removal":
        """The genes whose pairs have the highest `priorities` are the exact ones."""
        learners, ridges = self.model.learners, self.model.roles.ridges[self.genes]
        for ridge in np.unique(ridges):
            own, voters = ridges == ridge, learners.voters(ridge)
            cost = len(self.variants.views) * len(voters.ridge.reference) ** 2
            budget = max(int(EXACT_MULTIPLICATIONS * own.mean() / cost), FEWEST_EXACT)
            exact, rest = _chosen(self.genes[own], priorities[own], budget)
            estimated = self.terms[own & np.isin(self.genes, rest)]
            work = partial(self._block, Rescorer(voters, voters.modelled[estimated]), Imputation())
            for genes, is_exact in (exact, True), (rest, False):
                list(learners.over_blocks(partial(work, is_exact), genes, with_duals=False))
            del voters, work  # The next ridge needs their memory.
        return self

    def _block(
        self,
        rescorer: Rescorer,
        imputation: Imputation,
        is_exact: bool,
        voters: Voters,
        block: np.ndarray,
    ) -> None:
        def rows_of(genes: np.ndarray) -> np.ndarray:
            return np.unique(voters.modelled[self.terms[np.hstack([*map(self._pairs, genes)])]])

        stand_ins = self.model.roles.stand_ins
        for tile, rows, whole in voters.components(block, stand_ins, rows_of, scores=()):
            own = [self._pairs(gene) for gene in tile]
            pairs, lanes = np.hstack(own), np.repeat(np.arange(len(tile)), [*map(len, own)])
            dropped = self.variants.views & self._covered[tile, None]
            # A variant that takes nothing away from a gene scores as the first does.
            is_new = dropped.any(axis=2)
            is_new[:, 0] = True
            pair, variant = np.nonzero(is_new[lanes])
            places = np.searchsorted(rows, voters.modelled[self.terms[pairs]])
            components = whole.at(places, lanes).at(pair)
            self._take_away(components, variant, self.terms[pairs[pair]])

            ends = np.cumsum(is_new.sum(axis=1) * np.bincount(lanes))
            genes = [
                Gene(gene, voters.modelled[self.terms[at]], lacks[new], slice(start, end))
                for gene, at, lacks, new, start, end in zip(
                    tile, own, dropped, is_new, [0, *ends], ends, strict=False
                )
            ]
            self._rescore(rescorer, genes, is_new, components, is_exact)
            hints = np.hstack([rescorer.hints(gene, components) for gene in genes])
            (imputation.learn if is_exact else imputation.fill)(components, hints)
            log_odds = self.model.log_odds(components, tile[lanes[pair]])
            self.log_odds[pairs], self.is_exact[pairs] = log_odds[variant == 0, None], is_exact
            self.log_odds[pairs[pair], variant] = log_odds

    def _rescore(
        self,
        rescorer: Rescorer,
        genes: list[Gene],
        is_new: np.ndarray,
        components: Components,
        is_exact: bool,
    ) -> None:
        """Fill in the ridge's components, and find the voters."""
        kept = []
        for gene, new, likeness in zip(
            genes, is_new, rescorer.likeness(genes, is_exact), strict=True
        ):
            sources, pairs = np.flatnonzero(new[1:][: self.variants.sources]), self._pairs(gene.row)
            if len(sources):
                found = rescorer.strongest(gene, likeness, len(sources), self.shares.shape[1])
                self.voters[pairs], self.via[pairs] = found[0], sources[found[1]]
                self.shares[pairs] = found[2]
            kernels = rescorer.leaving_out(gene, likeness.kernels)
            if is_exact:
                kept.append(kernels)
            else:
                rescorer.fill_linear(gene, kernels, components)
        if is_exact:
            rescorer.fill_all(genes, np.vstack(kept), self.model.roles.stand_ins, components)

    def _take_away(self, components: Components, variant: np.ndarray, terms: np.ndarray) -> None:
        is_kept = ~self.variants.views.T[:, variant]
        components.centroids[:] *= is_kept
        components.company[:] *= is_kept
        for table, neutral in enumerate(self.variants.neutral):
            is_gone = self.variants.tables[variant, table]
            components.tables[table, is_gone] = neutral[terms[is_gone]]

    def _pairs(self, gene: int) -> np.ndarray:
        return self._by_gene[self._starts[gene] : self._starts[gene + 1]]


def _chosen(genes: np.ndarray, priorities: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The exact genes and the rest. A quarter of them are spread out, to teach the regression."""
    falling = genes[np.argsort(-priorities, kind="stable")]
    falling = falling[np.sort(np.unique(falling, return_index=True)[1])]
    best, others = np.split(falling, [count - count // 4])
    exact = np.append(best, others[:: max(-(-len(others) // (count // 4)), 1)])
    return exact, np.setdiff1d(falling, exact)
