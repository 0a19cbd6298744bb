"""Cross-fitted combiners and their calibration."""

from dataclasses import dataclass, replace

import numpy as np

from genefunc.learners.calibration import Calibration
from genefunc.learners.stacked.combiner import Combiner, Examples, fit_combiner
from genefunc.learners.threads import Each

FOLDS = 4
HIDDEN = (32, 16)
EPOCHS = 5
DECAY = 50
AVERAGED = 2
"""So many combiners score a gene that none has seen. More would cost more than they gain."""
ENOUGH_GENES = 4000
BLUR = 0.6
"""The noise that is added to some inputs in training, in their standard deviations."""


@dataclass(frozen=True)
class MetaLearner:
    """For each fold of genes, a combiner that saw no example from it."""

    combiners: list[Combiner]
    calibration: Calibration

    def of(self, fold: int, has_taught: bool) -> list[Combiner]:
        """The combiners whose mean scores a gene."""
        return [self.combiners[fold]] if has_taught else self.combiners[:AVERAGED]


def out_of_fold(combiners: list[Combiner], examples: Examples) -> np.ndarray:
    """Each example's log-odds before calibration, from the combiner that did not see its gene."""
    log_odds = examples.guesses.copy()
    for fold, combiner in enumerate(combiners):
        held = examples.folds == fold
        log_odds[held] += combiner(examples.inputs[held].T)
    return log_odds


def fit_meta_learner(
    examples: Examples,
    blurred: slice,
    genes: int,
    seed: int,
    each: Each = map,
    corrects: bool = True,
) -> MetaLearner:
    """Unless it `corrects`, the combiners get no example, and the guesses are only calibrated.

    By the `blurred` inputs a net could recognise a gene and learn it by heart, the more easily the
    fewer `genes` gave the examples.
    """
    scarcity = max(1, (ENOUGH_GENES / genes) ** 0.5)
    decay, noisy = DECAY * min(scarcity, 2), replace(examples, inputs=examples.inputs.copy())
    if len(part := noisy.inputs[:, blurred]):
        sizes = BLUR * scarcity * part[:: 1 + len(part) // 50_000].std(axis=0, dtype=np.float64)
        random = np.random.default_rng(seed)
        for rows in np.array_split(part, 1 + len(part) // 10_000):
            noise = random.standard_normal(rows.shape, np.float32)
            noise *= sizes
            rows += noise

    def fit(fold: int) -> Combiner:
        rows = np.flatnonzero((examples.folds != fold) & corrects)
        return fit_combiner(noisy, rows, np.random.default_rng([seed, fold]), HIDDEN, EPOCHS, decay)

    combiners = list(each(fit, range(FOLDS)))
    given = out_of_fold(combiners, examples), examples.labels, examples.weights, examples.offsets
    return MetaLearner(combiners, Calibration.fit(*(part[examples.weights > 0] for part in given)))
