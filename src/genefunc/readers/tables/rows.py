"""Rows of cells, cut from lines a block at a time."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from genefunc.readers.log import FileLog

SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", ",": "CSV", " ": "space-separated"}
_PADDING = " \t\0\xa0\u200b\u3000\ufeff"


@dataclass(frozen=True)
class Rows:
    """Rows of any widths: all cells in one array, and where each row starts in it.

    Where a workbook or Parquet file stores a number, the cell is blank and `numbers` holds it.
    """

    cells: pa.Array
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray
    numbers: np.ndarray | None = None

    @classmethod
    def of_lists(cls, lists: pa.ListArray, lines: np.ndarray) -> "Rows":
        offsets = lists.offsets.to_numpy().astype(np.int64)
        return cls(lists.values, offsets[:-1], np.diff(offsets), lines)

    @classmethod
    def of_grid(
        cls, cells: pa.Array, lines: np.ndarray, numbers: np.ndarray | None = None
    ) -> "Rows":
        width = len(cells) // max(len(lines), 1)
        return cls(cells, np.arange(len(lines)) * width, np.full(len(lines), width), lines, numbers)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Rows":
        starts, widths, lines = self.starts[chosen], self.widths[chosen], self.lines[chosen]
        return replace(self, starts=starts, widths=widths, lines=lines)

    def text_at(self, places: np.ndarray, decimal: str = ".") -> pa.Array:
        if self.numbers is None:
            return self.cells.take(places)
        shown = pa.array(self.numbers[places], from_pandas=True).cast(pa.string())
        return pc.coalesce(pc.replace_substring(shown, ".", decimal), self.cells.take(places))

    def grid(self, columns: Sequence[int], decimal: str = ".") -> pa.Array:
        """The given columns' text, row after row, blank where a row is too short."""
        places = (self.starts[:, None] + columns).ravel()
        if not (beyond := (self.widths[:, None] <= columns).ravel()).any():
            return self.text_at(places, decimal)
        return pc.if_else(beyond, "", self.text_at(places * ~beyond, decimal))

    def tails(self, first: int) -> tuple[np.ndarray, pa.Array]:
        """Every cell from column `first` on, and the row that it lies in."""
        counts = np.maximum(self.widths - first, 0)
        rows = np.repeat(np.arange(len(self)), counts)
        return rows, self.text_at(ranges(self.starts + first, counts))

    def to_lists(self) -> list[list[str]]:
        cells = iter(tidy(self.tails(0)[1]).to_pylist())
        return [[next(cells) for _ in range(width)] for width in self.widths]

    def to_lines(self) -> pa.Array:
        return pa.array(map("\t".join, self.to_lists()), pa.string())


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The runs start, start + 1, ... of the given lengths, end to end."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def tidy(cells: pa.Array) -> pa.Array:
    """Cells without padding, and with one spelling of a space and of each accented letter."""
    cells = pc.utf8_trim(cells, _PADDING)
    if not len(others := cells.filter(is_other := pc.invert(pc.string_is_ascii(cells)))):
        return cells
    # Older releases of pyarrow take letters apart when asked to compose them.
    composed = [normalize("NFC", cell.replace("\xa0", " ")) for cell in others.to_pylist()]
    return pc.replace_with_mask(cells, is_other, pa.array(composed, cells.type))


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def hold_data(lines: pa.Array) -> np.ndarray:
    """Marks the lines that are neither empty nor comments."""
    idle = matches(lines, r'^(([\s,;]|"")*$|[#!]|```)')
    idle[idle] = ~matches(lines.filter(idle), r"^#(N/A|REF!|NAME\?|VALUE!)")
    return ~idle


def usual_width(widths: Iterable[int]) -> tuple[int, int]:
    """The commonest width above one, and how many rows have it."""
    counts = Counter(int(width) for width in widths if width > 1)
    return max(counts.items(), key=lambda item: item[::-1], default=(1, 0))


