"""The last stage of `stacked`: what a gene's own annotations add, and what its data still do."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.fitted.gains import StoredGains
from genefunc.results import Results

SLOPE_GENES, SLOPE_TERMS = 64, 20
LEAST_SLOPE = 0.05
FARTHEST = 300


def log_odds_of(pairs: pd.DataFrame) -> np.ndarray:
    return logit(pairs["probability"].to_numpy(float).clip(1e-9, 1 - 1e-9))


class KnownAnnotations:
    def __init__(self, results: Results) -> None:
        self.labels = results.annotations
        self.model = StoredGains(results.paths("gains_model"))

    def passed_on(self, pairs: pd.DataFrame, falls: np.ndarray) -> np.ndarray:
        """How far the stated log-odds fall when the scores from data do, which are pairs by any.

        The nets of this stage are taken at their usual slope, and its calibration as it is.
        """
        stated = np.nan_to_num(log_odds_of(pairs))[:, None].astype(np.float32)
        calibration, is_annotated = (
            self.model.gains.calibration,
            self.labels.annotated[pairs["gene"]],
        )
        slopes = np.where(is_annotated, *self._slopes())[:, None]
        raw = self._uncalibrated(stated)
        return calibration(raw) - calibration(raw - slopes * falls)

    def _slopes(self) -> np.ndarray:
        """For a gene with annotations and for one without: from some genes' best terms, when their
        scores from data go halfway back to the terms' frequencies."""
        model, genes = self.model, self.model.roles.shuffled_voters()[:SLOPE_GENES]
        as_new, prior = model.as_new(genes), model.inputs.prior
        best = np.argsort(prior - expit(as_new), axis=0)[:SLOPE_TERMS], np.arange(len(genes))
        given, slopes = (as_new, (as_new + logit(prior)) / 2), []
        fall = (given[0] - given[1])[best]
        for direct in None, sparse.csr_array((len(genes), len(model.inputs.terms)), dtype="f4"):
            whole, halved = (model.gains.table(model.inputs, genes, one, direct) for one in given)
            passed = self._uncalibrated(whole[best]) - self._uncalibrated(halved[best])
            slopes.append((passed * fall).sum() / (np.square(fall).sum() + 1e-9))
        return np.array(slopes, np.float32).clip(LEAST_SLOPE)

    def _uncalibrated(self, log_odds: np.ndarray) -> np.ndarray:
        calibration = self.model.gains.calibration
        knots = np.array([-FARTHEST, *calibration.knots, FARTHEST], np.float32)
        return np.interp(log_odds, calibration(knots), knots).astype(np.float32)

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
