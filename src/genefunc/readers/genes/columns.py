"""Tell what each column of a table about genes is for."""

import re

import numpy as np

from genefunc.readers.genes.exports import Export
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.log import FileLog
from genefunc.readers.tables.layout import names_genes, words_of
from genefunc.readers.tables.rows import tidy
from genefunc.readers.tables.table import Table
from genefunc.study.files import Column, TableFile

_MOST_CANDIDATES = 40


def open_table(file: TableFile, log: FileLog, names: Names) -> Table:
    """A table about genes, whose names help to tell its header from its data."""
    stated = getattr(file, "format", None)
    if stated == "gmt" or (not stated and ".gmt" in log.path.name.lower()):
        return Table(file, log, gmt=True)
    table = Table(file, log, None if names.is_open else names.knows)
    if not stated and hasattr(file, "format") and _lists_genes(table, names):
        return Table(file, log, gmt=True)
    return table


def _lists_genes(table: Table, names: Names) -> bool:
    """Whether a file is GMT by its content: rows of any length, with genes from the third cell."""
    rows = table.head[:200]
    if table.separator != "\t" or names.is_open or len(set(rows.widths)) < 3:
        return False
    members = tidy(rows.tails(2)[1][:2000]).to_pylist()
    sets = tidy(rows.grid([0])).to_pylist()
    return bool(members) and names.knows(members).mean() > 0.5 > names.knows(sets).mean()


def gene_columns(table: Table, names: Names, *taken: int | None) -> list[int]:
    """The columns that may name genes, the likeliest first.

    Those whose cells the gene table knows come first; among them, those whose header speaks of
    genes, and then IDs before symbols.
    """
    columns = [j for j in table.usable if j not in taken]
    columns = columns if len(columns) <= _MOST_CANDIDATES else columns[:30] + columns[-10:]
    judged = {j: known_share(table, names, j) for j in columns}
    enough = max([0.0, *(share / 2 for share, _ in judged.values())])

    def order(j: int) -> tuple[bool, bool, bool, int]:
        share, by_symbol = judged[j]
        is_row_name = j == 0 and table.has_header and not table.names[0]
        return share < enough, not (is_row_name or names_genes(table.names[j])), by_symbol, j

    return sorted(columns, key=order)


def known_share(table: Table, names: Names, column: int) -> tuple[float, bool]:
    """The share of a column's cells that name genes, and whether they do so by symbol."""
    kind = table.kinds[column]
    if kind in ("blank", "binary", "yes/no") or (kind == "number" and not table.is_whole(column)):
        return -1, False
    if names.is_open:
        return 0, bool({"symbol", "name"} & set(words_of(table.names[column])))
    firsts = [re.split(r"[,;]", cell)[0] for cell in table.sample[:, column]]
    genes, ranks, _ = names.look_up(firsts)
    by_symbol = np.isin(ranks[genes >= 0], (Rank.SYMBOL, Rank.SYNONYM))
    # Counts and lengths can pass for Entrez IDs, so numbers need a header or the first place.
    doubtful = (
        kind == "number"
        and column > table.usable[0]
        and table.has_header
        and not names_genes(table.names[column])
    )
    share = float((ranks < Rank.NONE).mean())
    return share / 4 if doubtful else share, 2 * by_symbol.sum() > len(by_symbol)


def gene_column(table: Table, names: Names, given: Column | None, *taken: int | None) -> int:
    if given is not None:
        return table.column(given)
    if not (columns := gene_columns(table, names, *taken)):
        raise table.too_narrow()
    return columns[0]


def own_gene_column(table: Table, names: Names, export: Export) -> int:
    """The first of an export's columns of genes that the study knows about as well as any."""
    shares = np.array([max(known_share(table, names, j)[0], 0) for j in export.genes])
    return export.genes[np.argmax(2 * shares >= shares.max())]


def same_genes(table: Table, names: Names, one: int, other: int) -> bool:
    """Whether two columns name the same gene in most rows, as an ID and its symbol do."""
    if names.is_open:
        return False
    ones, others = (names.look_up(table.sample[:, j].tolist())[0] for j in (one, other))
    both = (ones >= 0) & (others >= 0)
    return bool(2 * (ones == others)[both].sum() > both.sum())
