"""The rows of a gene table, with the study's genes marked."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from genefunc.readers.log import examples
from genefunc.readers.tables.table import Table, is_among


def read_chosen(
    table: Table,
    columns: Mapping[str, int | None],
    default_where: dict[str, list[str]] | None = None,
) -> pd.DataFrame:
    """All rows; `chosen` marks the study's. The others keep their names from being misread."""
    wanted = (default_where or {}) | table.file.where
    where = {table.column(name): values for name, values in wanted.items()}
    present = {name: column for name, column in columns.items() if column is not None}
    rows = table.read(present | {f"where {j}": j for j in where}, filtered=False)
    chosen = np.ones(len(rows), bool)
    for j, values in where.items():
        cells = rows.pop(f"where {j}").cat
        chosen &= is_among(cells.categories.tolist(), values)[cells.codes]
        table.log.note(
            f"Chose the rows whose {table.label(j)} is {examples(values, 6)}; `where` changes this."
        )
    return rows.assign(chosen=chosen)
