"""The gene-term pairs to export."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.model.go import COMPLEX, COMPLEXES
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.report.negations import resting_on_negations, ruled_out
from genefunc.report.pairs import without
from genefunc.report.probabilities import (
    by_term,
    confidence_of,
    default_thresholds,
    event_in_words,
    expected_quality,
    probable_pairs,
)
from genefunc.report.standing import Standing
from genefunc.results import Results
from genefunc.store.scores import ScoreTable
from genefunc.version import __version__


class BlindResults(Results):
    """Results in whose lists, too, a test gene's own annotations have no say."""

    def listed_table(self, method: str | None = None) -> ScoreTable:
        return self.table(method)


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
    genes
        The positions of the only genes to export, in rising order. None stands for all.
    remarks
        What a writer has changed, assumed or left out, for the user to read.
    """

    results: Results
    method: str
    min_precision: float | None
    with_known: bool = True
    by_symbol: bool = False
    genes: np.ndarray | None = None
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def labels(self) -> Labels:
        labels = self.results.annotations
        if self.genes is None:
            return labels
        rows = labels.annotations
        return replace(labels, annotations=rows[rows["gene"].isin(labels.genes[self.genes])])

    @cached_property
    def is_chosen(self) -> np.ndarray:
        """Marks the genes to export."""
        every = np.arange(len(self.results.genes))
        return np.isin(every, every if self.genes is None else self.genes)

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

    @property
    def meaning(self) -> list[str]:
        """In sentences, what the predictions' probabilities say."""
        caution = Standing.of(self.results.annotations).caution
        event = event_in_words(self.results, self.method)
        return list(filter(None, [event, self._expectation(), caution]))

    def _expectation(self) -> str:
        """Validation measured these at each aspect's own threshold, and at no other."""
        quality = expected_quality(self.results, self.method).dropna()
        if self.min_precision is not None or quality.empty:
            return ""
        figures = (
            f"{row.precision:.2f} and {row.recall:.2f} in {row.Index}"
            for row in quality.itertuples()
        )
        return f"In that sense, expect a precision and a recall of {', '.join(figures)}."

    @property
    def heading(self) -> list[str]:
        """The same, for the comments at the top of a file."""
        which = f"Predictions of genefunc {__version__}, by {self.method}"
        return [
            f"{which}, with a probability of at least {self.threshold_in_words}.",
            *self.meaning,
        ]

    @cached_property
    def confident(self) -> sparse.csr_array:
        """The chance of each pair that reaches the precision, whether it is known or not."""
        if not confidence_of(self.results, self.method).is_known:
            raise GenefuncError(
                f"The precision of {self.method}'s scores is not known; choose another --method."
            )
        least = by_term(self.results, self.thresholds)
        pairs = probable_pairs(self.results, self.method, least, self.genes)
        return sparse.diags_array(self.is_chosen, dtype="f4").tocsr() @ pairs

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

    @property
    def stated(self) -> sparse.csr_array:
        """Boolean: the candidates, with the direct annotations if those are wanted."""
        pairs = self.candidates.astype(bool)
        return pairs + self.labels.direct if self.with_known else pairs

    def subset(self, name: str) -> pd.Series:
        """The terms of one of the ontology's subsets."""
        return self.subsets["term"][self.subsets["subset"] == name]

    @cached_property
    def subsets(self) -> pd.DataFrame:
        if "subsets" in self.results.parts:
            return self.results.read("subsets", "subsets")
        # Formats 1 and 2 store no subsets, and cannot tell a complex from a part of one.
        complexes = self.ontology.ids[self.ontology.ancestors @ (self.ontology.ids == COMPLEX)]
        return pd.DataFrame({"subset": COMPLEXES, "term": complexes}, dtype=str)

    def closed(self, pairs: sparse.csr_array) -> sparse.csr_array:
        """Boolean: the pairs, and those of all the terms above them but the roots."""
        below_roots = sparse.diags_array(~self.ontology.is_root, dtype=bool)
        return pairs.astype(bool) @ self.ontology.ancestors @ below_roots
