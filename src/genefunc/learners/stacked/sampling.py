"""Which gene-term pairs the combiners learn from."""

import numpy as np

from genefunc.learners.stacked.combiner import Examples
from genefunc.learners.stacked.learners import Learners
from genefunc.learners.stacked.sizes import MOST_EXAMPLE_GENES
from genefunc.learners.stacked.voters import FEWEST_TO_TEACH, Voters
from genefunc.learners.threads import Each

MOST_POSITIVES = 100_000
NEGATIVES = 1.3


def draw_examples(learners: Learners, each: Each = map) -> Examples:
    """From annotated genes, each with the components that it would have were it unannotated."""
    roles = learners.roles
    voters = roles.shuffled_voters()
    # A region's ridges are slow to load, so only the two outermost give examples.
    teaching = voters[np.isin(roles.regions[voters], [0, roles.regions.max()])][:MOST_EXAMPLE_GENES]
    drawn = learners.over_blocks(Sampler(learners, teaching).draw, teaching, each)
    return Examples.joined([part for _, parts in sorted(drawn) for part in parts])


class Sampler:
    """Takes the positives, and negatives the more often the more they resemble positives.

    If the given genes have too many positives, large terms are thinned out.
    """

    def __init__(self, learners: Learners, genes: np.ndarray) -> None:
        self.terms, self.roles = terms, _ = learners.terms, learners.roles
        modelled = terms.sizes[learners.columns]
        self.smallest, self.largest = modelled.min(), modelled.max()
        positives = terms.labels[genes].sum(axis=0)
        self.density = float(positives.mean()) / len(genes)
        self.full_size = float(terms.sizes.max())
        while (positives / self._thinning(terms.sizes)).sum() > MOST_POSITIVES:
            self.full_size *= 0.9

    def _thinning(self, sizes: np.ndarray) -> np.ndarray:
        return np.maximum(sizes / self.full_size, 1)

    def draw(self, voters: Voters, block: np.ndarray) -> tuple[int, list[Examples]]:
        """The block's first gene, by which blocks can be sorted, and its examples."""
        random, parts = np.random.default_rng([self.roles.seed, block[0]]), []
        thinning = self._thinning(voters.sizes)

        def some_rows(_: np.ndarray) -> np.ndarray:
            # A large term costs the most, so it is drawn before its components are made.
            return np.flatnonzero((random.random(len(thinning)) * thinning < 1) & ~voters.is_root)

        for genes, rows, components in voters.components(block, None, some_rows):
            found = components.at(slice(None), slice(len(genes)))
            places = np.searchsorted(voters.ridge.reference, genes)
            labels = voters.labels[places].T.toarray(order="C")[rows]
            chances = NEGATIVES * (self.density + found.prior / 2 + np.abs(found.ridge))
            drawn = random.random(labels.shape, np.float32) < np.maximum(chances, labels)
            pairs = np.nonzero(drawn & (found.sizes >= FEWEST_TO_TEACH))
            picked = found.at(*pairs)
            inputs, guesses = picked.inputs()
            offsets = -np.log(np.minimum(chances[pairs], 1))
            # Calibration is for terms of the modelled sizes, as if none had been thinned out.
            in_range = (picked.sizes >= self.smallest - 1) & (picked.sizes <= self.largest)
            weights, folds = in_range * thinning[rows[pairs[0]]], self.roles.folds[genes[pairs[1]]]
            parts.append(Examples(inputs, labels[pairs], offsets, weights, guesses, folds))
        return int(block[0]), parts
