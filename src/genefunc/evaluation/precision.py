"""Expected precision: of the annotated training genes with a given score, the share that is right.

One term has too few positives to tell, so terms whose scores are on one scale share a curve.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from genefunc.evaluation.categories import ALL, size_class
from genefunc.evaluation.methods import CALIBRATED, Scores

CURVE_COLUMNS = ["scale", "score", "precision"]

# A float32's upper 16 bits make a histogram that needs no range and is exact to 1%.
_CELLS = 2**16


def scales(method: str, table: Scores, sizes: pd.Series) -> pd.Series:
    """For each of a table's terms, the name of the curve that it shares."""
    if method in CALIBRATED:
        return pd.Series(ALL, table.terms)
    units = np.where(table.is_log_odds(table.terms), ", log-odds", "")
    return size_class(sizes.loc[table.terms]) + units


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


class ExpectedPrecision:
    """One method's fitted curves."""

    def __init__(self, curves: pd.DataFrame, scale_of: pd.Series) -> None:
        self.scale_of: Mapping[str, str] = scale_of.to_dict()
        self.knots = {
            name: (curve["score"].to_numpy(), curve["precision"].to_numpy())
            for name, curve in curves.groupby("scale")
        }

    def __call__(self, term: str, ranking: np.ndarray) -> np.ndarray:
        """At a term's stored values (`ScoreTable.ranking`). NaN where it cannot be told."""
        if self.scale_of[term] not in self.knots:
            return np.full(len(ranking), np.nan)
        return np.interp(ranking, *self.knots[self.scale_of[term]])
