"""A study's annotations in the order of time, and as they stood at earlier dates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.labels import DAYS_PER_YEAR, Labels

CUT_YEARS = (1, 2.5, 5)
LEAST_KEPT_SHARE = 0.25
"""A cut that keeps less of the annotations is too unlike today to say anything of it."""
FEWEST_GAINING_GENES = 20
UNDATED_YEARS = 20
"""Undated annotations are spread over so long, so that five years hide a quarter of them."""
FEWEST_REFERENCES = 20

Basis = Literal["dates", "references", "chance"]


@dataclass(frozen=True)
class History:
    """`ages` has the years since each row of the annotations, and is infinite where unknown.

    Without enough dates they are drawn at random: one for each reference, or else for each pair.
    """

    labels: Labels
    ages: np.ndarray
    basis: Basis

    @classmethod
    def of(cls, labels: Labels, seed: int = 0) -> "History":
        rows, days = labels.annotations, (labels.last_date - labels.dates) / pd.Timedelta(days=1)
        ages = (days / DAYS_PER_YEAR).clip(lower=0).fillna(np.inf)
        if (dated := cls(labels, ages.to_numpy(float), "dates")).cuts:
            return dated
        pairs = rows["gene"] + " " + rows["term"]
        cited = rows.get("reference", pairs)
        has_references = "reference" in rows and cited.nunique() >= FEWEST_REFERENCES
        keys = cited.mask(cited == "", pairs) if has_references else pairs
        return cls(labels, _drawn_ages(keys, seed), "references" if has_references else "chance")

    def shuffled(self, seed: int) -> "History":
        """With its days in a random order. A cut then hides old papers as well as recent ones."""
        days = self.labels.dates
        ages = np.where(days.isna(), np.inf, _drawn_ages(days.astype(str).fillna(""), seed))
        return History(self.labels, ages, self.basis)

    @cached_property
    def cuts(self) -> list[float]:
        """The years back at which the labels can be cut, the most recent first."""
        return [
            years
            for years in CUT_YEARS
            if np.mean(self.ages > years) >= LEAST_KEPT_SHARE
            and np.isfinite(self.first_gains(years)).sum() >= FEWEST_GAINING_GENES
        ]

    def before(self, years: float) -> "History":
        """As it stood so many years ago, over today's ontology."""
        labels, kept = self.labels, self.ages > years
        earlier = Labels(labels.genes, labels.ontology, labels.annotations[kept])
        return History(earlier, self.ages[kept] - years, self.basis)

    def gains(self, years: float) -> pd.DataFrame:
        """The `gene` and `term` of each pair that is younger than a cut, and the `wait` for it."""
        pairs = self.pairs[self.pairs["age"] <= years]
        return pairs[["gene", "term"]].assign(wait=years - pairs["age"])

    def first_gains(self, years: float) -> np.ndarray:
        """For each gene, the years from a cut until its first new term; infinite with none."""
        gains, waits = self.gains(years), np.full(len(self.labels.genes), np.inf)
        np.minimum.at(waits, gains["gene"].to_numpy(), gains["wait"].to_numpy())
        return waits

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Each propagated `gene` and `term` below the roots, by position, with its `age`."""
        labels, ontology = self.labels, self.labels.ontology
        genes = labels.genes.get_indexer(labels.annotations["gene"])
        above = ontology.ancestors[ontology.ids.get_indexer(labels.annotations["term"])].tocoo()
        kept = ~ontology.is_root[above.col]
        rows, terms = above.row[kept], above.col[kept]
        oldest = pd.Series(self.ages[rows]).groupby(genes[rows] * len(ontology.ids) + terms).max()
        gene, term = np.divmod(oldest.index.to_numpy(np.int64), len(ontology.ids))
        return pd.DataFrame({"gene": gene, "term": term, "age": oldest.to_numpy()})

    def recent_sizes(self, fading_years: float) -> np.ndarray:
        """Each term's genes, which count the less the longer they have had it."""
        weights = np.exp(-self.pairs["age"] / fading_years) * (self.basis == "dates")
        return np.bincount(self.pairs["term"], weights, len(self.labels.ontology.ids))


def _drawn_ages(keys: pd.Series, seed: int) -> np.ndarray:
    """By a hash, so that a change to some rows leaves the others' ages alone."""
    return UNDATED_YEARS * (
        pd.util.hash_array(keys.to_numpy(object), hash_key=f"{seed:016}") / 2**64
    )


def direct_within(labels: Labels, other: Labels) -> sparse.csr_array:
    """The direct annotations of `labels`, over the terms that `other` has.

    One to a term that it lacks moves up to the nearest that it has.
    """
    ids = other.ontology.ids
    held = labels.columns(ids).tocsr()
    leaves = held > held @ other.ontology.parents
    stated = labels.annotations[labels.annotations["term"].isin(ids)]
    return leaves + Labels(labels.genes, other.ontology, stated).direct
