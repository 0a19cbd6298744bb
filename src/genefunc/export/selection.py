"""The gene-term pairs to export."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.evaluation.precision import Confidence
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.progress import track
from genefunc.results import Results


@dataclass(frozen=True)
class Selection:
    """What a user asked for. Each matrix is genes by the terms of `ontology`.

    Attributes
    ----------
    min_precision
        The least chance of being right that a prediction must have.
    with_known
        Whether known annotations go with the predictions.
    by_symbol
        Whether genes go by their symbols, where they have one of their own.
    """

    results: Results
    method: str
    min_precision: float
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
    def confident(self) -> sparse.csr_array:
        """The chance of each pair that reaches the precision, whether it is known or not."""
        table, curves = (
            self.results.table(self.method),
            self.results.read("evaluation", "precision"),
        )
        curves = curves[curves["method"] == self.method]
        confidence = Confidence(self.method, curves, table, self.results.terms["size"])
        if not confidence.is_known:
            raise GenefuncError(
                f"The precision of {self.method}'s scores is not known; choose another --method."
            )
        genes, terms, chances = [], [], []
        columns = list(zip(table.terms, self.ontology.ids.get_indexer(table.terms), strict=True))
        for term, column in track(columns, "Choosing the predictions", "terms"):
            (ranking,) = table.ranking([term])
            near = np.flatnonzero(ranking >= confidence.threshold(term, self.min_precision))
            chance = confidence(term, ranking[near])
            reached = chance >= self.min_precision
            genes.append(near[reached].astype(np.int32))
            terms.append(np.full(reached.sum(), column, np.int32))
            chances.append(chance[reached].astype(np.float32))
        places = np.concatenate(genes), np.concatenate(terms)
        return sparse.csr_array((np.concatenate(chances), places), self.labels.direct.shape)

    @cached_property
    def candidates(self) -> sparse.csr_array:
        """The confident pairs that are new, that no NOT rules out, and that say something."""
        telling = sparse.diags_array(
            ~self.ontology.terms["do_not_annotate"].to_numpy(bool), dtype="f4"
        )
        return without(self.confident @ telling, self.labels.matrix.tocsr() + self.labels.negated)

    def closed(self, pairs: sparse.csr_array) -> sparse.csr_array:
        """Boolean: the pairs, and those of all the terms above them but the roots."""
        below_roots = sparse.diags_array(~self.ontology.ids.isin(self.ontology.roots), dtype=bool)
        return pairs.astype(bool) @ self.ontology.ancestors @ below_roots


def without(values: sparse.csr_array, marked: sparse.csr_array) -> sparse.csr_array:
    return (values - values.multiply(marked.astype(bool))).tocsr()
