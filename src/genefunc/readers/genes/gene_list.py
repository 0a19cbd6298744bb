"""A user's list of genes: pasted names in any arrangement, or a column of a table."""

import re
from itertools import compress
from pathlib import Path

import numpy as np

from genefunc.readers import limits
from genefunc.readers.genes.columns import gene_column, open_table
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.log import FileLog, examples
from genefunc.readers.tables.layout import TOP_ROWS, is_column_name, names_genes
from genefunc.readers.tables.lines import read_lines
from genefunc.readers.tables.numbers import is_number
from genefunc.readers.tables.plain import open_log
from genefunc.readers.tables.rows import hold_data, tidy
from genefunc.readers.tables.table import Table
from genefunc.study.files import Column, TableFile

_DECORATION = re.compile(r"^(\d+[.)]|\[\d+\]|[-*•])\s+|^c\(|(?<=[\"'])\)$|\s\([^()]*\)|\s#\s.*|\.$")
"""Bullets, R's [1] and c(), remarks in brackets or after a hash, and a full stop."""
_BETWEEN_NAMES = re.compile(r"///|[\t,;|\"'\[\]\u2018\u2019\u201c\u201d]+")
_JUDGED_LINES, _JUDGED_COLUMNS = 200, 40


def read_gene_list(
    path: Path, names: Names, column: Column | None = None
) -> tuple[list[str], list[str]]:
    """The names that a file lists, and notes on how it was read."""
    file, log = TableFile(path=path), open_log(path, "genes")
    lines = _lines(file, log)
    listed = None
    if column is None:
        is_gmt = ".gmt" in path.name.lower()
        listed = _only_set(lines, log) if is_gmt else _pasted(lines, names, log)
    if listed is None:
        listed = _column(file, log, names, column)
    return listed, list(dict.fromkeys(log.source.notes + log.source.warnings))


def _lines(file: TableFile, log: FileLog) -> list[str]:
    lines: list[str] = []
    size = 0
    for block, _ in read_lines(file, log):
        if (size := size + block.nbytes) > limits.GENE_LIST_BYTES:
            raise log.error(f"has over {limits.GENE_LIST_BYTES:,} bytes, the limit for a gene list")
        lines += filter(None, tidy(block.filter(hold_data(block))).to_pylist())
    if not lines:
        raise log.error("is empty")
    return lines


def _only_set(lines: list[str], log: FileLog) -> list[str]:
    if len(lines) > 1:
        raise log.error(f"holds {len(lines):,} gene sets; save the one that you want by itself")
    return lines[0].split("\t")[2:]


def _split(lines: list[str], names: Names) -> list[list[str]]:
    """Each line's items, which may hold spaces. A known name such as DUR1,2 stays whole."""
    lines = [_DECORATION.sub("", line).strip('",;') for line in lines]
    is_name = names.look_up(lines)[1] < Rank.NONE
    return [
        [line] if whole else list(filter(None, map(str.strip, _BETWEEN_NAMES.split(line))))
        for line, whole in zip(lines, is_name, strict=True)
    ]


def names_in(lines: list[str], names: Names) -> list[str]:
    """Spaces part names too, but the 6 of `interleukin 6` must not pass for an Entrez ID."""
    items = [item for row in _split(lines, names) for item in row]
    phrases = [item for item in items if " " in item]
    texts = list({*phrases, *" ".join(phrases).split()})
    known = set(compress(texts, names.look_up(texts)[1] < Rank.NONE))
    sure = set(compress(texts, _are_genes(texts, names)))
    listed = []
    for item in items:
        words = [item] if item in known else item.split()
        is_prose = any(word not in known and word.isalpha() for word in words)
        rest = [word for word in words if word not in sure or is_number(word)]
        if is_prose and not known.isdisjoint(rest):
            words = [
                *(word for word in words if word in sure and not is_number(word)),
                " ".join(rest),
            ]
        listed += words
    return listed


def _are_genes(words: list[str], names: Names) -> np.ndarray:
    """Many English words are some gene's alias in another case, so those do not count."""
    _, ranks, recased = names.look_up(words)
    return ranks < np.where(recased, Rank.MAPPED, Rank.NONE)


def _gene_share(words: list[str], names: Names) -> float:
    return float(_are_genes(words, names).sum() / max(len(words), 1))


def _is_heading(words: list[str], names: Names) -> bool:
    if len(words) == 1:
        is_label = words[0].endswith((":", "=")) or is_column_name(words[0])
        return is_label and not names.knows(words)[0]
    texts = [word for word in words if not is_number(word)]
    return _gene_share(words, names) <= 0.5 and bool(texts) and _gene_share(texts, names) < 0.5


def _pasted(lines: list[str], names: Names, log: FileLog) -> list[str] | None:
    """All names below any heading; None if the lines are rows of a table."""
    rows = [" ".join(row).split() for row in _split(lines[:_JUDGED_LINES], names)]
    top = range(min(TOP_ROWS, len(lines) - 1))
    start = next((i for i in top if not _is_heading(rows[i], names)), len(top))
    body = rows[start:]
    if 4 * sum(len(row) > 1 for row in body) > len(body):
        header = re.findall(r"[^\t,;]+", lines[start - 1]) if start else []
        if len(header) > 1 or (len(lines) > 1 and not _all_genes(body, names, log)):
            return None
    if start:
        log.note(f"Took the top of the file for a heading: {examples(lines[:start])}.")
    return names_in(lines[start:], names)


def _all_genes(rows: list[list[str]], names: Names, log: FileLog) -> bool:
    """Whether what follows each row's first word is more genes, rather than facts about it."""
    words = [word for row in rows for word in row]
    if len(rows) == 1:
        return _gene_share(words, names) > 0.5
    if all(map(str.isdigit, words)):
        if len({len(row) for row in rows}) == 1:
            raise log.error(
                "has several columns of whole numbers and no header; choose the genes' column "
                "with --column, or put one ID on each line"
            )
        return True
    later = [word for row in rows for word in row[1:]]
    return 4 * sum(map(is_number, words)) < len(words) and _gene_share(later, names) > 0.6


def _column(file: TableFile, log: FileLog, names: Names, given: Column | None) -> list[str]:
    table = open_table(file, log, names)
    column = gene_column(table, names, given, *_mere_numbers(table, names))
    table.note_columns({"genes": column})
    return names_in(table.read({"gene": column})["gene"].tolist(), names)


def _mere_numbers(table: Table, names: Names) -> list[int]:
    """Columns of counts, ranks or row numbers, which would pass for Entrez IDs."""
    columns = table.usable[:_JUDGED_COLUMNS]
    numbers = [j for j in columns if table.kinds[j] == "number"]
    texts = (table.sample[:, j].tolist() for j in columns if table.kinds[j] == "text")
    if any(_gene_share(cells, names) > 0.5 for cells in texts):
        return [j for j in numbers if not names_genes(table.names[j])]
    counting = [[str(first + i) for i in range(len(table.head))] for first in (0, 1)]
    return [j for j in numbers[:-1] if table.head_cells(j) in counting]
