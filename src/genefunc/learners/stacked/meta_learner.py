"""Cross-fitted combiners and their calibration."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from genefunc.learners.calibration import Calibration
from genefunc.learners.stacked.combiner import Combiner, Examples, fit_combiner

FOLDS = 4


@dataclass(frozen=True)
class MetaLearner:
    """For each fold of genes, a combiner that saw no example from it."""

    combiners: list[Combiner]
    calibration: Calibration


def out_of_fold(combiners: list[Combiner], examples: Examples) -> np.ndarray:
    """Each example's log-odds before calibration, from the combiner that did not see its gene."""
    log_odds = examples.guesses.copy()
    for fold, combiner in enumerate(combiners):
        held = examples.folds == fold
        log_odds[held] += combiner(examples.inputs[held].T)
    return log_odds


def fit_meta_learner(
    examples: Examples, seed: int, each: Callable[..., Any] = map, corrects: bool = True
) -> MetaLearner:
    """Unless it `corrects`, the combiners get no example, and the guesses are only calibrated."""

    def fit(fold: int) -> Combiner:
        rows = np.flatnonzero((examples.folds != fold) & corrects)
        return fit_combiner(examples, rows, np.random.default_rng([seed, fold]))

    combiners = list(each(fit, range(FOLDS)))
    given = out_of_fold(combiners, examples), examples.labels, examples.weights, examples.offsets
    return MetaLearner(combiners, Calibration.fit(*(part[examples.weights > 0] for part in given)))
