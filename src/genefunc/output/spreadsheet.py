"""Tables that a spreadsheet opens without running any of their text."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

MAX_ROWS = 1_000_000
"""Excel shows 1,048,576 rows and drops the rest."""

BREAKS = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]+"
"""What ends a cell or a line for some reader, is skipped by one, or cannot stand in a workbook."""

NOT_TEXT = r'^\s*(?:[=+\-@"\uff1d\uff0b\uff0d\uff20]|#(?:N/A|GETTING_DATA|[A-Z0/]+[!?])\s*$)'
"""In any letter case: a formula, an error value, or a quote, which a spreadsheet takes off.

The report's downloads use both patterns too, so they must mean the same in JavaScript.
"""

_ROWS_PER_BLOCK = 250_000
_BREAKS, _NOT_TEXT = re.compile(BREAKS), re.compile(NOT_TEXT, re.IGNORECASE)


def as_text(names: pd.Series | pd.Index) -> np.ndarray:
    """On one line, with an apostrophe before whatever a spreadsheet would not take for text."""
    places, distinct = pd.factorize(names)
    lines = (_BREAKS.sub(" ", str(name)) for name in distinct.tolist())
    # A missing name has the place -1, and so takes the last of these.
    return np.array([*(f"'{x}" if _NOT_TEXT.match(x) else x for x in lines), ""], object)[places]


def with_safe_text(table: pd.DataFrame) -> pd.DataFrame:
    """The table with `as_text` applied to its header, and to each column that holds text."""
    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{name: as_text(column) for name, column in texts.items()})
    return safe.set_axis(as_text(table.columns), axis=1)


def write_tsv(path: Path, table: pd.DataFrame, digits: int = 4) -> None:
    """What `to_csv` would write, but faster, since each distinct value is formatted once."""
    header = "\t".join(map(_quoted, as_text(table.columns)))
    with path.open("wb") as file:
        file.write(f"{header}\n".encode())
        for start in range(0, len(table), _ROWS_PER_BLOCK):
            block = table.iloc[start : start + _ROWS_PER_BLOCK]
            lines = pc.binary_join_element_wise(
                *(_cells(c, digits) for _, c in block.items()), "\t"
            )
            text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
            file.writelines([text[0].as_buffer(), b"\n"])


def _cells(column: pd.Series, digits: int) -> pa.Array:
    places, distinct = pd.factorize(column)
    if column.dtype.kind == "f":
        cells = [f"{value:.{digits}g}" for value in distinct.tolist()]
    elif column.dtype.kind in "iub":
        cells = list(map(str, distinct.tolist()))
    else:
        cells = list(map(_quoted, as_text(distinct)))
    return pa.array([*cells, ""], pa.string()).take(np.where(places < 0, len(cells), places))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def write_unquoted(path: Path, table: pd.DataFrame, preamble: Iterable[str] = ()) -> None:
    """For formats that know neither quotes nor a header."""
    columns = (as_text(column).tolist() for _, column in table.items())
    write_cells(path, zip(*columns, strict=True), preamble)


def write_cells(path: Path, rows: Iterable[Iterable[str]], preamble: Iterable[str] = ()) -> None:
    """Rows of any length, whose cells `as_text` has given."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in preamble)
        file.writelines("\t".join(row) + "\n" for row in rows)
