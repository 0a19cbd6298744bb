"""What a gene's own annotations add to a prediction, in the last stage of `stacked`."""

import numpy as np
import pandas as pd
from scipy.special import logit

from genefunc.fitted import resolved
from genefunc.fitted_gains import StoredGains
from genefunc.results import Results

SLOPE_GENES, SLOPE_TERMS = 64, 20


def log_odds_of(pairs: pd.DataFrame) -> np.ndarray:
    return logit(pairs["probability"].to_numpy(float).clip(1e-9, 1 - 1e-9))


class KnownAnnotations:
    def __init__(self, results: Results) -> None:
        self.labels = results.annotations
        self.model = StoredGains(resolved(results.folder, results.parts["gains_model"]))

    def slope(self) -> float:
        """How far the stated log-odds usually fall, for each unit that the score from data does."""
        model, genes = self.model, self.model.roles.shuffled_voters()[:SLOPE_GENES]
        as_new = model.as_new(genes)
        whole, lowered = (model.of_training_genes(genes, as_new - by, map) for by in (0, 1))
        best = np.argsort(model.inputs.prior - 1 / (1 + np.exp(-as_new)), axis=0)[:SLOPE_TERMS]
        return float(np.take_along_axis(whole - lowered, best, axis=0).mean())

    def effects(self, pairs: pd.DataFrame, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each pair's log-odds fall without its gene's annotations, and the annotation that
        speaks most for the term, or -1. `terms` number the pairs' among the modelled ones."""
        genes, log_odds = pairs["gene"].to_numpy(), log_odds_of(pairs)
        effects, strongest = np.zeros(len(pairs), np.float32), np.full(len(pairs), -1)
        if (own := self.labels.annotated[genes] & np.isfinite(log_odds)).any():
            effects[own] = log_odds[own] - self.model.without_known(genes[own], terms[own])
        if (raised := (effects > 0) & ~pairs["known"].to_numpy()).any():
            strongest[raised] = self.model.strongest_known(
                genes[raised], terms[raised], self.labels
            )
        return effects, strongest
