"""Whether a study's probabilities came true, in its own past and in its later annotations."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from genefunc.model.labels import DAYS_PER_YEAR
from genefunc.report.listing import Listing
from genefunc.report.outcomes import CONFIRMED, UNTESTED
from genefunc.report.probabilities import has_gains, years_in_words
from genefunc.results import Results

BACK_TEST, LATER = "back-test", "later annotations"
EDGES = np.array([0.1, 0.2, 0.4, 0.6, 0.8, 1])
FEWEST_PAIRS = 30
"""A bin with fewer says too little to be quoted."""
COLUMNS = ["check", "genes", "years", "low", "high", "pairs", "predicted", "observed"]


def checks(listing: Listing) -> pd.DataFrame:
    """By bin of probability, the mean `predicted` and the share `observed`, among studied genes.

    There are rows for each `check`, and for `all` genes and each kind of them. Each check is
    judged for its own `years`, which are NaN if unknown.
    """
    results, parts = listing.results, []
    if has_gains(results):
        rows = results.read("gains", "check")
        kinds = np.where(rows["annotated"], "annotated", "unannotated")
        parts.append(rows.assign(check=BACK_TEST, genes=kinds))
    if "later_labels" in results.parts:
        parts.append(_later_pairs(listing))
    if not (parts := [part for part in parts if len(part)]):
        return pd.DataFrame(columns=[*COLUMNS, "standard_error"])
    rows = pd.concat(parts).query(f"probability >= {EDGES[0]}")
    rows = pd.concat([rows.assign(genes="all"), rows])
    places = np.searchsorted(EDGES[:-1], rows["probability"], "right")
    rows = rows.assign(
        low=EDGES[places - 1], high=EDGES[places], stated=rows["probability"] * rows["pairs"]
    )
    bins = rows.groupby(COLUMNS[:5], dropna=False)[["pairs", "stated", "gained"]].sum()
    observed = bins["gained"] / bins["pairs"]
    bins = bins.assign(predicted=bins["stated"] / bins["pairs"], observed=observed)
    errors = np.sqrt(observed * (1 - observed) / bins["pairs"]).to_numpy()
    return bins.reset_index()[COLUMNS].assign(standard_error=errors)


def trust_in_words(listing: Listing) -> list[str]:
    """How the probabilities were checked for this study, or that they could not be."""
    results, found = listing.results, checks(listing).query("genes == 'all'")
    past, later = (found[found["check"] == check] for check in (BACK_TEST, LATER))
    sentences = [_of_back_test(results, past)] if has_gains(results) else []
    if outcome := _outcome(later):
        years = later["years"].iloc[0]
        when = "later" if np.isnan(years) else f"within {years_in_words(years)}"
        sentences.append(f"Among the genes that gained a term {when}, probabilities {outcome}.")
        if np.isnan(years) and has_gains(results):
            sentences[-1] += " The dates do not tell how long that took, so it may be less time."
    return sentences


def _of_back_test(results: Results, bins: pd.DataFrame) -> str:
    facts, check = results.read("gains", "back_test").iloc[0], results.read("gains", "check")
    if not check["gained"].sum():
        return "The probabilities are a guess: the study has too few annotations to check them."
    if facts["basis"] != "dates":
        hidden = "whole references" if facts["basis"] == "references" else "annotations"
        return (
            "The probabilities could not be checked against time, since too few annotations have "
            f"different dates. They come from hiding {hidden} at random, and may be well off."
        )
    cut, years = check[["cut", "years"]].iloc[0]
    text = "The probabilities were fitted to this study's past. With its annotations cut"
    text += f" {years_in_words(cut)} back, "
    text += f"those {outcome}." if (outcome := _outcome(bins)) else "few were high enough to judge."
    if years < facts["horizon_years"] / 1.5:
        text += f" That covers {years_in_words(years)}; the rest of the horizon is extrapolated."
    return text


def _outcome(bins: pd.DataFrame) -> str:
    bins = bins[bins["pairs"] >= FEWEST_PAIRS]
    if bins.empty:
        return ""
    ratios = sorted({f"{ratio:.1f}" for ratio in bins["observed"] / bins["predicted"]}, key=float)
    span = " to ".join(dict.fromkeys([ratios[0], ratios[-1]]))
    return f"of {EDGES[0]:g} or more came true at {span} times the stated rate"


def _later_pairs(listing: Listing) -> pd.DataFrame:
    results, rows = listing.results, listing.listed
    rows = rows[~rows["outcome"].isin(["", UNTESTED])]
    genes, chances = listing.genes.take(rows["gene"]), rows["probability"].to_numpy(float)
    years = np.nan
    if has_gains(results) and (later := results.later_annotations):
        days = (later.last_date - results.training.labels.last_date) / pd.Timedelta(days=1)
        if days > 0:
            years, facts = days / DAYS_PER_YEAR, results.read("gains", "back_test").iloc[0]
            shift = facts["per_log_year"] * np.log(years / facts["horizon_years"])
            chances = expit(logit(chances) + shift)
    kinds = np.select(
        [genes["is_test"], genes["annotations"] > 0], ["test", "annotated"], "unannotated"
    )
    gained = (rows["outcome"] == CONFIRMED).to_numpy()
    columns = {"genes": kinds, "probability": chances, "gained": gained}
    return pd.DataFrame(columns).assign(check=LATER, years=years, pairs=1)
