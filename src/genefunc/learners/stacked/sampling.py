"""Which gene-term pairs the combiners learn from."""

import numpy as np

from genefunc.learners.stacked.components import Components
from genefunc.learners.stacked.terms import Terms

MOST_POSITIVES = 200_000
FEWEST_GENES = 2
NEGATIVES = 2


class Sampler:
    """Takes the positives, and negatives the more often the more they resemble positives.

    If the given genes have too many positives, large terms are thinned out.
    """

    def __init__(self, terms: Terms, genes: np.ndarray) -> None:
        positives = terms.labels[genes].sum(axis=0)
        self.density = float(positives.mean()) / len(genes)
        self.full_size = float(terms.sizes.max())
        while positives @ np.minimum(1, self.full_size / terms.sizes.clip(1)) > MOST_POSITIVES:
            self.full_size *= 0.9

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
        draws = random.random(labels.shape, np.float32) * np.maximum(sizes / self.full_size, 1)
        drawn = (draws < np.maximum(chances, labels)) & eligible & (sizes >= FEWEST_GENES)
        pairs = np.nonzero(drawn)
        return pairs, -np.log(chances[pairs])
