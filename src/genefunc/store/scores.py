"""Genes-by-terms score tables, kept as shards of float32 columns.

A column is named by its key: a digest of all that its values depend on. Terms with one key share
a column, and a later run finds the column again by that key. A table that is nearly all zeros, as
those from homologs are, is one sparse shard instead.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from scipy import sparse

from genefunc.store.folders import MANIFEST, DamagedFileError, read_manifest
from genefunc.store.objects import read_genes
from genefunc.store.tables import (
    open_parquet,
    read_matrix,
    reading,
    write_matrix,
    write_numbers,
    write_table,
)

SCORES_PER_FILE = 2**23
SCORES_PER_BLOCK = 2**22
COLUMNS_PER_FILE = 512
SPARSE = "sparse.parquet"


@dataclass(frozen=True)
class Column:
    """Where one term's scores lie, and whether they are stored as log-odds."""

    file: Path
    key: str
    log_odds: bool

    def read(self) -> np.ndarray:
        """The float32 values as stored."""
        with reading(self.file):
            file = _opened(self.file, self.file.stat().st_mtime_ns)
            return file.read([self.key], use_threads=False).column(0).to_numpy().copy()


@dataclass(frozen=True)
class SparseColumn(Column):
    """One term of a sparse shard. Its key is its row in the stored terms-by-genes matrix."""

    def read(self) -> np.ndarray:
        rows, row = _sparse_rows(self.file), int(self.key)
        stored = slice(rows.indptr[row], rows.indptr[row + 1])
        values = np.zeros(rows.shape[1], np.float32)
        values[rows.indices[stored]] = rows.data[stored]
        return values


def _sparse_rows(path: Path) -> sparse.csr_array:
    with reading(path):
        return _loaded(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _loaded(path: Path, _modified: int) -> sparse.csr_array:
    return read_matrix(path)


@lru_cache(maxsize=128)
def _opened(path: Path, _modified: int) -> pq.ParquetFile:
    return open_parquet(path)


def write_scores(
    folder: Path,
    genes: pd.Index,
    keys: Mapping[str, str],
    columns: Iterable[tuple[str, np.ndarray]],
    log_odds: bool = False,
) -> dict[str, object]:
    """Write a shard, a few columns at a time, and return the facts for its manifest.

    `keys` maps each term to its key, and `columns` yields each key with its scores.
    """
    write_table(folder / "genes.parquet", pd.DataFrame({"gene": genes}))
    width = min(COLUMNS_PER_FILE, max(1, SCORES_PER_FILE // len(genes)))
    files: dict[str, str] = {}
    remaining = iter(columns)
    while batch := dict(pair for _, pair in zip(range(width), remaining, strict=False)):
        name = f"scores-{len(files)}.parquet"
        write_numbers(folder / name, {key: np.asarray(batch[key], np.float32) for key in batch})
        files.update(dict.fromkeys(batch, name))
    return {"log_odds": log_odds, "terms": {term: [files[key], key] for term, key in keys.items()}}


def write_sparse_scores(
    folder: Path, genes: pd.Index, terms: pd.Index, scores: sparse.sparray
) -> dict[str, object]:
    """Write a whole table, genes by terms, and return the facts for its manifest."""
    write_table(folder / "genes.parquet", pd.DataFrame({"gene": genes}))
    write_matrix(folder / SPARSE, sparse.csr_array(scores.T, dtype=np.float32)[terms.argsort()])
    return {"sparse_terms": sorted(terms)}


def shard_columns(folder: Path) -> dict[str, Column]:
    """The columns of a shard by term. An ensemble's shard points into other methods' shards."""
    manifest = read_manifest(folder)
    try:
        if "sparse_terms" in manifest:
            file, rows = folder / SPARSE, enumerate(manifest["sparse_terms"])
            return {term: SparseColumn(file, str(row), False) for row, term in rows}
        if "borrowed" in manifest:
            # The way up from a linked folder is to be taken by name, not through the link.
            names = {*manifest["borrowed"].values()}
            lenders = {name: shard_columns(Path(os.path.normpath(folder / name))) for name in names}
            return {term: lenders[name][term] for term, name in manifest["borrowed"].items()}
        paths = {name: folder / name for name in manifest["files"]}
        return {
            term: Column(paths[name], key, manifest["log_odds"])
            for term, (name, key) in manifest["terms"].items()
        }
    except (KeyError, ValueError) as error:
        raise DamagedFileError(folder / MANIFEST, f"it lacks {error}") from error


class ScoreTable:
    """One method's scores, read term by term from its shards."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self.shards = list(shards)
        self.columns = {t: c for shard in self.shards for t, c in shard_columns(shard).items()}

    @cached_property
    def genes(self) -> pd.Index:
        return read_genes(self.shards[0]).index

    @cached_property
    def terms(self) -> pd.Index:
        return pd.Index(sorted(self.columns), name="term", dtype=str)

    @cached_property
    def is_sparse(self) -> bool:
        return (self.shards[0] / SPARSE).exists()

    def matrix(self) -> sparse.csc_array:
        """Genes by terms, of a sparse table. It is shared, and must not be changed."""
        return _sparse_rows(self.shards[0] / SPARSE).T

    @cached_property
    def sparse_terms(self) -> pd.Index:
        """Those of the last shard, if it is sparse. Dense shards may come before it."""
        is_sparse = [isinstance(self.columns[term], SparseColumn) for term in self.terms.tolist()]
        return self.terms[np.array(is_sparse, bool)]

    @cached_property
    def dense_terms(self) -> pd.Index:
        return self.terms.difference(self.sparse_terms)

    def sparse_scores(self, terms: pd.Index) -> sparse.csr_array:
        """Genes by any terms: what the sparse shard holds of them."""
        found = np.flatnonzero(terms.isin(self.sparse_terms))
        if not len(found):
            return sparse.csr_array((len(self.genes), len(terms)), dtype=np.float32)
        stored = _sparse_rows(self.shards[-1] / SPARSE)
        rows = [int(self.columns[term].key) for term in terms[found].tolist()]
        shape = len(terms), stored.shape[0]
        pick = sparse.csr_array((np.ones(len(found), np.float32), (found, rows)), shape)
        return (pick @ stored).T.tocsr()

    def ranking(self, terms: Sequence[str] | pd.Index, dtype: type = np.float32) -> np.ndarray:
        """Terms by genes: the stored values, which order genes as the scores do."""
        block: np.ndarray = np.empty((len(terms), len(self.genes)), dtype)
        for row, term in zip(block, terms, strict=True):
            row[:] = self.columns[term].read()
        return block

    def read(self, terms: Sequence[str] | pd.Index) -> np.ndarray:
        """Terms by genes. Probabilities stored as log-odds come as float64, to keep their order."""
        log_odds = np.array([self.columns[term].log_odds for term in terms], bool)
        block = self.ranking(terms, np.float64 if log_odds.any() else np.float32)
        for row in np.flatnonzero(log_odds):
            block[row] = 1 / (1 + np.exp(-block[row]))
        return block

    def blocks(self, terms: pd.Index | None = None) -> Iterator[pd.Index]:
        """The terms in groups whose scores fit easily in memory."""
        terms = self.terms if terms is None else terms
        step = max(1, SCORES_PER_BLOCK // len(self.genes))
        return (terms[start : start + step] for start in range(0, len(terms), step))
