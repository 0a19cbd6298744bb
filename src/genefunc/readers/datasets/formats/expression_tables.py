"""The Broad Institute's GCT 1.2 and 1.3, and Stanford's PCL."""

import re

from genefunc.readers.datasets.dense import read_columns, read_dense
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.tables.layout import TOP_ROWS

_VERSION = re.compile(r'#1[.,][23][\s,;"]*')


def is_gct(data: OpenFile) -> bool:
    lines = [*data.table.comments[:3], *(row[0] for row in data.table.top_rows(3))]
    return any(map(_VERSION.fullmatch, lines))


def read_gct(data: OpenFile) -> Grid:
    """The second line counts the rows and the samples; in 1.3, also the columns that describe a
    row, and the rows that describe a sample. Version 1.2 has one such column and no such row."""
    data.take_for("GCT", "expression")
    table = data.table
    top = [[cell for cell in row if cell] for row in table.top_rows(TOP_ROWS)]
    top = [row[0].split() if len(row) == 1 else row for row in top]
    sized = (i for i, row in enumerate(top) if len(row) in (2, 4) and all(map(str.isdecimal, row)))
    if (start := next(sized, None)) is None or start + 2 >= len(top):
        raise data.log.error("lacks the numbers of rows and columns, or the rows, that GCT needs")
    count, samples, about_rows, about_samples = (*map(int, top[start]), 1, 0)[:4]
    header = table.top_rows(start + 2)[-1]
    while header and not header[-1]:
        header.pop()
    if len(header) != 1 + about_rows + samples:
        raise data.log.error(
            f"states {samples:,} samples, so its header needs {1 + about_rows + samples:,} "
            f"columns, but it has {len(header):,}"
        )
    table.start_at(header, start + 2 + about_samples)
    gene = data.best_column(
        [j for j in range(1 + about_rows) if j == 0 or table.kinds[j] == "text"]
    )
    grid = read_columns(data, gene, range(1 + about_rows, len(header)))
    if (table.rows_read < count and not data.file.where) or len(set(grid.genes)) > count:
        raise data.log.error(f"states {count:,} rows but has {table.rows_read:,}")
    return grid


def is_pcl(data: OpenFile) -> bool:
    table = data.table
    return not table.ragged and (
        table.find("GWEIGHT") is not None or table.sample[0, 0].upper() == "EWEIGHT"
    )


def read_pcl(data: OpenFile) -> Grid:
    data.take_for("PCL", "expression")
    return read_dense(data)
