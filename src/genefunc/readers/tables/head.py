"""What the top of a table shows: its separator, its header, and what its columns hold."""

import difflib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa

from genefunc.errors import InputError
from genefunc.readers import limits
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.layout import TOP_ROWS, KnownGenes, find_layout, name_key, names_genes
from genefunc.readers.tables.lines import container, read_rows
from genefunc.readers.tables.numbers import MARKS, MISSING, is_number
from genefunc.readers.tables.rows import SEPARATORS, Rows, split_rows, tidy, usual_width
from genefunc.study.files import Column, TableFile

_COLUMN_KEYS = ["id", "symbol", "gene", "term", "feature", "value", "type", "target", "group"]


class TableHead:
    """A table's layout, told from its first block.

    Attributes
    ----------
    names
        The columns' names; blank where there is no header.
    comments
        The comment lines above the data.
    head
        The data rows of the first block.
    sample
        Some of those, as an array of text.
    ragged
        Whether rows may be wider than the header, which is otherwise an error. Shorter rows end
        in blank cells.
    """

    def __init__(
        self, file: TableFile, log: FileLog, known: KnownGenes | None = None, gmt: bool = False
    ) -> None:
        self.file, self.log, self.ragged = file, log, gmt
        self._missing = MISSING | {text.lower() for text in file.missing}
        self.comments, self.separator, self._blocks = read_rows(file, log, tabs=gmt)
        if not (first := next(self._blocks, None)):
            raise log.error("is empty")
        self._first = first
        width, _ = usual_width(widths := first.widths[:60])
        self._usual_width = width if 5 * np.sum(widths > 1) > 2 * len(widths) else 1
        log.limit(self._usual_width, limits.COLUMNS, "columns")
        self._adopt(*((None, 0) if gmt else self._find_layout(known)))

    def _find_layout(self, known: KnownGenes | None) -> tuple[list[str] | None, int]:
        if container(self.log) == "Parquet":
            return self.comments[0][1:].split("\t"), 0
        given = [getattr(self.file, key, None) for key in _COLUMN_KEYS]
        given += [name for names in given if isinstance(names, list) for name in names]
        wanted = {name_key(name) for name in given if isinstance(name, str)}
        rows = self._first[:TOP_ROWS].to_lists() + self._spread(self._first[TOP_ROWS:], 100)
        names, skipped = find_layout(rows, self._usual_width, self.file.header, wanted, known)
        if (commented := self._commented_header()) and (
            names is None or sum(map(names_genes, commented)) > sum(map(names_genes, names))
        ):
            return commented, 0
        return names, skipped

    def _commented_header(self) -> list[str] | None:
        """The cells of the last comment, if they could name the columns."""
        if self.comments and self.comments[-1][0] == "#" and self.file.header is not False:
            with suppress(InputError):
                line = pa.array([self.comments[-1][1:]])
                (names,) = split_rows(line, np.zeros(1), self.separator, self.log).to_lists()
                is_prose = self.separator == " " and not any(map(names_genes, names))
                return names if len(names) == self._usual_width > 1 and not is_prose else None
        return None

    def _spread(self, rows: Rows, count: int) -> list[list[str]]:
        count = min(count, max(20, 20_000 // self._usual_width), len(rows))
        return rows[np.linspace(0, len(rows) - 1, count).astype(int)].to_lists()

    def _adopt(self, names: list[str] | None, skipped: int) -> None:
        self.has_header, self._skipped = names is not None, skipped
        self.head = self._first[skipped:]
        if not len(self.head):
            raise self.log.error("has a header but no rows")
        self.names = (names or []) + [""] * (self._usual_width - len(names or []))
        self.width = len(self.names)
        self._keys = [name_key(name) for name in self.names]
        for stale in ("usable", "kinds"):
            self.__dict__.pop(stale, None)
        rows = self._spread(self.head, 300) if not self.ragged else []
        padded = [(row + [""] * self.width)[: self.width] for row in rows]
        self.sample = np.array(padded, object).reshape(len(rows), self.width)

    def name_columns(self, names: Sequence[str]) -> None:
        """Take the table as a known format, with these columns unless its header names them."""
        if len({name_key(name) for name in names} & {name_key(name) for name in self.names}) < 3:
            shortest = min(len(names), self._usual_width) // 2
            first = int(np.argmax(self._first.widths > shortest))
            if self.has_header and not any(re.search(r"\d{3}", name) for name in self.names):
                first = self._skipped
            self._adopt(list(names), first)
            self.has_header = False

    def start_at(self, names: Sequence[str], row: int) -> None:
        """Take the table as a format prescribes: these columns, and data from this top row on."""
        self._adopt(list(names), row)

    def top_rows(self, count: int) -> list[list[str]]:
        """The first rows that are not comments, whatever they were taken for."""
        return self._first[:count].to_lists()

    def top_row(self) -> list[str]:
        """The header, or the first row if none was seen."""
        return self.names if self.has_header else self.head[:1].to_lists()[0]

    def take_header(self) -> None:
        """Take the top row for a header, however much it looks like data."""
        if not self.has_header:
            names = self.top_row()
            self._adopt([""] * (len(names) < self.width) + names, self._skipped + 1)

    def head_cells(self, column: int) -> list[str]:
        """A column's cells in the first block."""
        return list(tidy(self.head.grid([column])).to_pylist())

    @property
    def list_pattern(self) -> str | None:
        """The pattern of the study's `list_separator`."""
        given = None if self.file.list_separator == "none" else self.file.list_separator
        return given and "".join(f"\\x{{{ord(c):x}}}" for c in given)

    def is_missing(self, cell: str) -> bool:
        return cell.lower() in self._missing

    def is_whole(self, column: int) -> bool:
        """Whether a column of numbers shows no fraction."""
        return not any(re.search(r"[.,]\d*[1-9]|e-", cell) for cell in self.sample[:60, column])

    def note_columns(self, columns: Mapping[str, int]) -> None:
        taken = "; ".join(f"{role} in {self.label(j)}" for role, j in columns.items())
        self.log.note(f"Found the {taken}.")

    def too_narrow(self) -> Exception:
        return self.log.error(f"has too few columns; it was read as {self.description}")

    @property
    def description(self) -> str:
        return container(self.log) or SEPARATORS[self.separator]

    @cached_property
    def usable(self) -> list[int]:
        """The columns, less empty unnamed ones and the row numbers that R and pandas write."""
        unnamed = [j for j in range(self.width) if self.has_header and not self.names[j]]
        empty = {j for j in unnamed if not any(self.sample[:, j])}
        columns = sorted(set(range(self.width)) - empty)
        while not self.has_header and len(columns) > 1 and not any(self.head_cells(columns[-1])):
            columns.pop()
        if 0 in unnamed and len(columns) > 1:
            top = self.head_cells(0)[:50]
            counting = top in ([str(i + start) for i in range(len(top))] for start in (0, 1))
            if all(map(str.isdigit, top)) and (counting or any(map(names_genes, self.names[1:3]))):
                return columns[1:]
        return columns

    @cached_property
    def kinds(self) -> list[str]:
        """For each column of the sample: blank, yes/no, binary, number or text."""
        kinds = []
        for column in self.sample.T:
            cells = [
                cell
                for cell in map(str.lower, column[:100] if self.width > 12 else column)
                if cell not in self._missing
            ]
            if not cells:
                kinds.append("blank")
            elif sum(cell in MARKS for cell in cells) > 0.8 * len(cells):
                kinds.append("yes/no")
            elif {"0", "1", "0.0", "1.0"}.issuperset(cells):
                kinds.append("binary")
            else:
                kinds.append("number" if 2 * sum(map(is_number, cells)) >= len(cells) else "text")
        return kinds

    def key_of(self, column: int) -> Column:
        """What the study would call a column."""
        name = self.names[column]
        return name if name and self.names.count(name) == 1 else column + 1

    def label(self, column: int) -> str:
        return f"column {column + 1}" + (
            f" ({examples([name])})" if (name := self.names[column]) else ""
        )

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that there is, in any case and punctuation."""
        keys = self._keys
        return next((keys.index(key) for key in map(name_key, names) if key and key in keys), None)

    def column(self, given: Column) -> int:
        """The column that the study calls so."""
        if given in self.names:
            return self.names.index(str(given))
        if (found := self.find(str(given))) is not None and isinstance(given, str):
            return found
        if str(given).isascii() and str(given).isdigit() and 1 <= int(given) <= self.width:
            return int(given) - 1
        cause = f"it has {counted(self.width, 'column')}, and no header"
        if any(self.names):
            close = difflib.get_close_matches(str(given), self.names, n=1)
            cause = (
                f"did you mean {close[0]!r}?"
                if close
                else f"its columns are {examples(self.names, 12)}"
            )
        raise self.log.error(f"has no column {given!r}; {cause}")
