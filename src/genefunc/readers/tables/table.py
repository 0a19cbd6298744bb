"""A table in any of the layouts that people save, read a block at a time."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.log import counted, examples
from genefunc.readers.tables.cells import categorical, encode
from genefunc.readers.tables.head import TableHead
from genefunc.readers.tables.lines import container
from genefunc.readers.tables.numbers import YES_NO, decimal_mark, is_number, parse_numbers, unusable
from genefunc.readers.tables.rows import Rows, tidy

_HUNDREDS = re.compile(r"[1-9]\d\d")


class Table(TableHead):
    """The rows can be gone through once, after which `rows_read` counts them."""

    rows_read = 0

    def blocks(self, filtered: bool = True) -> Iterator[Rows]:
        """The data rows; unless told otherwise, only those that the study's `where` keeps."""
        if (titles := self._skipped - self.has_header) > 0:
            self.log.note(f"Skipped {counted(titles, 'row')} above the table.")
        count = size = surplus = repeats = 0
        unwanted = Counter[str]()
        for rows in chain([self.head], self._blocks):
            self.log.limit(size := size + rows.widths.sum(), limits.CELLS, "cells")
            if not self.ragged:
                surplus += np.maximum(rows.widths - self.width, 0).sum()
                self.log.limit(surplus, limits.SURPLUS_CELLS, "cells past its last column")
                self._refuse_wide(rows)
                if len(headers := self._repeated_headers(rows)):
                    repeats += len(headers)
                    rows = rows[np.delete(np.arange(len(rows)), headers)]
            for name, values in self.file.where.items() if filtered else ():
                cells, codes = encode(rows.grid([self.column(name)]))
                texts = tidy(cells).to_pylist()
                wanted = is_among(texts, values)
                left = np.bincount(codes, minlength=len(texts))
                unwanted.update({texts[i]: int(left[i]) for i in np.flatnonzero(~wanted)})
                rows = rows[wanted[codes]]
            self.log.limit((count := count + len(rows)) + repeats, limits.ROWS, "rows")
            yield rows
        self.rows_read = count
        if not count:
            cause = f"`where` keeps no row; the file has {examples(sorted(unwanted), 8)}"
            raise self.log.error(cause if unwanted else "has a header but no rows")
        self.log.drop_rows(repeats, "it repeats the header")
        self.log.drop_counted(pd.Series(unwanted, dtype=int), "left out by `where`")

    def _repeated_headers(self, rows: Rows) -> np.ndarray:
        """Files that were joined end to end repeat their header."""
        repeated = np.arange(len(rows) if self.has_header else 0)
        for j in self.usable[:3]:
            same = pc.equal(rows[repeated].grid([j]), self.names[j])
            repeated = repeated[same.to_numpy(zero_copy_only=False)]
        return repeated

    def _refuse_wide(self, rows: Rows) -> None:
        self.log.limit(rows.widths.max(initial=0), limits.COLUMNS, "columns")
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
        mark = (container(self.log) and self._decimal_mark) or "."
        for rows in self.blocks(filtered):
            self.refuse_short(rows, needed)
            lines.append(rows.lines)
            for name, column in columns.items():
                parts[name].append(encode(rows.grid([column], mark)))
        values = {name: categorical(parts.pop(name)) for name in columns}
        return pd.DataFrame(values, np.concatenate(lines), copy=False)

    @cached_property
    def _decimal_mark(self) -> str | None:
        columns = [j for j, kind in enumerate(self.kinds) if kind == "number"][:20]
        cells = set(self.sample[:, columns].ravel())
        if self.head.numbers is not None and columns:  # Stored numbers have no mark.
            cells &= set(tidy(replace(self.head, numbers=None).grid(columns)).unique().to_pylist())
        mark = self.file.decimal or decimal_mark(cells)
        # Counts such as 407 and 1.093 in one column may have points between their thousands.
        may_group = any(
            any(_HUNDREDS.fullmatch(cell) for cell in column)
            and any("." in c for c in cells & column)
            for column in map(set, self.sample[:, columns].T)
        )
        is_unclear = self.separator == ";" or may_group or any("," in cell for cell in cells)
        return mark or (None if is_unclear else ".")

    def parse(self, cells: pa.Array, words: bool) -> tuple[np.ndarray, np.ndarray]:
        """The cells as numbers, and a mask of those that are none. `words` allows yes and no."""
        return parse_numbers(cells, self._decimal_mark, self.file.missing, words)

    def values(
        self, rows: Rows, columns: Sequence[int], words: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The same for a block, as rows by columns. Stored numbers are taken as they are."""
        if rows.numbers is None:
            values, bad = self.parse(rows.grid(columns), words)
        else:
            places = (rows.starts[:, None] + columns).ravel()
            values, bad = rows.numbers[places], np.zeros(len(places), bool)
            rest = np.flatnonzero(np.isnan(values) | unusable(values, self.file.missing))
            text = rows.text_at(places[rest], self._decimal_mark or ".")
            values[rest], bad[rest] = self.parse(text, words)
        return values.reshape(len(rows), len(columns)), bad.reshape(len(rows), len(columns))

    def number_error(self, cell: str, column: str, line: int) -> Exception:
        advice = "mend it, or list it under `missing`"
        if is_number(cell.strip()):
            advice = 'its decimal mark is unclear; give `decimal: "."` or `decimal: ","`'
        return self.log.error(f"{cell!r:.60} in {column} is not a number: {advice}", line)

    def numbers(self, cells: pd.Series, column: int) -> np.ndarray:
        """The values of a column that `read` gave; NaN where one is missing."""
        values, bad = self.parse(
            pa.array(cells.cat.categories.tolist(), pa.string()), self.kinds[column] != "number"
        )
        codes = cells.cat.codes.to_numpy()
        if bad.any() and len(rows := np.flatnonzero(bad[codes])):
            raise self.number_error(cells.iloc[rows[0]], self.label(column), cells.index[rows[0]])
        return values[codes]


def is_among(texts: Sequence[str], values: Sequence[str]) -> np.ndarray:
    """Marks the texts that are one of `values`, in any case.

    YAML's true matches T and yes. F does not match N, since letters may be classes, as COG's are.
    """
    keys = {value.lower().removeprefix("taxon:") for value in values}
    keys |= {
        other
        for key in keys & YES_NO.keys()
        for other, meaning in YES_NO.items()
        if meaning == YES_NO[key] and len(key + other) > 2
    }
    return np.array([text.lower().removeprefix("taxon:") in keys for text in texts], bool)
