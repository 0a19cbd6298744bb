"""A finished run, opened from Python."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.model.inputs import Source
from genefunc.model.labels import Labels
from genefunc.model.naming import ids_of
from genefunc.model.traits import Traits
from genefunc.progress import Step
from genefunc.store.index import INDEX, Index
from genefunc.store.migrations import FORMAT_1_TRAITS, with_dropped_negations
from genefunc.store.objects import Training, read_genes, read_labels
from genefunc.store.plan import resolved
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_table


def open_results(folder: str | PathLike[str]) -> "Results":
    """Open the results that a run wrote to `folder`. Scores are read when they are asked for."""
    path = Path(folder).absolute()
    if not (path / INDEX).exists():
        raise GenefuncError(f"{folder} holds no finished run: it has no {INDEX}.")
    index = Index.load(path)
    return Results(path, index.tables, index.parts)


class Results:
    """Scores, labels and accuracy of one study.

    `tables` lists each method's shards, the default method first, and `parts` names the other
    stored folders. Both are relative to `folder`.
    """

    def __init__(self, folder: Path, tables: dict[str, list[str]], parts: dict[str, Any]) -> None:
        self.folder, self.tables, self.parts = folder, tables, parts
        self._opened: dict[str, ScoreTable] = {}

    def __repr__(self) -> str:
        return f"<Results in {self.folder}: {', '.join(self.methods)}>"

    @property
    def methods(self) -> list[str]:
        return list(self.tables)

    @property
    def default_method(self) -> str:
        return self.methods[0]

    def scores(
        self,
        method: str | None = None,
        terms: str | Iterable[str] | None = None,
        genes: str | Iterable[str] | None = None,
    ) -> pd.DataFrame:
        """Genes by terms. By default, the default method's scores for all its genes and terms.

        Give terms by ID or name, and genes by ID or symbol. The table has their IDs, in that order.
        """
        table = self.table(method)
        columns, rows = table.terms, table.genes
        if terms is not None:
            columns = ids_of(terms, columns, lambda: self.annotations.ontology.terms["name"])
        if genes is not None:
            rows = ids_of(genes, rows, lambda: self.genes["symbol"])
        if unknown := columns.difference(table.terms).tolist():
            raise GenefuncError(
                f"{method or self.default_method} has no scores for {len(unknown)} of these terms, "
                f"such as {unknown[0]}. `results.table(method).terms` lists those that it has."
            )
        with Step("Reading the scores"):
            if genes is None:
                return pd.DataFrame(table.read(columns).T, rows, columns, copy=False)
            places = table.genes.get_indexer(rows)
            blocks = [table.read(block)[:, places] for block in table.blocks(columns)]
            return pd.DataFrame(np.vstack(blocks).T if blocks else None, rows, columns, copy=False)

    def labels(self) -> pd.DataFrame:
        """Booleans, genes by modelled terms: the propagated annotations, of test genes too."""
        labels, terms = self.annotations, self.terms.index
        return pd.DataFrame(labels.columns(terms).toarray(), labels.genes, terms, copy=False)

    def metrics(self) -> pd.DataFrame:
        """Accuracy, with a row per method, evaluation set and term."""
        return self.read("evaluation", "metrics")

    def choices(self) -> pd.DataFrame:
        """By term, the `method` that `ensemble` took, and each candidate's out-of-bag AUC."""
        return read_table(self.table("ensemble").shards[0] / "choices.parquet").set_index("term")

    def network(self) -> pd.DataFrame:
        """The learned network's edges, the most probable first."""
        if "network" not in self.parts:
            raise GenefuncError("This study learned no network: it has no `network` section.")
        return self.read("network", "edges")

    @cached_property
    def genes(self) -> pd.DataFrame:
        """By gene ID: `symbol`, `synonyms` and `is_test`."""
        return read_genes(self.part("genes"))

    @cached_property
    def symbols(self) -> pd.Series:
        """By gene ID, its symbol, or the ID again if it has none."""
        symbols = self.genes["symbol"]
        return symbols.mask(symbols == "", symbols.index.to_series())

    @cached_property
    def terms(self) -> pd.DataFrame:
        """The modelled terms by ID: `name`, `aspect`, `do_not_annotate` and training `size`.

        In a genome with no annotations, `size` counts the reference's proteins.
        """
        if "reference" not in self.parts:
            labels = self.training.labels
            return labels.ontology.terms.assign(size=labels.sizes).loc[self.training.terms]
        ontology, carried = self.annotations.ontology, self.table().sparse_terms
        ids = carried if self.is_new_genome else self.training.terms.union(carried)
        terms = ontology.terms[ontology.ids.isin(ids) & ~ontology.is_root]
        labels = self.reference if self.is_new_genome else self.training.labels
        return terms.assign(size=labels.sizes.reindex(terms.index, fill_value=0))

    @cached_property
    def is_new_genome(self) -> bool:
        """Whether the study has only its references to learn from."""
        return "reference" in self.parts and self.training.labels.annotations.empty

    @cached_property
    def reference(self) -> Labels:
        """The annotations of the references' proteins."""
        if "reference" not in self.parts:
            raise GenefuncError("This study has no `references`.")
        return read_labels(self.part("reference"))

    @cached_property
    def ruled_out_terms(self) -> pd.Index:
        """The terms that the study's taxon cannot have. No list or export offers them."""
        has_taxon = "taxon" in self.parts
        return pd.Index(self.read("taxon", "ruled_out")["term"] if has_taxon else [], dtype=str)

    @cached_property
    def traits(self) -> dict[str, Traits]:
        """By method: what it is, and what kind of scores it gives."""
        if "methods" not in self.parts:
            return FORMAT_1_TRAITS
        rows = self.read("methods", "methods").set_index("method").to_dict("index")
        return {method: Traits(**row) for method, row in rows.items()}

    @cached_property
    def training(self) -> Training:
        return Training.read(self.part("training"))

    @cached_property
    def annotations(self) -> Labels:
        """The annotations of all genes, test genes included."""
        labels = read_labels(self.part("labels"))
        # Lists and exports name a term by its place in this ontology, so it holds all they name.
        ontology = labels.ontology.joined(labels.negations.ontology)
        if "reference" in self.parts:
            carried = set().union(*(self.table(method).sparse_terms for method in self.methods))
            possible = carried.difference(self.ruled_out_terms)
            ontology = ontology.joined(self.reference.ontology.with_ancestors(possible))
        return self._with_negations(replace(labels, ontology=ontology), "annotations")

    @cached_property
    def later_annotations(self) -> Labels | None:
        if "later_labels" not in self.parts:
            return None
        later = read_labels(self.part("later_labels"))
        return self._with_negations(later, "evaluation.later_annotations")

    def _with_negations(self, labels: Labels, role: str) -> Labels:
        if len(labels.negations.rows) or "sources" not in self.parts:
            return labels
        return with_dropped_negations(labels, self.read("sources", "dropped"), role)

    @cached_property
    def sources(self) -> list[Source]:
        """What each input file was taken to be, with its checksum."""
        rows = self.read("sources", "sources").to_dict("records")
        lists = ("notes", "warnings", "origins")
        return [Source(**row | {name: list(row.get(name, ())) for name in lists}) for row in rows]

    def table(self, method: str | None = None) -> ScoreTable:
        """A method's scores, to be read in blocks of terms."""
        method = method or self.default_method
        if method not in self.tables:
            raise GenefuncError(f"{method} was not run. This study has: {', '.join(self.methods)}.")
        if method not in self._opened:
            self._opened[method] = ScoreTable(resolved(self.folder, self.tables[method]))
        return self._opened[method]

    def listed_table(self, method: str | None = None) -> ScoreTable:
        """As `table`, for lists and exports: a test gene's own annotations count too."""
        name = f"{method or self.default_method}_listed"
        if name not in self.parts:
            return self.table(method)
        if name not in self._opened:
            self._opened[name] = ScoreTable(self.paths(name))
        return self._opened[name]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The keys of the study that was run, with every default."""
        return json.loads(self.read("study", "study")["json"].item())

    def part(self, name: str) -> Path:
        return self.folder / self.parts[name]

    def paths(self, name: str) -> Any:
        return resolved(self.folder, self.parts[name])

    def read(self, part: str, table: str) -> pd.DataFrame:
        return read_table(self.part(part) / f"{table}.parquet")
