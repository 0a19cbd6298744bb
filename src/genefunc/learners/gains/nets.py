"""Neural nets that predict gains. A gene is scored by the mean of three that never saw it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from genefunc.learners.compiled.lanes import (
    kernel,
    largest,
    load,
    multiply_add,
    spread,
    store,
    table,
    where_less,
)
from genefunc.learners.compiled.tiles import product
from genefunc.learners.gains.inputs import AS_NEW
from genefunc.learners.stacked.combiner import Combiner, Examples, fit_combiner
from genefunc.learners.stacked.meta_learner import FOLDS
from genefunc.learners.threads import Each

HIDDEN = (32, 16)
EPOCHS = 3
UNSEEN = list(combinations(range(FOLDS), 2))
"""For each net, the folds that it does not learn from."""
HOPELESS = -6.5
"""A pair to which the first net gives lower log-odds is not shown to the others."""


def guess(as_new: np.ndarray) -> np.ndarray:
    """The log-odds that the nets correct. With few examples, little else is left."""
    return 0.7 * as_new - 2.5


@dataclass(frozen=True)
class Nets:
    """The weights of each layer: nets by outputs by inputs, with the bias as the last input."""

    layers: list[np.ndarray]

    @classmethod
    def fit(cls, examples: Examples, seed: int, each: Each = map) -> "Nets":
        def fit(net: int) -> Combiner:
            rows = np.flatnonzero(~np.isin(examples.folds, UNSEEN[net]))
            return fit_combiner(examples, rows, np.random.default_rng([seed, net]), HIDDEN, EPOCHS)

        fitted = [combiner.layers for combiner in each(fit, range(len(UNSEEN)))]
        return cls([np.array(layers, np.float32) for layers in zip(*fitted, strict=True)])

    def __call__(self, inputs: np.ndarray, fold: int) -> np.ndarray:
        """The log-odds of a tile of inputs, before calibration."""
        nets = np.flatnonzero([fold in folds for folds in UNSEEN])
        # Each layer's values end in a one, for the bias of the next.
        values = [table(layer.shape[2]) for layer in self.layers]
        for own in values:
            own[-1] = 1
        out = table(inputs.shape[1])
        out[:] = guess(inputs[AS_NEW])
        _correct(inputs, *(layer[nets] for layer in self.layers), *values, out)
        return out


@kernel
def _correct(
    inputs: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
    lasts: np.ndarray,
    gathered: np.ndarray,
    hidden: np.ndarray,
    deeper: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(out)):
        for channel in range(len(inputs)):
            store(gathered, channel, load(inputs, channel * len(out) + row))
        alone = together = spread(0)
        for net in range(len(firsts)):
            product(firsts[net], gathered, 0.0, hidden)
            product(seconds[net], hidden, 0.0, deeper)
            log_odds = load(out, row)
            for unit in range(len(deeper)):
                log_odds = multiply_add(lasts[net, 0, unit], load(deeper, unit), log_odds)
            together = together + log_odds
            if net == 0:
                alone = log_odds
                if largest(alone) < HOPELESS:
                    break
        store(out, row, where_less(alone, HOPELESS, alone, together / len(firsts)))
