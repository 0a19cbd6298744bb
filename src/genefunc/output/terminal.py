"""Tables for a terminal."""

import re

import pandas as pd

MAX_WIDTH = 60
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return _CONTROL.sub(" ", text)


def text_table(title: str, table: pd.DataFrame, rows: int, total: int = 0) -> str:
    """`total` counts the rows of a longer table, of which this is the head."""
    if table.empty:
        return f"{title}: none."
    columns = [_column(str(name), column) for name, column in table[:rows].items()]
    lines = ["  " + "  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    more = [f"  and {rest:,} more"] if (rest := max(total, len(table)) - rows) > 0 else []
    return "\n".join([title, *lines, *more])


def _column(name: str, column: pd.Series) -> list[str]:
    is_number = column.dtype.kind in "iuf"
    pattern = "{:.3f}" if column.dtype.kind == "f" else "{}"
    cells = ["" if pd.isna(value) else pattern.format(value) for value in column]
    if name == "aspect":
        cells = [cell.rpartition("_")[2] for cell in cells]
    cells = [cell if len(cell) <= MAX_WIDTH else cell[: MAX_WIDTH - 3] + "..." for cell in cells]
    cells = [name.replace("_", " "), *cells]
    width = max(map(len, cells))
    return [cell.rjust(width) if is_number else cell.ljust(width) for cell in cells]
