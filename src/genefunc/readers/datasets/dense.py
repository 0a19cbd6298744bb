"""Tables with a row per gene and a column per feature, PCL among them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.genes.columns import Roles, gene_column
from genefunc.readers.genes.names import Names
from genefunc.readers.log import counted, examples
from genefunc.readers.tables.cells import categorical, encode, exploded, from_codes
from genefunc.readers.tables.rows import Rows, matches, tidy
from genefunc.readers.tables.table import Table
from genefunc.study.datasets import DataFile

_PCL_ROWS = r"(?i)^\s*(?:EWEIGHT|EORDER|AID)\s*$"


def read_dense(table: Table, file: DataFile, names: Names, flags_first: bool = False) -> Grid:
    """With `flags_first`, columns of yes and no are taken alone if they are the greater part."""
    gene = gene_column(table, names, file.gene)
    if file.gene is None and _has_genes_across(table, names, gene):
        return _transposed(table, names)
    if file.columns:
        columns = [table.column(given) for given in file.columns]
    else:
        roles = Roles.of(table, names, gene)
        worded = [j for j in roles.flags if table.kinds[j] == "yes/no"]
        only_flags = flags_first and len(worded) > len(roles.numbers)
        columns = roles.flags if only_flags else sorted(roles.numbers + roles.flags)
        if skipped := sorted(set(table.usable) - {gene, *columns}):
            labels = examples(map(table.label, skipped), 8)
            table.log.note(
                f"Left out {counted(len(skipped), 'column')} of names or text: {labels}."
            )
    if not columns:
        cause = f"has no column of numbers; it was read as {table.description}"
        raise table.log.error(f"{cause}. For gene-feature pairs, give `kind: sets`")
    table.note_columns({"gene": gene})
    return read_grid(table, names, gene, columns)


def read_grid(table: Table, names: Names, gene: int, columns: Sequence[int]) -> Grid:
    cells, values = _read_values(table, names, gene, columns)
    rows = exploded(pd.DataFrame({"gene": cells}), "gene", table.list_pattern)
    (genes,) = names.resolve([rows["gene"]], table.log)
    features = _distinct([table.names[j] or f"column {j + 1}" for j in columns])
    return Grid(genes[genes >= 0], features, values[rows.index[genes >= 0]])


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
    return Grid(genes[genes >= 0], _distinct(list(features[order])), values[order].T[genes >= 0])


def _read_values(
    table: Table, names: Names | None, key: int, columns: Sequence[int]
) -> tuple[pd.Categorical, np.ndarray]:
    """The cells of the `key` column, and the float32 values of the others."""
    keys, blocks, size = [], [], 0
    worded = np.array([table.kinds[j] != "number" for j in columns])
    for rows in table.blocks():
        rows = rows[~(matches(rows.grid([key]), _PCL_ROWS) | matches(rows.grid([0]), _PCL_ROWS))]
        if (size := size + len(rows) * len(columns)) > limits.MATRIX_VALUES:
            raise table.log.error(f"has over {limits.MATRIX_VALUES:,} values, the limit")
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


def _distinct(features: list[str]) -> list[str]:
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
