"""Lists worth reading: a gene's claims without their ancestors, and a family's in one row."""

import numpy as np
import pandas as pd

from genefunc.report.filters import Filters
from genefunc.report.folding import MIN_SHARE, folded_into
from genefunc.report.listing import Listing
from genefunc.report.outcomes import UNTESTED


def filtered(listing: Listing, rows: pd.DataFrame, filters: Filters) -> pd.DataFrame:
    """Those new rows of `listed` that pass, folded again among themselves."""
    rows = rows[filters.before_folding(listing, rows)]
    rows = rows.assign(folded_into=folded_into(rows, listing.results.annotations.ontology))
    claims = rows[rows["folded_into"] < 0]
    claims = claims[filters.after_folding(listing, claims)]
    return rows[np.isin(_claim_keys(rows), _claim_keys(claims))]


def leading(listing: Listing, filters: Filters) -> pd.DataFrame:
    """Each gene's most informative claim in each aspect, the best first.

    The rows of a `family` that share a term have one `group`, and follow the best of them. So do
    a term's genes of no family. Those far less probable than the best form a group of their own.
    `folded` counts the ancestors in a claim.
    """
    rows = filtered(listing, listing.listed[listing.listed["informativeness"] > 0], filters)
    keys = pd.Series(_claim_keys(rows), rows.index)
    claims = rows.assign(folded=keys.groupby(keys).transform("size") - 1)[rows["folded_into"] < 0]
    claims = claims.sort_values("informativeness", ascending=False, kind="stable")
    aspects = pd.factorize(listing.terms["aspect"])[0][claims["term"]]
    claims = claims[~claims.assign(aspect=aspects).duplicated(["gene", "aspect"])]
    family = listing.families(claims)
    family = family.where(
        claims.assign(family=family).duplicated(["term", "family"], keep=False), ""
    )
    best = claims.groupby([claims["term"], family])["probability"].transform("max")
    is_weak = claims["probability"] < MIN_SHARE * best
    group = claims.groupby([claims["term"], family, is_weak], sort=False).ngroup()
    return claims.assign(family=family, group=group).sort_values("group", kind="stable")


def grouped(listing: Listing, rows: pd.DataFrame) -> pd.DataFrame:
    """A named row for each group of `leading`: that of its best gene, and what the others add."""
    groups, first = rows.groupby("group"), rows.drop_duplicates("group")
    symbols = (listing.genes["symbol"] + ", ").to_numpy(object)[rows["gene"]]
    starts = np.flatnonzero(~rows["group"].duplicated())
    sizes = groups.size().to_numpy()
    table = listing.named(first).drop(columns=["known", "status"])
    table = table.assign(
        genes=sizes,
        family=first["family"].where(sizes > 1, "").array,
        members=[
            "".join(symbols[start : start + size]).removesuffix(", ")
            for start, size in zip(starts, sizes, strict=True)
        ],
        least_probability=groups["probability"].min().to_numpy(),
        informativeness=first["informativeness"].to_numpy(),
        folded=first["folded"].to_numpy(),
    )
    if "description" in listing.genes:
        table["description"] = listing.genes["description"].array.take(first["gene"])
    if "outcome" in rows:
        table["studied"] = (rows["outcome"] != UNTESTED).groupby(rows["group"]).sum().to_numpy()
        table["confirmed"] = groups["later"].sum().to_numpy()
    return table


def _claim_keys(rows: pd.DataFrame) -> np.ndarray:
    """A number that a claim shares with the rows that are folded into it."""
    terms = rows["term"].where(rows["folded_into"] < 0, rows["folded_into"])
    return rows["gene"].to_numpy(np.int64) << 32 | terms.to_numpy(np.int64)
