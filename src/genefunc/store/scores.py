"""Genes-by-terms score tables, kept as shards of packed columns.

A column is named by its key: a digest of all that its values depend on. Terms with one key share
a column, and a later run finds the column again by that key. A shard holds some of the terms, or
all terms for a block of genes. A table that is nearly all zeros, as those from homologs are, is one
sparse shard instead.
"""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import chain, starmap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.picking import picking
from genefunc.store.columns import (
    Column,
    FollowingColumn,
    JoinedColumn,
    PackedColumn,
    ParquetColumn,
    SparseColumn,
    sparse_rows,
)
from genefunc.store.folders import MANIFEST, DamagedFileError, read_manifest
from genefunc.store.objects import read_genes
from genefunc.store.rounding import BY_RANK, Rounding, pack, pack_following
from genefunc.store.tables import read_matrix, write_matrix, write_table

SCORES_PER_BLOCK = 2**22
BYTES_PER_FILE = 2**24
LEAST_LIVE_SHARE = 0.8
"""An earlier file is linked, not copied from, if so much of it is still in use."""
SPARSE = "sparse.parquet"
ROWS = "rows.parquet"


def write_scores(
    folder: Path,
    genes: pd.Index,
    keys: Mapping[str, str],
    columns: Iterable[tuple[str, np.ndarray]],
    log_odds: bool = False,
    rounding: Rounding = BY_RANK,
    rows: np.ndarray | None = None,
    unchanged: Iterable[PackedColumn] = (),
    leaders: Mapping[str, PackedColumn] | None = None,
) -> dict[str, object]:
    """Write a shard, a column at a time, and return the facts for its manifest.

    `keys` maps each term to its key, and `columns` yields each key with its scores, except for
    those that are `unchanged` in an earlier shard. With `rows`, the scores are of those genes only.
    `leaders` has, by term, the column of another table of which the term's scores are a function.
    """
    write_table(folder / "genes.parquet", pd.DataFrame({"gene": genes}))
    if rows is not None:
        write_matrix(folder / ROWS, rows)
    places: dict[str, list[Any]] = {}
    checksums: dict[str, int] = {}
    copied = ((old.key, old.packed()) for old in _link(folder, unchanged, places, checksums))
    led = {keys[term]: leader for term, leader in (leaders or {}).items()}

    def pack_one(key: str, scores: np.ndarray) -> tuple[str, bytes]:
        if key in led:
            return key, pack_following(scores, led[key].packed())
        return key, pack(scores, rounding, len(genes))

    packed = chain(copied, starmap(pack_one, columns))
    for first in packed:
        name = f"scores-{len(checksums)}.bin"
        with (folder / name).open("xb") as file:
            checksums[name] = 0
            for key, content in chain([first], packed):
                places[key] = [name, key, file.tell(), len(content), zlib.crc32(content)]
                checksums[name] = zlib.crc32(content, checksums[name])
                file.write(content)
                if file.tell() >= BYTES_PER_FILE:
                    break
    terms = {term: places[key] for term, key in keys.items()}
    followed = {
        term: [os.path.relpath(leader.file.parent, folder), leader.checksum]
        for term, leader in (leaders or {}).items()
    }
    return {"log_odds": log_odds, "terms": terms, "leaders": followed, "checksums": checksums}


def _link(
    folder: Path,
    columns: Iterable[PackedColumn],
    places: dict[str, list[Any]],
    checksums: dict[str, int],
) -> list[PackedColumn]:
    """Take in earlier files by hard links, and return the columns that have to be copied.

    Either folder can then be deleted, moved or copied without regard to the other.
    """
    by_file, left = defaultdict(list), []
    for column in columns:
        by_file[column.file].append(column)
    for file, live in by_file.items():
        name, manifest = f"scores-{len(checksums)}.bin", read_manifest(file.parent)
        # Not every file system has hard links.
        with suppress(OSError):
            if sum(one.size for one in live) >= LEAST_LIVE_SHARE * manifest["files"][file.name]:
                os.link(file, folder / name)
                checksums[name] = manifest["checksums"][file.name]
                places |= {c.key: [name, c.key, c.start, c.size, c.checksum] for c in live}
                continue
        left += live
    return left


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
        # The way up from a linked folder is to be taken by name, not through the link.
        other = cache(lambda name: shard_columns(Path(os.path.normpath(folder / name))))
        if "borrowed" in manifest:
            return {term: other(name)[term] for term, name in manifest["borrowed"].items()}
        paths, columns = {name: folder / name for name in manifest["files"]}, dict[str, Column]()
        for term, (name, key, *stretch) in manifest["terms"].items():
            common: list[Any] = [paths[name], key, manifest["log_odds"], *stretch]
            if term in manifest.get("leaders", ()):
                shard, checksum = manifest["leaders"][term]
                common += [partial(lambda shard, term: other(shard)[term], shard, term), checksum]
                columns[term] = FollowingColumn(*common)
            else:
                columns[term] = (PackedColumn if stretch else ParquetColumn)(*common)
        return columns
    except (KeyError, ValueError) as error:
        raise DamagedFileError(folder / MANIFEST, f"it lacks {error}") from error


