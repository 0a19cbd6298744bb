"""From the back-test's counts to probabilities for the years to come."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from genefunc.learners.calibration import KNOTS, Calibration, pieces
from genefunc.learners.gains.history import History
from genefunc.learners.logistic import fit_logistic
from genefunc.model.go import EXPERIMENTAL

FADING_YEARS = 3
"""A window counts e times less for each so many years that its middle lies back."""
USUAL_PER_LOG_YEAR = 0.3
PULL, LEAST_SLOPE = 10.0, 0.1
EXPERIMENTAL_DISCOUNT = 0.65
"""Experiments use up what is easy to predict, so their future falls short of their past. Campaigns
of annotation by similarity do not."""
UNDATED_DISCOUNTS = {"dates": 1.0, "references": 1.0, "chance": 0.8}
"""Rows that are hidden one by one are given away by the rest of their paper."""
TEMPERED_FROM, TEMPERED_SHARE = 0.2, 0.85
"""The surest predictions lose most when the curators' habits change."""
THRESHOLDS = np.arange(2, 51) / 100
USUAL_THRESHOLD = 0.1
FEWEST_GAINS = 30


@dataclass(frozen=True)
class Horizon:
    """The calibration for a number of `years`.

    Attributes
    ----------
    per_log_year
        What the log-odds gain when the horizon grows e-fold.
    check
        The rows of the tally that come nearest to those years, from the most recent cut.
    """

    years: float
    basis: str
    calibration: Calibration
    per_log_year: float
    check: pd.DataFrame
    aspects: list[str]

    @classmethod
    def fit(cls, tally: pd.DataFrame, history: History, years: float) -> "Horizon":
        """One curve serves all windows of `Cut.tally`. Recent ones of about `years` count most."""
        rows = tally.groupby(["cut", "years", "score"], as_index=False)[["pairs", "gained"]].sum()
        cuts, windows, scores, pairs, gained = rows.to_numpy(float).T
        lengths = np.log(windows / years)
        ages = (cuts - windows / 2) * (history.basis == "dates")
        weights = np.exp(-ages / FADING_YEARS - np.abs(lengths) / 2)
        slopes = len(KNOTS) + 1
        fitted = prior = np.array([0, *[1] * slopes, USUAL_PER_LOG_YEAR])
        if gained.sum():
            # Each cut has a level of its own, or a busy year would pass for the effect of time.
            of_cut = np.unique(cuts)[:, None] == cuts
            design = np.array([np.ones(len(rows)), *pieces(scores, KNOTS), lengths, *of_cut])
            least = np.array([-np.inf, *[LEAST_SLOPE] * (slopes + 1), *[-np.inf] * len(of_cut)])
            centres = np.pad(prior, (0, len(of_cut)))
            weights /= weights.max()
            found = fit_logistic(design, gained / pairs, weights * pairs, 0, centres, PULL, least)
            fitted, levels = np.split(found, [len(prior)])
            fitted[0] += np.average(levels, weights=of_cut @ (weights * gained) + 1e-9)
        fitted[0] += np.log(_discount(history))

        distances = np.abs(np.log(tally["years"] / years))
        nearest = tally[distances == distances.min()]
        check = nearest[nearest["cut"] == nearest["cut"].min()]
        aspects = sorted(set(history.labels.ontology.terms["aspect"]))
        calibration = Calibration(fitted[:-1].astype(np.float32))
        calibration = calibration.tempered(logit(TEMPERED_FROM), TEMPERED_SHARE)
        return cls(years, history.basis, calibration, float(fitted[-1]), check, aspects)

    def tables(self) -> dict[str, pd.DataFrame]:
        """`check` has the `probability` that would have been stated for its own years."""
        check, log_odds = self.check, self.calibration(self.check["score"].to_numpy(float))
        shift = self.per_log_year * np.log(check["years"].to_numpy(float) / self.years)
        facts = {
            "horizon_years": self.years,
            "basis": self.basis,
            "per_log_year": self.per_log_year,
        }
        stated = check.assign(probability=expit(log_odds))
        return {
            "back_test": pd.DataFrame([facts]),
            "check": check.assign(probability=expit(log_odds + shift)).drop(columns="score"),
            "thresholds": pd.DataFrame(
                [(a, *_best_threshold(stated[stated["aspect"] == a])) for a in self.aspects],
                columns=["aspect", "threshold", "precision", "recall"],
            ),
        }


def _discount(history: History) -> float:
    """The factor on the odds. An annotation with no evidence code is taken to be experimental."""
    share = history.labels.annotations["evidence"].isin([*EXPERIMENTAL, ""]).mean()
    return float(EXPERIMENTAL_DISCOUNT ** (share**2) * UNDATED_DISCOUNTS[history.basis])


def _best_threshold(rows: pd.DataFrame) -> tuple[float, float, float]:
    """The probability that gave the highest F1, with the precision and recall to expect from it."""
    reached = rows["probability"].to_numpy() >= THRESHOLDS[:, None]
    pairs, found, gains = reached @ rows["pairs"], reached @ rows["gained"], rows["gained"].sum()
    if gains < FEWEST_GAINS or not found.any():
        return USUAL_THRESHOLD, np.nan, np.nan
    best = np.argmax(found / (pairs + gains))
    expected = reached[best] @ (rows["probability"] * rows["pairs"])
    return THRESHOLDS[best], expected / pairs[best], found[best] / gains
