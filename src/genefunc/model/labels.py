"""Annotations, propagated up the ontology."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.ontology import Ontology
from genefunc.model.picking import picking

DAYS_PER_YEAR = 365.25


@dataclass(frozen=True)
class Negations:
    """What curators have ruled out with NOT. It holds for the term and for all below it.

    Attributes
    ----------
    rows
        Sorted and distinct, with the columns `gene`, `term` and `evidence` (empty if unknown).
    ontology
        The negated terms and all above them, whether or not any gene has them.
    """

    rows: pd.DataFrame
    ontology: Ontology

    @classmethod
    def of(cls, ontology: Ontology, rows: pd.DataFrame) -> "Negations":
        columns = ["gene", "term", "evidence"]
        rows = rows[columns].astype(str).drop_duplicates().sort_values(columns, ignore_index=True)
        return cls(rows, ontology.with_ancestors(rows["term"].unique()))

    @classmethod
    def none(cls) -> "Negations":
        terms = pd.DataFrame(
            {"name": "", "aspect": "", "do_not_annotate": False, "former_ids": ""},
            pd.Index([], name="term", dtype=str),
        )
        rows = pd.DataFrame(columns=["gene", "term", "evidence"], dtype=str)
        return cls(rows, Ontology(terms, sparse.csr_array((0, 0), dtype=bool)))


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
        `evidence` (empty if unknown), `date` (NaT if unknown) and `tool` (the program that
        predicted the annotation, such as `eggNOG-mapper`; empty for all others). If a file had
        no dates, there may be a column `reference`, with one that the annotation cites.
    negations
        The annotations with NOT. A pair may be both stated and negated.
    """

    genes: pd.Index
    ontology: Ontology
    annotations: pd.DataFrame
    negations: Negations = field(default_factory=Negations.none)

    @classmethod
    def of(
        cls,
        genes: pd.Index,
        ontology: Ontology,
        annotations: pd.DataFrame,
        negations: Negations | None = None,
    ) -> "Labels":
        """Build from annotations in any order, whose genes and terms are all known."""
        columns = ["gene", "term", "evidence", "date", "tool"]
        rows = annotations.assign(tool=annotations.get("tool", "")).filter([*columns, "reference"])
        if "reference" in rows:
            rows["reference"] = rows["reference"].astype(object).fillna("").astype(str)
            rows = rows.sort_values("reference")
        rows = rows.drop_duplicates(columns).sort_values(columns, ignore_index=True)
        rows = rows.astype(dict.fromkeys(["gene", "term", "evidence", "tool"], str))
        used = ontology.with_ancestors(rows["term"].unique())
        return cls(genes, used, rows, negations or Negations.none())

    @classmethod
    def none(cls, genes: pd.Index, ontology: Ontology) -> "Labels":
        """Of genes that nobody has annotated."""
        rows = pd.DataFrame(columns=["gene", "term", "evidence"], dtype=str)
        return cls.of(genes, ontology, rows.assign(date=np.array([], "datetime64[us]")))

    def where(self, kept: pd.Series | np.ndarray) -> "Labels":
        """The labels that the marked rows of `annotations` give, with all the negations."""
        return Labels.of(self.genes, self.ontology, self.annotations[kept], self.negations)

    def hiding(self, genes: Iterable[str]) -> "Labels":
        """The labels with nothing said of the given genes, for or against."""
        hidden, negated = list(genes), self.negations.rows
        return replace(
            self.where(~self.annotations["gene"].isin(hidden)),
            negations=Negations.of(self.negations.ontology, negated[~negated["gene"].isin(hidden)]),
        )

    @property
    def dates(self) -> pd.Series:
        """Of the annotations. Electronic ones are made anew for each release, so they have none."""
        return self.annotations["date"].mask(self.annotations["evidence"] == "IEA")

    @property
    def last_date(self) -> pd.Timestamp:
        """It passes over the latest thousandth of the dates, which may be mistyped."""
        return pd.Timestamp(self.dates.quantile(0.999, interpolation="higher"))

    @cached_property
    def direct(self) -> sparse.csr_array:
        """Boolean, genes by the ontology's terms, before propagation."""
        return self._marked(self.annotations)

    @cached_property
    def negated(self) -> sparse.csr_array:
        """Boolean, genes by the ontology's terms: the negated terms, and all below them."""
        rows = self.negations.rows
        stated = self._marked(rows[rows["term"].isin(self.ontology.ids)])
        return sparse.csr_array(stated @ self.ontology.ancestors.T)

    def _marked(self, pairs: pd.DataFrame) -> sparse.csr_array:
        rows = self.genes.get_indexer(pairs["gene"])
        columns = self.ontology.ids.get_indexer(pairs["term"])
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
        return self.direct @ ~self.ontology.is_root

    def columns(self, terms: Sequence[str] | pd.Index) -> sparse.csc_array:
        """Boolean, genes by the given terms. A term that no gene has is all false."""
        pick = picking(self.ontology.ids.get_indexer(terms), len(self.ontology.ids), bool)
        return (self.matrix @ pick).tocsc().sorted_indices()
