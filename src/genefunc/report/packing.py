"""Tables as scripts, which a page can load from disk. `assets/data.js` reads them."""

import base64
import json
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

_NARROWED = {"int64": "int32", "float64": "float32"}
_NOISE = 0xFF
"""The bits of a float that are rounded off, which leaves nearly five digits."""


def write_packed(path: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    """Numbers go into one compressed buffer; text goes there as positions in a list of labels."""
    _write(path, {name: _encoded(table) for name, table in tables.items()})


def write_in_pieces(
    stem: Path, tables: Mapping[str, tuple[np.ndarray, pd.DataFrame]], items: int, per_file: int
) -> None:
    """Share rows out to files by their item, given beside each table, and keep their order."""
    n_files = -(-items // per_file)
    pieces = {}
    for name, (owners, table) in tables.items():
        order = np.argsort(owners // per_file, kind="stable")
        ends = np.searchsorted((owners // per_file)[order], range(1, n_files))
        pieces[name] = _encoded(table), np.split(order, ends)
    for i in range(n_files):
        chosen = {
            name: {title: (values[rows[i]], labels) for title, (values, labels) in columns.items()}
            for name, (columns, rows) in pieces.items()
        }
        _write(stem.with_name(f"{stem.name}-{i}.js"), chosen)


Columns = dict[str, tuple[np.ndarray, np.ndarray | None]]
"""By title, a column's numbers, and the labels that they stand for if it is text."""


def _encoded(table: pd.DataFrame) -> Columns:
    columns: Columns = {}
    for title, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            values, labels = column.to_numpy(), None
        else:
            values, distinct = pd.factorize(column)
            labels = np.append(np.asarray(distinct, object), "")  # A missing text has the code -1.
        kind = np.dtype(_NARROWED.get(values.dtype.name, values.dtype.name))
        values = values.astype(kind.newbyteorder("<"), copy=False)
        if kind == np.float32:
            values = ((values.view("<u4") + _NOISE // 2) & ~np.uint32(_NOISE)).view("<f4")
        columns[str(title)] = values, labels
    return columns


def _write(path: Path, tables: Mapping[str, Columns]) -> None:
    buffer, described = bytearray(), {}
    for name, table in tables.items():
        columns, length = {}, 0
        for title, (values, labels) in table.items():
            column: dict[str, object] = {"type": values.dtype.name, "start": len(buffer)}
            if labels is not None:
                codes, used = pd.factorize(values)
                values, column["labels"] = codes.astype(values.dtype), labels[used].tolist()
            elif values.dtype == np.int32:
                steps = np.diff(values, prepend=np.int32(0))
                # A column that mostly counts up is little but zeros and ones as steps.
                if np.count_nonzero(np.abs(steps) > 1) < len(values) / 4:
                    values, column["steps"] = steps, True
            # Byte by byte, the high ones lie together, and compress faster and further.
            length, size = len(values), values.itemsize
            buffer += np.ascontiguousarray(values).view(np.uint8).reshape(length, size).T.tobytes()
            columns[title] = column | {"end": len(buffer)}
        described[name] = {"length": length, "columns": columns}
    parts = {"tables": json.dumps(described).encode(), "bytes": bytes(buffer)}
    packed = {key: base64.b64encode(zlib.compress(part, 1)).decode() for key, part in parts.items()}
    path.write_text(f"receive({json.dumps(packed)});\n", encoding="ascii")
