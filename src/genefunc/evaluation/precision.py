"""Expected precision: of the annotated training genes with a given score, the share that is right.

One term has too few positives to tell, so terms whose scores are on one scale share a curve.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from genefunc.evaluation.categories import size_class
from genefunc.model.traits import Traits
from genefunc.store.scores import ScoreTable

CURVE_COLUMNS = ["scale", "score", "precision"]

# A float32's upper 16 bits make a histogram that needs no range and is exact to 1%.
_CELLS = 2**16


def is_log_odds(table: ScoreTable, terms: pd.Index) -> np.ndarray:
    """Marks the terms whose stored values are the log-odds of their scores."""
    return np.array([table.columns[term].log_odds for term in terms.tolist()], bool)


def scales(table: ScoreTable, sizes: pd.Series) -> pd.Series:
    """For each of a table's terms, the name of the curve that it shares."""
    units = np.where(is_log_odds(table, table.terms), ", log-odds", "")
    return size_class(sizes.reindex(table.terms, fill_value=0)) + units


class PrecisionTally:
    """Collects cross-validated scores block by block, then fits a rising curve to each scale."""

    def __init__(self) -> None:
        self.counts: dict[str, np.ndarray] = {}

    def add(self, scale: np.ndarray, scores: np.ndarray, states: np.ndarray) -> None:
        """Count a block of terms by genes, whose states are 1 or 0."""
        cells = np.ascontiguousarray(scores, "<f4").view("<u2")[:, 1::2]
        has_negatives = (states == 0).any(axis=1)
        for name in set(scale[has_negatives]):
            rows = has_negatives & (scale == name)
            counts = self.counts.setdefault(name, np.zeros((2, _CELLS), np.int64))
            chosen = cells[rows].ravel()
            counts[0] += np.bincount(chosen, minlength=_CELLS)
            counts[1] += np.bincount(chosen[states[rows].ravel() == 1], minlength=_CELLS)

    def curves(self) -> pd.DataFrame:
        from scipy.optimize import isotonic_regression

        centres = (np.arange(_CELLS, dtype=np.uint32) << 16 | 2**15).view(np.float32)
        rising = np.flatnonzero(np.isfinite(centres))
        rising = rising[np.argsort(centres[rising])]
        rows = []
        for name, (pairs, hits) in sorted(self.counts.items()):
            used = rising[pairs[rising] > 0]
            if len(used):
                weights = pairs[used].astype(float)
                # One imagined miss at the top, so that a few lucky hits promise no certainty.
                weights[-1] += 1
                fit = isotonic_regression(hits[used] / weights, weights=weights)
                starts = fit.blocks[:-1]
                middles = np.add.reduceat(centres[used] * weights, starts) / fit.weights
                rows += [(name, *knot) for knot in zip(middles, fit.x[starts], strict=True)]
        return pd.DataFrame(rows, columns=CURVE_COLUMNS)


class Confidence:
    """Turns one method's stored values into probabilities, which compare across terms.

    A method has no `curves` if it is calibrated, or fitted in sample. It then keeps its own
    probabilities, or if its scores are none, gives NaN.
    """

    def __init__(
        self, traits: Traits, curves: pd.DataFrame, table: ScoreTable, sizes: pd.Series
    ) -> None:
        self.columns, self.scale_of = table.columns, scales(table, sizes).to_dict()
        self.knots = {
            name: (curve["score"].to_numpy(), curve["precision"].to_numpy())
            for name, curve in curves.groupby("scale")
        }
        self.has_own = traits.gives_probabilities or table.is_sparse
        self.is_known = self.has_own or bool(self.knots)

    def __call__(self, term: str, ranking: np.ndarray) -> np.ndarray:
        if knots := self.knots.get(self.scale_of[term]):
            return np.interp(ranking, *knots)
        if self.columns[term].log_odds:
            return expit(ranking)
        return ranking if self.has_own else np.full(len(ranking), np.nan)

    def threshold(self, term: str, probability: float) -> float:
        """A stored value below which no gene reaches that probability."""
        if knots := self.knots.get(self.scale_of[term]):
            return float(knots[0][knots[1] < probability].max(initial=-np.inf))
        return float(logit(probability)) if self.columns[term].log_odds else probability