def find_separator(lines: list[str]) -> str:
    """Tabs if most lines have one, or else what gives the most lines an equal number of cells."""
    if 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    lines = re.sub(r'(?<![^\s,;])("[^"]*")+', "cell", "\n".join(lines)).split("\n")
    fits = {s: usual_width(len(line.split(s.strip() or None)) for line in lines)[1] for s in ";, "}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > 0.4 * len(lines) else "\t"


def split_rows(lines: pa.Array, numbers: np.ndarray, separator: str, log: FileLog) -> Rows:
    """CSV must quote by the rules. Elsewhere, a quote that breaks them is an ordinary character."""
    has_quotes = len(lines) and b'"' in lines.buffers()[2].to_pybytes()
    if has_quotes and separator in ",;" and (rows := _regular_csv(lines, numbers, separator)):
        return rows
    if separator == " ":
        lines = pc.ascii_trim_whitespace(lines)
        rows = Rows.of_lists(pc.ascii_split_whitespace(lines), numbers)
    else:
        rows = Rows.of_lists(pc.split_pattern(lines, separator), numbers)
    if not has_quotes:
        return rows
    quoted = pc.or_(pc.starts_with(rows.cells, '"'), pc.starts_with(rows.cells, ' "'))
    if not len(cells := pc.ascii_trim(rows.cells.filter(quoted), " ")):
        return rows
    # Between tabs, quotes hide nothing if the rows are all of one width as they stand.
    may_hide = np.any(pc.count_substring(cells, '"').to_numpy() % 2) and (
        separator != "\t" or np.ptp(rows.widths)
    )
    if may_hide and (parsed := _strict_csv(lines, numbers, separator, log)):
        return parsed
    inner = pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"')
    cells = pc.if_else(matches(cells, '^".*"$'), inner, cells)
    return replace(rows, cells=pc.replace_with_mask(rows.cells, quoted, cells))


def _regular_csv(lines: pa.Array, numbers: np.ndarray, separator: str) -> Rows | None:
    """None unless each line is one row, and all are of one width."""
    text = "\n".join(lines.to_pylist())
    if f'{separator} "' in text or lines[-1].as_py().count('"') % 2:
        return None
    types = {f"f{j}": pa.string() for j in range(lines[0].as_py().count(separator) + 1)}
    reading = ReadOptions(use_threads=False, block_size=2**30, autogenerate_column_names=True)
    options = reading, ParseOptions(delimiter=separator), ConvertOptions(column_types=types)
    try:
        table = read_csv(pa.py_buffer(text.encode()), *options)
    except pa.ArrowInvalid:
        return None
    cells = pa.concat_arrays([column.combine_chunks() for column in table])
    across = np.arange(len(cells)).reshape(-1, len(table)).T.ravel()
    return Rows.of_grid(cells.take(across), numbers) if len(table) == len(lines) else None


def _strict_csv(lines: pa.Array, numbers: np.ndarray, separator: str, log: FileLog) -> Rows | None:
    """Slower than pyarrow, but it counts lines, takes any widths and notices a stray quote."""
    texts = (line + "\n" for line in lines.to_pylist())
    reader = csv.reader(texts, delimiter=separator, strict=True, skipinitialspace=True)
    records, starts = [], [0]
    try:
        for record in reader:
            records.append(record)
            starts.append(reader.line_num)
    except csv.Error as error:
        if separator not in ",;":
            return None
        cause = f"a quoted cell does not end rightly ({error})"
        raise log.error(cause, numbers[starts[-1]]) from None
    rows = Rows.of_lists(pa.array(records, pa.list_(pa.string())), numbers[starts[:-1]])
    # A cell with both a tab and a line break is two stray quotes with rows between them.
    if separator == "\t" and matches(rows.cells, r"(?s)\t.*\n|\n.*\t").any():
        return None
    return replace(rows, cells=pc.replace_substring(rows.cells, "\n", " "))
