"""The data model as the tables of a stored folder."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels, Negations
from genefunc.model.negatives import Negatives, Policy
from genefunc.model.ontology import Ontology
from genefunc.store.tables import read_matrix, read_table, write_matrix, write_table

Parts = Mapping[str, pd.DataFrame | np.ndarray | sparse.csr_array | Path]
"""Tables and matrices by file name, without the suffix, and files to copy by their whole name."""


def write_parts(folder: Path, parts: Parts) -> None:
    for name, part in parts.items():
        if isinstance(part, Path):
            shutil.copyfile(part, folder / name)
        else:
            write: Any = write_table if isinstance(part, pd.DataFrame) else write_matrix
            write(folder / f"{name}.parquet", part)


def read_genes(folder: Path) -> pd.DataFrame:
    """The folder's table of genes, indexed by ID."""
    return read_table(folder / "genes.parquet").set_index("gene")


def dataset_parts(dataset: Dataset) -> Parts:
    series = {} if dataset.series is None else {"series": dataset.series}
    return {
        "genes": pd.DataFrame({"gene": dataset.genes}),
        "features": pd.DataFrame({"feature": dataset.features, "kind": dataset.kind, **series}),
        "values": dataset.values,
    }


def read_dataset(folder: Path) -> Dataset:
    features = read_table(folder / "features.parquet")
    return Dataset(
        kind=features["kind"].iloc[0],
        genes=read_genes(folder).index,
        features=pd.Index(features["feature"]),
        values=read_matrix(folder / "values.parquet"),
        series=features["series"].tolist() if "series" in features else None,
    )


def label_parts(labels: Labels) -> Parts:
    negations = labels.negations
    negated = {"negations": negations.rows, **_ontology_parts(negations.ontology, "negated_")}
    return {
        "genes": pd.DataFrame({"gene": labels.genes}),
        **_ontology_parts(labels.ontology),
        "annotations": labels.annotations,
        **(negated if len(negations.rows) else {}),
    }


def read_labels(folder: Path) -> Labels:
    annotations, negations = read_table(folder / "annotations.parquet"), Negations.none()
    if "tool" not in annotations:
        annotations["tool"] = ""  # Format 1 has no such column.
    if (path := folder / "negations.parquet").exists():
        negations = Negations(read_table(path), _read_ontology(folder, "negated_"))
    return Labels(read_genes(folder).index, _read_ontology(folder), annotations, negations)


def _ontology_parts(ontology: Ontology, prefix: str = "") -> Parts:
    return {
        f"{prefix}ontology": ontology.terms.reset_index(),
        f"{prefix}edges": ontology.edges.sort_values(["child", "parent"]),
    }


def _read_ontology(folder: Path, prefix: str = "") -> Ontology:
    terms = read_table(folder / f"{prefix}ontology.parquet").set_index("term")
    return Ontology.from_edges(terms, read_table(folder / f"{prefix}edges.parquet"))


@dataclass(frozen=True)
class Training:
    """All that a learner may know about labels.

    Attributes
    ----------
    labels
        Over all genes, with no annotation for a test gene.
    is_test
        Marks the genes that are held out.
    terms
        The terms to model.
    negatives
        Which training genes count as lacking a term.
    """

    labels: Labels
    is_test: np.ndarray
    terms: pd.Index
    negatives: Policy = "all"

    @property
    def genes(self) -> pd.Index:
        return self.labels.genes

    def parts(self) -> Parts:
        return {
            **label_parts(self.labels),
            "genes": pd.DataFrame({"gene": self.genes, "is_test": self.is_test}),
            "terms": pd.DataFrame({"term": self.terms}),
            **(
                {}
                if self.negatives == "all"
                else {"policy": pd.DataFrame({"negatives": [self.negatives]})}
            ),
        }

    @classmethod
    def read(cls, folder: Path) -> "Training":
        terms = pd.Index(read_table(folder / "terms.parquet")["term"])
        policy = folder / "policy.parquet"
        negatives = read_table(policy)["negatives"].tolist() if policy.exists() else []
        return cls(read_labels(folder), read_genes(folder)["is_test"].to_numpy(), terms, *negatives)

    def positives(self, term: str) -> np.ndarray:
        """The rows of a term's positive genes."""
        matrix, column = self.labels.matrix, self._columns[term]
        return matrix.indices[matrix.indptr[column] : matrix.indptr[column + 1]]

    def states(self, term: str) -> np.ndarray:
        """For each gene, 1 if it is a positive of the term, 0 if a negative, -1 if unlabelled."""
        states = -(self.is_test | self._negatives.doubted(self._columns[term])).astype(np.int8)
        states[self.positives(term)] = 1
        return states

    @cached_property
    def _negatives(self) -> Negatives:
        return Negatives(self.labels, self.negatives)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.labels.ontology.ids.tolist())}
