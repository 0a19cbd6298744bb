"""A table as an Excel workbook."""

from pathlib import Path

import pandas as pd

from genefunc.output.spreadsheet import with_safe_text
from genefunc.progress import track


def write_sheet(path: Path, table: pd.DataFrame, title: str) -> None:
    """Cells are typed, so a symbol such as SEPT2 does not turn into a date."""
    from openpyxl import Workbook

    table, book = with_safe_text(table), Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.append(table.columns.tolist())
    rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
    for row in track(rows, "Filling the sheet", "rows", len(table)):
        sheet.append(row)
    book.save(path)
