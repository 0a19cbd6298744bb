"""Steps that the readers of annotation tables share, on columns that have been read."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from genefunc.readers.datasets.entries import within_bounds
from genefunc.readers.tables.cells import per_cell, rewritten
from genefunc.readers.tables.table import Table
from genefunc.study.sources import AnnotationFile


def stacked(
    rows: pd.DataFrame, terms: Sequence[pd.Series], has_terms: Callable[[str], object], table: Table
) -> pd.DataFrame:
    """`rows` once for each column of terms that says something of them, with that as `term`."""
    places = [
        np.flatnonzero(per_cell(cells, lambda cell: bool(has_terms(cell)))) for cells in terms
    ]
    every = np.concatenate(places)
    table.log.drop_rows(len(rows) - len(pd.unique(every)), "the row has no term")
    filled = [cells.array[kept] for cells, kept in zip(terms, places, strict=True)]
    term = union_categoricals(filled, sort_categories=True).remove_unused_categories()
    return rows.iloc[every].assign(term=term)


def with_prefix(numbers: pd.Series) -> pd.Series:
    """GO's IDs from bare numbers, also where a spreadsheet has dropped their zeros."""

    def spelt(cell: str) -> str:
        number = re.fullmatch(r"(\d{1,7})(\.0)?", cell)
        return f"GO:{number[1].zfill(7)}" if number else cell

    return rewritten(numbers, spelt)


def kept_by_value(cells: pd.Series, column: int, table: Table, file: AnnotationFile) -> np.ndarray:
    kept = within_bounds(table.numbers(cells, column), file)
    table.log.drop_rows((~kept).sum(), "the value is outside `at_least` and `at_most`, or missing")
    return kept
