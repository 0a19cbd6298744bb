"""Tables with a row per gene and a column per feature."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.datasets import headers
from genefunc.readers.datasets.account import Account, find_gene_column
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.genes.names import Names
from genefunc.readers.readings import Readings
from genefunc.readers.tables.cells import categorical, encode, exploded, from_codes
from genefunc.readers.tables.rows import Rows, matches, tidy
from genefunc.readers.tables.table import Table

_PCL_ROWS = r"(?i)^\s*(?:EWEIGHT|EORDER|AID)\s*$"
_FRACTION = re.compile(r"-?\d+[.,]\d+")


def read_dense(data: OpenFile, of_samples: bool = False, flags_first: bool = False) -> Grid:
    """With `of_samples`, a column that seems to be no sample is asked about. With `flags_first`,
    columns of yes and no are taken alone if they are the greater part."""
    table, gene = data.table, find_gene_column(data)
    if data.file.gene is None and _has_genes_across(table, data.names, gene):
        return _transposed(table, data.names)
    if data.file.columns:
        return read_columns(data, gene, [])
    account = Account(data, gene=gene)
    if len(account.free) > 1:
        account.leave_out(account.identifiers(), "of identifiers or names")
    texts = [j for j in account.of_kind("text") if not _has_measurements(table, j)]
    account.leave_out(texts, "of text")
    if flags_first and len(account.of_kind("yes/no")) > len(account.of_kind("number")):
        account.leave_out(account.of_kind("number", "text"), "of numbers among those of yes and no")
    if not (columns := account.free):
        cause = f"has no column of numbers; it was read as {table.description}"
        raise table.log.error(f"{cause}. For gene-feature pairs, give `kind: sets`")
    if of_samples and data.file.skip_columns is None:
        _ask_about_others(account)
    account.free = []
    account.close()
    return _read(data, gene, columns)


def _has_measurements(table: Table, column: int) -> bool:
    """Such a column is read although most of it is text, so that the text is reported."""
    cells = table.sample[:, column]
    return 10 * sum(bool(_FRACTION.fullmatch(cell)) for cell in cells) > len(cells)


def _ask_about_others(account: Account) -> None:
    """A length or a total may be a feature of its own, but among samples it is a mistake."""
    patterns = headers.LENGTH, headers.POSITION, headers.SUMMARY, headers.CHANCE
    # Samples may be called E or P.
    others = [j for j in account.headed(*patterns) if len(account.table.names[j]) > 1]
    if 0 < len(others) < len(account.free):
        readings: Readings = {
            "without them": {"skip_columns": list(map(account.table.key_of, others))},
            "every column of numbers is a feature": {"skip_columns": []},
        }
        account.ask(f"some columns may be no measurements: {account.labels(others)}", readings)


def read_columns(data: OpenFile, gene: int, columns: Sequence[int]) -> Grid:
    """The columns that a format has its values in, unless the study chooses others."""
    table = data.table
    skipped = {table.column(given) for given in data.file.skip_columns or []}
    chosen = [table.column(given) for given in data.file.columns or []] or columns
    if not (chosen := [j for j in chosen if j not in skipped]):
        raise data.log.error("has no column of values")
    account = Account(data, used=chosen, gene=gene)
    account.close("that `columns` does not name" if data.file.columns else "beside the values")
    return _read(data, gene, chosen)


def _read(data: OpenFile, gene: int, columns: Sequence[int]) -> Grid:
    grid = read_grid(data.table, data.names, gene, columns)
    return replace(grid, of_transcripts=headers.is_of_transcripts(data.table, gene))


def read_grid(table: Table, names: Names, gene: int, columns: Sequence[int]) -> Grid:
    cells, values = _read_values(table, names, gene, columns)
    rows = exploded(pd.DataFrame({"gene": cells}), "gene", table.list_pattern)
    (genes,) = names.resolve([rows["gene"]], table.log)
    features = distinct_names([table.names[j] or f"column {j + 1}" for j in columns])
    known = genes >= 0
    return Grid(genes[known], features, values[rows.index[known]], rows["gene"].array[known])


def _has_genes_across(table: Table, names: Names, gene: int) -> bool:
    if names.is_open or not table.has_header or table.width < 10:
        return False
    return bool(
        names.knows(table.names[1:1000]).mean() > 0.5
        and names.knows(table.sample[:, gene].tolist()).mean() < 0.05
    )


def _transposed(table: Table, names: Names) -> Grid:
    table.log.note("The genes are in the header, and each row is a feature.")
    columns = [j for j in table.usable if j and table.kinds[j] != "text"]
    features, values = _read_values(table, None, 0, columns)
    header = pd.Series(from_codes(table.names, np.array(columns, int)))
    (genes,) = names.resolve([header], table.log)
    order = np.argsort(features.codes, kind="stable")
    known, samples = genes >= 0, distinct_names(list(features[order]))
    return Grid(genes[known], samples, values[order].T[known], header.array[known])


def _read_values(
    table: Table, names: Names | None, key: int, columns: Sequence[int]
) -> tuple[pd.Categorical, np.ndarray]:
    """The cells of the `key` column, and the float32 values of the others."""
    keys, blocks, size = [], [], 0
    worded = np.array([table.kinds[j] != "number" for j in columns])
    for rows in table.blocks():
        rows = rows[~(matches(rows.grid([key]), _PCL_ROWS) | matches(rows.grid([0]), _PCL_ROWS))]
        table.log.limit(size := size + len(rows) * len(columns), limits.MATRIX_VALUES, "values")
        values = np.empty((len(rows), len(columns)), np.float32)
        bad = np.zeros(values.shape, bool)
        for words in set(worded):
            group = worded == words
            chosen = np.compress(group, columns).tolist()
            values[:, group], bad[:, group] = table.values(rows, chosen, words)
        _refuse_faults(table, names, rows, key, columns, bad)
        keys.append(encode(rows.grid([key])))
        blocks.append(values)
    return categorical(keys), np.concatenate(blocks)


def _refuse_faults(
    table: Table, names: Names | None, rows: Rows, key: int, columns: Sequence[int], bad: np.ndarray
) -> None:
    """Faults count only in the rows of genes, so that a footnote does no harm."""
    short = (rows.widths <= max(columns)) & (rows.widths > 1)
    # Where blank cells are in use, an editor may have trimmed those at the ends of lines.
    if short.any() and table.separator == "\t" and pc.any(pc.equal(rows.cells, "")).as_py():
        short[:] = False
    faulty = np.flatnonzero(short | bad.any(axis=1))
    if names and len(faulty):
        faulty = faulty[names.look_up(tidy(rows[faulty].grid([key])).to_pylist())[0] >= 0]
    for row in faulty[:1]:
        if short[row]:
            table.refuse_short(rows[row : row + 1], max(columns) + 1)
        column = columns[int(np.argmax(bad[row]))]
        cell = rows[row : row + 1].grid([column])[0].as_py()
        raise table.number_error(cell, table.label(column), rows.lines[row])


def distinct_names(features: list[str]) -> list[str]:
    """Replicates often share a name; number the later ones."""
    taken, copies = set[str](), Counter[str]()
    distinct = []
    for feature in features:
        name = feature
        while name in taken:
            copies[feature] += 1
            name = f"{feature} ({copies[feature] + 1})"
        taken.add(name)
        distinct.append(name)
    return distinct