def _joined_columns(blocks: list[Path], order: np.ndarray) -> dict[str, Column]:
    each = [shard_columns(block) for block in blocks]
    if len(each) == 1 and np.array_equal(order, np.arange(len(order))):
        return each[0]
    return {
        term: JoinedColumn(one.file, one.key, one.log_odds, [own[term] for own in each], order)
        for term, one in each[0].items()
    }


class ScoreTable:
    """One method's scores, read term by term from its shards."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self.shards = list(shards)
        blocks = [shard for shard in self.shards if (shard / ROWS).exists()]
        self._rows: np.ndarray | None = None
        self.columns: dict[str, Column] = {}
        if blocks:
            # A gene that is in two blocks takes its scores from the later one.
            rows = np.concatenate([read_matrix(block / ROWS) for block in blocks])
            self._rows, from_end = np.unique(rows[::-1], return_index=True)
            self.columns = _joined_columns(blocks, len(rows) - 1 - from_end)
        for shard in self.shards:
            if shard not in blocks:
                self.columns |= shard_columns(shard)

    @cached_property
    def genes(self) -> pd.Index:
        """Of blocks of genes, those that the given shards hold."""
        genes = read_genes(self.shards[0]).index
        return genes if self._rows is None else genes[self._rows]

    @cached_property
    def terms(self) -> pd.Index:
        return pd.Index(sorted(self.columns), name="term", dtype=str)

    @cached_property
    def is_sparse(self) -> bool:
        return (self.shards[0] / SPARSE).exists()

    def matrix(self) -> sparse.csc_array:
        """Genes by terms, of a sparse table. It is shared, and must not be changed."""
        return sparse_rows(self.shards[0] / SPARSE).T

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
        stored = sparse_rows(self.shards[-1] / SPARSE)
        rows = np.full(len(terms), -1)
        rows[found] = [int(self.columns[term].key) for term in terms[found].tolist()]
        return (picking(rows, stored.shape[0]).T @ stored).T.tocsr()

    def ranking(self, terms: Sequence[str] | pd.Index, dtype: type = np.float32) -> np.ndarray:
        """Terms by genes: the stored values, which order genes as the scores do."""
        block: np.ndarray = np.empty((len(terms), len(self.genes)), dtype)
        read: dict[tuple[Path, str], np.ndarray] = {}
        for row, term in zip(block, np.asarray(terms), strict=True):
            column = self.columns[term]
            # Terms with the same genes share a column.
            same = read.setdefault((column.file, column.key), row)
            row[:] = column.read() if same is row else same
        return block

    def read(self, terms: Sequence[str] | pd.Index) -> np.ndarray:
        """Terms by genes. Probabilities stored as log-odds come as float64, to keep their order."""
        log_odds = np.array([self.columns[term].log_odds for term in np.asarray(terms)], bool)
        block = self.ranking(terms, np.float64 if log_odds.any() else np.float32)
        for row in np.flatnonzero(log_odds):
            block[row] = 1 / (1 + np.exp(-block[row]))
        return block

    def blocks(self, terms: pd.Index | None = None) -> Iterator[pd.Index]:
        """The terms in groups whose scores fit easily in memory."""
        terms = self.terms if terms is None else terms
        step = max(1, SCORES_PER_BLOCK // len(self.genes))
        return (terms[start : start + step] for start in range(0, len(terms), step))
