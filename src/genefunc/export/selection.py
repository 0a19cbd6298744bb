"""The gene-term pairs to export."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.report.negations import resting_on_negations, ruled_out
from genefunc.report.pairs import without
from genefunc.report.probabilities import by_term, confidence_of, default_thresholds, probable_pairs
from genefunc.results import Results


@dataclass(frozen=True)
class Selection:
    """What a user asked for. Each matrix is genes by the terms of `ontology`.

    Attributes
    ----------
    min_precision
        The least chance of being right that a prediction must have. None stands for the study's
        own threshold in each aspect.
    with_known
        Whether known annotations go with the predictions.
    by_symbol
        Whether genes go by their symbols, where they have one of their own.
    """

    results: Results
    method: str
    min_precision: float | None
    with_known: bool = True
    by_symbol: bool = False

    @property
    def labels(self) -> Labels:
        return self.results.annotations

    @property
    def ontology(self) -> Ontology:
        return self.labels.ontology

    @cached_property
    def gene_names(self) -> pd.Index:
        ids, symbols = self.labels.genes, self.results.genes["symbol"].loc[self.labels.genes]
        if not self.by_symbol:
            return ids
        unfit = (symbols == "") | symbols.duplicated(keep=False) | symbols.isin(ids)
        return pd.Index(symbols.mask(unfit, ids.to_series()))

    @cached_property
    def thresholds(self) -> pd.Series:
        """By aspect."""
        defaults = default_thresholds(self.results, self.method)
        return (
            defaults
            if self.min_precision is None
            else pd.Series(self.min_precision, defaults.index)
        )

    @property
    def threshold_in_words(self) -> str:
        if self.thresholds.nunique() == 1:
            return f"{self.thresholds.iloc[0]:g}"
        return ", ".join(f"{least:g} in {aspect}" for aspect, least in self.thresholds.items())

    @cached_property
    def confident(self) -> sparse.csr_array:
        """The chance of each pair that reaches the precision, whether it is known or not."""
        if not confidence_of(self.results, self.method).is_known:
            raise GenefuncError(
                f"The precision of {self.method}'s scores is not known; choose another --method."
            )
        return probable_pairs(self.results, self.method, by_term(self.results, self.thresholds))

    @cached_property
    def ruled_out(self) -> sparse.csr_array:
        return ruled_out(self.labels, resting_on_negations(self.results, self.method))

    @cached_property
    def candidates(self) -> sparse.csr_array:
        """The confident pairs that are new, that no NOT rules out, and that say something."""
        telling = sparse.diags_array(
            ~self.ontology.terms["do_not_annotate"].to_numpy(bool), dtype="f4"
        )
        return without(self.confident @ telling, self.labels.matrix.tocsr() + self.ruled_out)

    def closed(self, pairs: sparse.csr_array) -> sparse.csr_array:
        """Boolean: the pairs, and those of all the terms above them but the roots."""
        below_roots = sparse.diags_array(~self.ontology.ids.isin(self.ontology.roots), dtype=bool)
        return pairs.astype(bool) @ self.ontology.ancestors @ below_roots
