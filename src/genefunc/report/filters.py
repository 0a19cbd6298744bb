"""What a user may ask of a list of predictions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.model.go import ASPECTS
from genefunc.report.outcomes import OUTCOME_HELP

if TYPE_CHECKING:
    from genefunc.report.listing import Listing


@dataclass(frozen=True)
class Filters:
    """Which new predictions to keep.

    Attributes
    ----------
    aspect
        Such as `biological_process`, `process`, `BP` or `P`.
    min_probability
        The least probability.
    min_genes, max_genes
        The limits of the number of genes that a term has.
    beyond_sequence
        Only what domains and homologs alone would not have said.
    unannotated
        Only genes with no annotation.
    outcome
        What the later annotations made of it: `confirmed`, `refuted`, `studied without it` or
        `not yet studied`.
    """

    aspect: str | None = None
    min_probability: float | None = None
    min_genes: int | None = None
    max_genes: int | None = None
    beyond_sequence: bool = False
    unannotated: bool = False
    outcome: str | None = None

    def before_folding(self, listing: "Listing", rows: pd.DataFrame) -> np.ndarray:
        """Marks the rows that pass. The ancestor of one that fails may take its place."""
        terms = listing.terms
        is_kept = terms["term_genes"].between(self.min_genes or 0, self.max_genes or np.inf)
        if self.aspect:
            named = ASPECTS.get(self.aspect.upper()) or _INITIALS.get(self.aspect.upper())
            aspects = sorted(set(terms["aspect"]))
            is_kept &= terms["aspect"] == _chosen(named or self.aspect, aspects, "aspect")
        marked = is_kept.to_numpy()[rows["term"]]
        if self.min_probability is not None:
            if len(listing.listed) and listing.listed["probability"].isna().all():
                raise GenefuncError(f"{listing.results.default_method} gives no probabilities.")
            marked = marked & (rows["probability"].to_numpy() >= np.float32(self.min_probability))
        return marked

    def after_folding(self, listing: "Listing", rows: pd.DataFrame) -> np.ndarray:
        """Marks the claims that pass. One that fails takes its ancestors with it."""
        marked = np.ones(len(rows), bool)
        if self.unannotated:
            marked &= listing.genes["annotations"].to_numpy()[rows["gene"]] == 0
        if self.beyond_sequence:
            if not listing.has_beyond_sequence:
                raise GenefuncError(
                    "These results do not say what domains and homologs alone would have predicted."
                )
            marked &= rows["beyond_sequence"].to_numpy()
        if self.outcome:
            if "outcome" not in rows:
                raise GenefuncError("Outcomes need `later_annotations`, and this study has none.")
            marked &= rows["outcome"].array == _chosen(self.outcome, [*OUTCOME_HELP], "outcome")
        return marked


_INITIALS = {"MF": ASPECTS["F"], "BP": ASPECTS["P"], "CC": ASPECTS["C"]}


def _chosen(given: str, choices: list[str], noun: str) -> str:
    """The choice that is named in full, or by its first or last words, in any spelling."""

    def words(text: str) -> str:
        return " ".join(text.lower().replace("_", " ").replace("-", " ").split())

    asked, spelt = words(given), {words(choice): choice for choice in choices}
    for fits in (str.__eq__, str.startswith, str.endswith):
        if len(found := [spelt[text] for text in spelt if fits(text, asked)]) == 1:
            return found[0]
    raise GenefuncError(f"'{given}' is no {noun} of this study. Choose from: {', '.join(choices)}.")
