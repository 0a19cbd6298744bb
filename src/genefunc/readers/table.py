"""A table in any of the layouts that people save, read a block at a time."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.cells import categorical, encode
from genefunc.readers.layout import TOP_ROWS, KnownGenes, Layout, find_layout, name_key, names_genes
from genefunc.readers.lines import container, read_lines
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.numbers import MISSING, YES_NO, decimal_mark, is_number, parse_numbers
from genefunc.readers.rows import (
    SEPARATORS,
    Rows,
    find_separator,
    hold_data,
    split_line,
    split_rows,
    tidy,
)
from genefunc.study.files import Column, TableFile

_COLUMN_KEYS = ["id", "symbol", "gene", "term", "feature", "value", "type", "target", "group"]


class Table:
    """The layout is told from the first block. The rows can then be gone through once.

    Attributes
    ----------
    names
        The columns' names; blank where there is no header.
    comments
        The comment lines above the data.
    ragged
        Whether rows may be wider than the header, which is otherwise an error.
    """

    def __init__(
        self, file: TableFile, log: FileLog, known: KnownGenes | None = None, gmt: bool = False
    ) -> None:
        self.file, self.log, self.ragged = file, log, gmt
        self._blocks = read_lines(file, log)
        self.comments: list[str] = []
        for lines, numbers in self._blocks:  # noqa: B007
            data = np.flatnonzero(hold_data(lines))
            above = lines[: min(data[0] if len(data) else len(lines), 1000 - len(self.comments))]
            self.comments += [line for line in above.to_pylist() if line[:1] in ("#", "!")]
            if len(data):
                break
        else:
            raise log.error("is empty")
        self.separator, self._usual_width = find_separator(lines.take(data[:60]).to_pylist())
        if gmt or container(log):
            self.separator = "\t"
        if self._usual_width > limits.COLUMNS:
            raise log.error(f"has over {limits.COLUMNS:,} columns, the limit")
        self._first = split_rows(lines, numbers, self.separator, 1 if gmt else self._usual_width)
        self._adopt(Layout(None, 0) if gmt else self._find_layout(known))

    def _find_layout(self, known: KnownGenes | None) -> Layout:
        given = [getattr(self.file, key, None) for key in _COLUMN_KEYS]
        wanted = {name_key(name) for name in given if isinstance(name, str)}
        header = True if container(self.log) == "Parquet" else self.file.header
        rows = self._first[:TOP_ROWS].to_lists() + self._spread(self._first[TOP_ROWS:], 100)
        layout = find_layout(rows, self._usual_width, header, wanted, known)
        if self.comments and self.comments[-1][0] == "#" and self.file.header is not False:
            names = [cell.strip() for cell in split_line(self.comments[-1][1:], self.separator)]
            fits = len(names) == self._usual_width > 1 and (
                self.separator != " " or any(map(names_genes, names))
            )
            if fits and layout.names is None:
                return Layout(names, 0)
        return layout

    def _spread(self, rows: Rows, count: int) -> list[list[str]]:
        count = min(count, max(20, 20_000 // self._usual_width), len(rows))
        return rows[np.linspace(0, len(rows) - 1, count).astype(int)].to_lists()

    def _adopt(self, layout: Layout) -> None:
        self.has_header, self._skipped = layout.names is not None, layout.skipped
        self.head = self._first[layout.skipped :]
        if not len(self.head):
            raise self.log.error("has a header but no rows")
        names = layout.names or []
        self.names = names + [""] * (self._usual_width - len(names))
        self.width = len(self.names)
        rows = self._spread(self.head, 300) if not self.ragged else []
        padded = [(row + [""] * self.width)[: self.width] for row in rows]
        self.sample = np.array(padded, object).reshape(len(rows), self.width)

    def name_columns(self, names: Sequence[str]) -> None:
        """Take the table as a known format, whose columns have these names unless it has its own."""
        if len({name_key(name) for name in names} & {name_key(name) for name in self.names}) < 3:
            shortest = min(len(names), self._usual_width) // 2
            first = int(np.argmax(self._first.widths > shortest))
            if self.has_header and not any(re.search(r"\d{3}", name) for name in self.names):
                first = self._skipped
            self._adopt(Layout(list(names), first))
            self.has_header = False

    @property
    def description(self) -> str:
        return container(self.log) or SEPARATORS[self.separator]

    @cached_property
    def usable(self) -> list[int]:
        """The columns, less empty unnamed ones and the row numbers that R and pandas write."""
        columns = [
            j
            for j in range(self.width)
            if self.names[j] or not self.has_header or any(self.sample[:, j])
        ]
        if not self.has_header:
            while (
                len(columns) > 1
                and not pc.any(pc.not_equal(tidy(self.head.grid(columns[-1:])), "")).as_py()
            ):
                columns.pop()
        elif not self.names[0] and len(columns) > 1:
            top = tidy(self.head[:50].grid([0])).to_pylist()
            counting = top in ([str(i + start) for i in range(len(top))] for start in (0, 1))
            if all(map(str.isdigit, top)) and (counting or any(map(names_genes, self.names[1:3]))):
                return columns[1:]
        return columns

    @cached_property
    def kinds(self) -> list[str]:
        """For each column of the sample: blank, yes/no, binary, number or text."""
        missing = MISSING | {text.lower() for text in self.file.missing}
        kinds = []
        for column in self.sample.T:
            cells = [
                cell
                for cell in map(str.lower, column[:100] if self.width > 12 else column)
                if cell not in missing
            ]
            if not cells:
                kinds.append("blank")
            elif 2 * sum(cell in YES_NO for cell in cells) > len(cells):
                kinds.append("yes/no")
            elif {"0", "1", "0.0", "1.0"}.issuperset(cells):
                kinds.append("binary")
            else:
                kinds.append("number" if 2 * sum(map(is_number, cells)) >= len(cells) else "text")
        return kinds

    def label(self, column: int) -> str:
        return f"column {column + 1}" + (
            f" ({examples([name])})" if (name := self.names[column]) else ""
        )

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that there is, in any case and punctuation."""
        keys = [name_key(name) for name in self.names]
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

    def blocks(self, filtered: bool = True) -> Iterator[Rows]:
        """The data rows; unless told otherwise, only those that the study's `where` keeps."""
        if titles := self._skipped - self.has_header:
            self.log.note(f"Skipped {counted(titles, 'row')} above the table.")
        width = 1 if self.ragged else self._usual_width
        rest = (split_rows(*block, self.separator, width) for block in self._blocks)
        count, unwanted = 0, Counter[str]()
        for rows in chain([self.head], rest):
            if not self.ragged:
                self._refuse_wide(rows)
            for name, values in self.file.where.items() if filtered else ():
                cells, codes = encode(rows.grid([self.column(name)]))
                texts = tidy(cells).to_pylist()
                wanted = is_among(texts, values)
                left = np.bincount(codes, minlength=len(texts))
                unwanted.update({texts[i]: int(left[i]) for i in np.flatnonzero(~wanted)})
                rows = rows[wanted[codes]]
            if (count := count + len(rows)) > limits.ROWS:
                raise self.log.error(f"has over {limits.ROWS:,} rows, the limit")
            yield rows
        if not count:
            raise self.log.error(
                f"`where` keeps no row; the file has {examples(sorted(unwanted), 8)}"
            )
        self.log.drop_counted(pd.Series(unwanted, dtype=int), "left out by `where`")

    def _refuse_wide(self, rows: Rows) -> None:
        places, extra = rows.tails(self.width)
        if len(filled := np.flatnonzero(pc.not_equal(tidy(extra), ""))):
            row = places[filled[0]]
            cause = (
                f"has {rows.widths[row]} cells where the table has {self.width}; quote any cell "
                "that holds the separator, or give `format: gmt` if each row lists a set's genes"
            )
            raise self.log.error(cause, rows.lines[row])

    def refuse_short(self, rows: Rows, needed: int) -> None:
        if len(short := np.flatnonzero(rows.widths < needed)):
            cause = f"has {counted(rows.widths[short[0]], 'cell')} where {needed} are needed"
            raise self.log.error(f"{cause}; the row may be cut short", rows.lines[short[0]])

    def read(
        self, columns: Mapping[str, int], needed: int = 0, filtered: bool = True
    ) -> pd.DataFrame:
        """Columns as categorical text, indexed by line. Each row must have `needed` cells."""
        lines, parts = [], {name: list[tuple[pa.Array, np.ndarray]]() for name in columns}
        for rows in self.blocks(filtered):
            self.refuse_short(rows, needed)
            lines.append(rows.lines)
            for name, column in columns.items():
                parts[name].append(encode(rows.grid([column])))
        values = {name: categorical(parts.pop(name)) for name in columns}
        return pd.DataFrame(values, np.concatenate(lines), copy=False)

    @cached_property
    def _decimal_mark(self) -> str | None:
        columns = [j for j, kind in enumerate(self.kinds) if kind == "number"][:20]
        cells = set(self.sample[:, columns].ravel())
        mark = self.file.decimal or decimal_mark(cells)
        return mark or (
            None if self.separator == ";" or any("," in cell for cell in cells) else "."
        )

    def parse(self, cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """The cells as numbers, and a mask of those that are none."""
        return parse_numbers(cells, self._decimal_mark, self.file.missing)

    def number_error(self, cell: str, column: str, line: int) -> Exception:
        advice = "mend it, or list it under `missing`"
        if is_number(cell.strip()):
            advice = 'its decimal mark is unclear; give `decimal: "."` or `decimal: ","`'
        return self.log.error(f"{cell!r:.60} in {column} is not a number: {advice}", line)

    def numbers(self, cells: pd.Series, column: int) -> np.ndarray:
        """The values of a column that `read` gave; NaN where one is missing."""
        values, bad = self.parse(pa.array(cells.cat.categories.tolist(), pa.string()))
        codes = cells.cat.codes.to_numpy()
        if bad.any() and len(rows := np.flatnonzero(bad[codes])):
            raise self.number_error(cells.iloc[rows[0]], self.label(column), cells.index[rows[0]])
        return values[codes]


def is_among(texts: Sequence[str], values: Sequence[str]) -> np.ndarray:
    """Marks the texts that are one of `values`, in any case; YAML's true matches T and yes."""

    def key(text: str) -> object:
        return YES_NO.get(text.lower(), text.lower().removeprefix("taxon:"))

    keys = set(map(key, values))
    return np.array([key(text) in keys for text in texts], bool)
