"""Annotations, propagated up the ontology."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.ontology import Ontology


@dataclass(frozen=True)
class Labels:
    """Which genes have which terms.

    Attributes
    ----------
    genes
        The study's gene IDs, sorted.
    ontology
        The terms that have at least one gene.
    annotations
        Direct positive annotations, sorted and distinct, with the columns `gene`, `term`,
        `evidence` (empty if unknown) and `date` (NaT if unknown).
    """

    genes: pd.Index
    ontology: Ontology
    annotations: pd.DataFrame

    @classmethod
    def of(cls, genes: pd.Index, ontology: Ontology, annotations: pd.DataFrame) -> "Labels":
        """Build from annotations in any order, whose genes and terms are all known."""
        columns = ["gene", "term", "evidence", "date"]
        rows = annotations[columns].drop_duplicates().sort_values(columns, ignore_index=True)
        return cls(genes, ontology.with_ancestors(rows["term"].unique()), rows)

    def where(self, kept: pd.Series | np.ndarray) -> "Labels":
        """The labels that the marked rows of `annotations` give."""
        return Labels.of(self.genes, self.ontology, self.annotations[kept])

    @cached_property
    def direct(self) -> sparse.csr_array:
        """Boolean, genes by the ontology's terms, before propagation."""
        rows = self.genes.get_indexer(self.annotations["gene"])
        columns = self.ontology.ids.get_indexer(self.annotations["term"])
        shape = len(self.genes), len(self.ontology.ids)
        return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)

    @cached_property
    def matrix(self) -> sparse.csc_array:
        """Boolean, genes by the ontology's terms, after propagation."""
        return (self.direct @ self.ontology.ancestors).tocsc().sorted_indices()

    @property
    def sizes(self) -> pd.Series:
        """The number of genes of each term."""
        return pd.Series(np.diff(self.matrix.indptr), self.ontology.ids)

    @property
    def annotated(self) -> np.ndarray:
        """Marks the genes of which something is known: a root alone says nothing."""
        return self.direct @ ~self.ontology.ids.isin(self.ontology.roots)

    def columns(self, terms: Sequence[str] | pd.Index) -> sparse.csc_array:
        """Boolean, genes by the given terms. A term that no gene has is all false."""
        found = self.ontology.ids.get_indexer(terms)
        known = np.flatnonzero(found >= 0)
        shape = len(self.ontology.ids), len(found)
        pick = sparse.csc_array((np.ones(len(known), bool), (found[known], known)), shape=shape)
        return (self.matrix @ pick).tocsc().sorted_indices()
