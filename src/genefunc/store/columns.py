"""Where one term's scores lie, and how they are read."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy import sparse

from genefunc.model.coded import Coded
from genefunc.store.folders import DamagedFileError
from genefunc.store.rounding import unpack
from genefunc.store.tables import open_parquet, read_matrix, reading


@dataclass(slots=True)
class Column:
    """One term's scores, and whether they are stored as log-odds."""

    file: Path
    key: str
    log_odds: bool

    def read(self) -> np.ndarray:
        """The float32 values as stored."""
        raise NotImplementedError

    def coded(self) -> Coded:
        return Coded.of(self.read())


@dataclass(slots=True)
class PackedColumn(Column):
    """A stretch of a file, with a checksum of its own."""

    start: int
    size: int
    checksum: int

    def read(self) -> np.ndarray:
        return self.coded().scores()

    def coded(self) -> Coded:
        return unpack(self.packed())

    def packed(self) -> bytes:
        with reading(self.file), self.file.open("rb", buffering=0) as file:
            file.seek(self.start)
            content = file.read(self.size)
        if zlib.crc32(content) != self.checksum:
            raise DamagedFileError(self.file, "its checksum fails")
        return content


@dataclass(slots=True)
class FollowingColumn(PackedColumn):
    """A function of another method's column, which is looked up only when it is needed."""

    leader: Callable[[], Column]
    leaders_checksum: int

    def coded(self) -> Coded:
        leader = self.leader()
        if not isinstance(leader, PackedColumn) or leader.checksum != self.leaders_checksum:
            raise DamagedFileError(self.file, "the scores that it builds on were made anew")
        return unpack(self.packed(), leader.packed())


@dataclass(slots=True)
class JoinedColumn(Column):
    """One term of a table whose shards are blocks of genes. `order` puts the genes in place."""

    blocks: list[Column]
    order: np.ndarray

    def read(self) -> np.ndarray:
        return np.concatenate([block.read() for block in self.blocks]).take(self.order)


@dataclass(slots=True)
class SparseColumn(Column):
    """One term of a sparse shard. Its key is its row in the stored terms-by-genes matrix."""

    def read(self) -> np.ndarray:
        rows, row = sparse_rows(self.file), int(self.key)
        stored = slice(rows.indptr[row], rows.indptr[row + 1])
        values = np.zeros(rows.shape[1], np.float32)
        values[rows.indices[stored]] = rows.data[stored]
        return values


@dataclass(slots=True)
class ParquetColumn(Column):
    """A column of plain float32, as formats 1 and 2 have them."""

    def read(self) -> np.ndarray:
        with reading(self.file):
            file = _opened(self.file, self.file.stat().st_mtime_ns)
            return file.read([self.key], use_threads=False).column(0).to_numpy().copy()


def sparse_rows(path: Path) -> sparse.csr_array:
    with reading(path):
        return _loaded(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _loaded(path: Path, _modified: int) -> sparse.csr_array:
    return read_matrix(path)


@lru_cache(maxsize=128)
def _opened(path: Path, _modified: int) -> pq.ParquetFile:
    return open_parquet(path)
