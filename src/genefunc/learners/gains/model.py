"""The fitted model of gains, which scores genes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genefunc.learners.calibration import Calibration
from genefunc.learners.compiled.lanes import table
from genefunc.learners.compiled.tiles import lowest_of
from genefunc.learners.gains.inputs import NetInputs
from genefunc.learners.gains.known import Coannotation, chunks
from genefunc.learners.gains.nets import Nets, guess
from genefunc.learners.threads import Each


def capped(inputs: NetInputs, log_odds: np.ndarray) -> np.ndarray:
    """No term exceeds an ancestor. None is lifted: a child has seen what gives its parent away."""
    rows = np.arange(len(log_odds))
    return lowest_of(inputs.above, log_odds, rows, np.inf, table(len(rows)))


@dataclass(frozen=True)
class Gains:
    """Gives the log-odds that a term is among a gene's gains within the horizon, if it has any.

    Attributes
    ----------
    calibration
        From the nets' log-odds to those of that event.
    of_small_terms
        From a small term's score as new to the scale of the nets, which never saw such a term.
    """

    nets: Nets
    calibration: Calibration
    of_small_terms: Calibration

    def table(
        self,
        inputs: NetInputs,
        genes: np.ndarray,
        as_new: np.ndarray,
        direct: sparse.csr_array | None = None,
        each: Each = map,
    ) -> np.ndarray:
        """Modelled terms by `genes`. `NetInputs.over_tiles` describes the arguments."""
        log_odds = np.empty_like(as_new, np.float32)

        def score(places: np.ndarray, tile: np.ndarray) -> None:
            raw = capped(inputs, self.nets(tile, inputs.folds[genes[places[0]]]))
            log_odds[:, places] = self.calibration(raw)[:, : len(places)]

        list(inputs.over_tiles(score, genes, as_new, direct, each))
        return log_odds

    def for_small_terms(self, as_new: np.ndarray) -> np.ndarray:
        return self.calibration(self.of_small_terms(guess(as_new)))


def strongest_known(
    inputs: NetInputs, direct: sparse.csr_array, genes: np.ndarray, terms: np.ndarray
) -> np.ndarray:
    """For new pairs of a row of `direct` and a modelled term, the annotation that says most for it.

    It is a position among all terms, or -1.
    """
    found, direct = np.full(len(genes), -1), inputs.terms.without_roots(direct)
    wanted, places = np.unique(terms, return_inverse=True)
    for chunk in chunks(direct, np.unique(genes), len(wanted)):
        votes = Coannotation(inputs.terms, inputs.modelled[wanted], direct[chunk], False)
        own = np.isin(genes, chunk)
        found[own] = votes.strongest(direct, genes[own], places[own])
    return found
