"""Find the columns of a table that name genes."""

import re

import numpy as np

from genefunc.readers.layout import names_genes, words_of
from genefunc.readers.log import FileLog
from genefunc.readers.names import Names, Rank
from genefunc.readers.table import Table
from genefunc.study.files import Column, TableFile


def open_table(file: TableFile, log: FileLog, names: Names) -> Table:
    """A table about genes, whose names help to tell its header from its data."""
    stated = getattr(file, "format", None)
    gmt = stated == "gmt" or (not stated and ".gmt" in log.path.name.lower())
    return Table(file, log, None if names.is_open else names.knows, gmt)


def gene_columns(
    table: Table, names: Names | None, taken: tuple[int | None, ...] = ()
) -> list[int]:
    """The columns that may name genes, the likeliest first.

    Those whose cells the gene table knows come first; among them, those whose header speaks of
    genes, and then IDs before symbols.
    """
    columns = [j for j in table.usable if j not in taken]
    columns = columns if len(columns) <= 40 else columns[:30] + columns[-10:]
    shares, by_symbol = dict.fromkeys(columns, 0.0), dict.fromkeys(columns, False)
    for j in columns:
        cells = table.sample[:, j].tolist()
        is_measure = table.kinds[j] == "number" and any(
            re.search(r"[.,]\d*[1-9]\d*$", c) for c in cells[:30]
        )
        if is_measure or table.kinds[j] in ("blank", "binary", "yes/no"):
            shares[j] = -1
        elif names and not names.is_open:
            genes, ranks, _ = names.look_up([re.split(r"[,;]", cell)[0] for cell in cells])
            shares[j] = float((ranks < Rank.NONE).mean())
            by_symbol[j] = bool(
                np.isin(ranks[genes >= 0], (Rank.SYMBOL, Rank.SYNONYM)).sum() * 2
                > (genes >= 0).sum()
            )
        else:
            by_symbol[j] = bool({"symbol", "name"} & set(words_of(table.names[j])))
    enough = max(max(shares.values(), default=0) / 2, 0)

    def order(j: int) -> tuple[bool, bool, bool, int]:
        is_row_name = j == 0 and table.has_header and not table.names[0]
        return shares[j] < enough, not (is_row_name or names_genes(table.names[j])), by_symbol[j], j

    return sorted(columns, key=order)


def gene_column(table: Table, names: Names | None, given: Column | None, *taken: int | None) -> int:
    if given is not None:
        return table.column(given)
    if not (columns := gene_columns(table, names, taken)):
        raise table.log.error(f"has too few columns; it was read as {table.description}")
    return columns[0]
