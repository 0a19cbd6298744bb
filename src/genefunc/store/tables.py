"""Parquet files, checksummed on writing and verified on reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from genefunc.store.folders import DamagedFileError, verify


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Say what to do about a stored file that cannot be read."""
    try:
        yield
    except (OSError, LookupError, pa.ArrowException) as error:
        raise DamagedFileError(path, error) from error


def open_parquet(path: Path) -> pq.ParquetFile:
    with reading(path):
        verify(path)
        return pq.ParquetFile(path, page_checksum_verification=True, pre_buffer=False)


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Store a table's columns. Its index is not kept."""
    columns = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    # Row numbers that only rise take a few bits each as differences, and 20 in a dictionary.
    rising = [n for n, c in table.items() if c.dtype == np.int32 and c.is_monotonic_increasing]
    pq.write_table(
        columns,
        path,
        compression="zstd",
        write_page_checksum=True,
        use_dictionary=[name for name in columns.column_names if name not in rising],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
    )


def read_table(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    with reading(path):
        return open_parquet(path).read(columns, use_threads=False).to_pandas(use_threads=False)


def write_matrix(path: Path, matrix: np.ndarray | sparse.csr_array) -> None:
    """Store a dense or sparse matrix as one flat table, with its shape in the metadata.

    Of a symmetric sparse matrix, one triangle is enough.
    """
    metadata = {"shape": " ".join(map(str, matrix.shape))}
    if isinstance(matrix, np.ndarray):
        cells = {"value": matrix.ravel()}
    else:
        if matrix.shape[0] == matrix.shape[1] and not (matrix != matrix.T).nnz:
            matrix, metadata["mirrored"] = sparse.triu(matrix), "true"
        entries = matrix.tocoo()
        cells = {"row": entries.row, "column": entries.col, "value": entries.data}
    table = pa.table(cells, metadata=metadata)
    # The high bytes of numbers pack well once they stand together.
    encodings = {name: "BYTE_STREAM_SPLIT" for name in cells if cells[name].dtype.kind in "fiu"}
    pq.write_table(
        table,
        path,
        compression="zstd",
        use_dictionary=False,
        column_encoding=encodings,
        write_page_checksum=True,
    )


def read_matrix(path: Path) -> Any:
    """A dense array or a `csr_array`, whichever was written."""
    with reading(path):
        table = open_parquet(path).read(use_threads=False)
    shape = tuple(map(int, table.schema.metadata[b"shape"].split()))
    cells = {name: table[name].to_numpy().copy() for name in table.column_names}
    if "row" not in cells:
        return cells["value"].reshape(shape)
    values, rows, columns = cells["value"], cells["row"], cells["column"]
    if b"mirrored" in table.schema.metadata:
        above = rows != columns
        # With the lower triangle first, each row is in order already.
        pairs = (values, values), (columns, rows), (rows, columns)
        values, rows, columns = (np.concatenate([low[above], high]) for low, high in pairs)
    return sparse.csr_array((values, (rows, columns)), shape=shape)
