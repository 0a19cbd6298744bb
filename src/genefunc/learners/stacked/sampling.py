"""Which gene-term pairs the combiners learn from."""

import numpy as np

from genefunc.learners.stacked.components import Components
from genefunc.learners.stacked.terms import Terms

MOST_POSITIVES = 100_000
FEWEST_GENES = 2
NEGATIVES = 2


class Sampler:
    """Takes the positives, and negatives the more often the more they resemble positives.

    If the given genes have too many positives, large terms are thinned out.
    """

    def __init__(self, terms: Terms, genes: np.ndarray, modelled: np.ndarray) -> None:
        self.smallest, self.largest = terms.sizes[modelled].min(), terms.sizes[modelled].max()
        positives = terms.labels[genes].sum(axis=0)
        self.density = float(positives.mean()) / len(genes)
        self.full_size = float(terms.sizes.max())
        while (positives / self._thinning(terms.sizes)).sum() > MOST_POSITIVES:
            self.full_size *= 0.9

    def weights(self, sizes: np.ndarray) -> np.ndarray:
        """Calibration is for terms of the modelled sizes, as if none had been thinned out."""
        in_range = (sizes >= self.smallest - 1) & (sizes <= self.largest)
        return in_range * self._thinning(sizes)

    def _thinning(self, sizes: np.ndarray) -> np.ndarray:
        return np.maximum(sizes / self.full_size, 1)

    def draw(
        self,
        components: Components,
        labels: np.ndarray,
        eligible: np.ndarray,
        random: np.random.Generator,
    ) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
        """The terms and genes of the drawn pairs, and what the draw adds to their log-odds."""
        sizes = components.sizes
        chances = self.density + components.prior / 2 + np.abs(components.ridge)
        chances = np.minimum(NEGATIVES * chances, 1)
        draws = random.random(labels.shape, np.float32) * self._thinning(sizes)
        drawn = (draws < np.maximum(chances, labels)) & eligible & (sizes >= FEWEST_GENES)
        pairs = np.nonzero(drawn)
        return pairs, -np.log(chances[pairs])
