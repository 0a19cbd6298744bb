"""Proteins, references, constraints and hits, from the tables of stored folders."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.sequences.constraints import Constraints
from genefunc.sequences.reference import Lineage, Proteins, Reference
from genefunc.store.objects import read_labels
from genefunc.store.tables import read_matrix, read_table

VECTORS = "vectors.parquet"


def read_sequences(folder: Path) -> pd.Series:
    """Indexed by the position that hits give for each."""
    return read_table(folder / "sequences.parquet").set_index("position")["sequence"]


def read_hits(folders: Iterable[Path], columns: list[str] | None = None) -> pd.DataFrame:
    tables = (read_table(folder / "hits.parquet", columns) for folder in folders)
    return pd.concat(tables, ignore_index=True)


def read_embeddings(folders: Iterable[Path]) -> np.ndarray | None:
    parts = [read_matrix(folder / VECTORS) for folder in folders]
    return np.concatenate(parts) if parts else None


def read_lineages(folder: Path) -> dict[int, Lineage]:
    lineages: dict[int, dict[int, str]] = {}
    for taxon, ancestor, rank in read_table(folder / "lineages.parquet").itertuples(index=False):
        lineages.setdefault(taxon, {})[ancestor] = rank
    return dict(lineages)


def read_reference(
    folder: Path, sequences: Path | None = None, embeddings: Iterable[Path] = ()
) -> Reference:
    """Without a folder of `sequences`, they are left empty."""
    labels = read_labels(folder)
    texts = read_sequences(sequences).tolist() if sequences else [""] * len(labels.genes)
    taxa = read_table(folder / "proteins.parquet", ["taxon"])["taxon"].to_numpy(np.int64)
    proteins = Proteins(labels.genes, texts, taxa, read_embeddings(embeddings))
    return Reference(proteins, labels, read_lineages(folder))


def as_constraints(rows: pd.DataFrame) -> Constraints:
    """From a table with the columns `subject`, `relation` and `taxon`."""
    only_in, never_in, unions = (
        rows[rows["relation"] == relation].rename(columns={"subject": "term"})[["term", "taxon"]]
        for relation in ("only_in", "never_in", "union_of")
    )
    members = {str(union): set(taxa) for union, taxa in unions.groupby("term")["taxon"]}
    return Constraints(only_in, never_in, members)
