"""Tables as scripts, which a page can load from disk. `assets/data.js` reads them."""

import base64
import json
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

_NARROWED = {"int64": "int32", "float64": "float32"}


def write_packed(path: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    """Numbers go into one compressed buffer; text goes there as positions in a list of labels."""
    buffer, described = bytearray(), {}
    for name, table in tables.items():
        columns = {}
        for title, column in table.items():
            labels = None
            if pd.api.types.is_numeric_dtype(column):
                values = column.to_numpy()
            else:
                values, distinct = pd.factorize(column)
                labels = distinct.tolist()
            kind = _NARROWED.get(values.dtype.name, values.dtype.name)
            start = len(buffer)
            buffer += values.astype(np.dtype(kind).newbyteorder("<")).tobytes()
            columns[title] = {"type": kind, "start": start, "end": len(buffer), "labels": labels}
        described[name] = {"length": len(table), "columns": columns}
    packed = {"tables": described, "bytes": base64.b64encode(zlib.compress(buffer, 1)).decode()}
    path.write_text(f"receive({json.dumps(packed)});\n", encoding="ascii")


def write_in_pieces(
    stem: Path, tables: Mapping[str, tuple[np.ndarray, pd.DataFrame]], items: int, per_file: int
) -> None:
    """Share rows out to files by their item, given beside each table, and keep their order."""
    n_files = -(-items // per_file)
    pieces = {}
    for name, (owners, table) in tables.items():
        order = np.argsort(owners // per_file, kind="stable")
        pieces[name] = (
            table,
            order,
            np.searchsorted((owners // per_file)[order], range(n_files + 1)),
        )
    for i in range(n_files):
        rows = {n: t.take(order[ends[i] : ends[i + 1]]) for n, (t, order, ends) in pieces.items()}
        write_packed(stem.with_name(f"{stem.name}-{i}.js"), rows)
