"""Workbooks and Parquet files, whose numbers stay numbers."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.log import FileLog, examples
from genefunc.readers.tables.rows import Rows

_LONG_INTEGER = 10**7
"""From here on an integer is kept as text, since it may be an ID that a float would round."""
_BATCH_CELLS = 500_000


def workbook_rows(log: FileLog, wanted: str | None) -> Iterator[Rows]:
    import openpyxl

    _refuse_large_workbook(log)
    rows, count = {}, 0
    try:
        with warnings.catch_warnings(action="ignore"), log.path.open("rb") as data:
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            for line, row in enumerate(_values(_sheet(book, wanted, log)), 1):
                log.limit(count := count + len(row) + 1, limits.WORKBOOK_CELLS, "cells")
                if filled := [j for j, cell in enumerate(row) if cell is not None]:
                    rows[line] = list(row[: filled[-1] + 1])
    except (KeyError, ValueError, TypeError, SyntaxError) as error:
        raise log.error(f"is not a sound xlsx workbook ({error})") from None
    width = max(map(len, rows.values()), default=1)
    log.limit(width * len(rows), limits.WORKBOOK_CELLS, "cells")
    cells = [cell for row in rows.values() for cell in row + [None] * (width - len(row))]
    numbers = np.array([cell if _is_number(cell) else np.nan for cell in cells], float)
    texts = ["" if c is None or _is_number(c) else " ".join(str(c).split()) for c in cells]
    yield Rows.of_grid(pa.array(texts, pa.string()), np.array(list(rows), int), numbers)


def _is_number(cell: object) -> bool:
    return type(cell) is float or (type(cell) is int and abs(cell) < _LONG_INTEGER)


def _refuse_large_workbook(log: FileLog) -> None:
    """openpyxl takes minutes to reach the limit, and holds each row or text whole in memory."""
    with zipfile.ZipFile(log.path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        log.limit(sum(part.file_size for part in parts), limits.WORKBOOK_BYTES, "bytes unpacked")
        for part in (part for part in parts if not re.search("calcChain|pivot", part.filename)):
            count = 0
            with archive.open(part) as xml:
                while len(chunk := xml.read(limits.LINE_CHARACTERS)) == limits.LINE_CHARACTERS:
                    count += chunk.count(b"<c ") + chunk.count(b"<si>")
                    log.limit(count, limits.WORKBOOK_CELLS, "cells")
                    if b"row>" not in chunk and b"si>" not in chunk:
                        raise log.error(f"has over {len(chunk):,} bytes in a row, the limit")


def _values(sheet: Any, most: int | None = None) -> Iterator[tuple]:
    sheet.reset_dimensions()  # Some writers state a wrong size.
    return sheet.iter_rows(max_row=most, values_only=True)


def _sheet(book: Any, wanted: str | None, log: FileLog) -> Any:
    """The one that is named, or else the first that a user sees anything in."""
    if wanted is not None:
        if not (named := [sheet for sheet in book if sheet.title.lower() == wanted.lower()]):
            raise log.error(f"has no sheet {wanted!r}, only {examples(book.sheetnames, 20)}")
        return named[0]
    visible = (sheet for sheet in book if sheet.sheet_state == "visible")
    tops = {s: top for s in visible if (top := [row for row in _values(s, 1000) if any(row)][:2])}
    if not tops:
        raise log.error("is empty")
    first, *others = tops
    if alike := [s.title for s in others if len(tops[s]) > 1 and tops[s][0] == tops[first][0]]:
        titles = examples([first.title, *alike], 20)
        raise log.error(f"has the same header in several sheets ({titles}); choose with `sheet`")
    if others:
        choice = f"Only the first sheet, {first.title!r}, was read; `sheet` chooses"
        log.warn(f"{choice}.")
        log.postscript = f". {choice}"
    return first


def parquet_rows(log: FileLog) -> Iterator[Rows]:
    """The first block holds only the columns' names."""
    import pyarrow.parquet as pq

    line, size, header = 2, 0, None
    try:
        file = pq.ParquetFile(log.path, pre_buffer=False)
        log.limit(width := file.metadata.num_columns, limits.COLUMNS, "columns")
        log.limit(file.metadata.num_rows, limits.LINES, "rows")
        for batch in file.iter_batches(
            max(1000, _BATCH_CELLS // max(width, 100)), use_threads=False
        ):
            log.limit(size := size + batch.nbytes, limits.TEXT_CHARACTERS, "bytes unpacked")
            # pandas stores its index last; as a table's row names, it belongs first.
            order = sorted(batch.schema.names, key=lambda name: not name.startswith("__index_"))
            columns = dict(pair for name in order for pair in _columns(name, batch[name], log))
            if header is None:
                header = [re.sub("^__index_.*|^#", "", name) for name in columns]
                yield Rows.of_lists(pa.array([header]), np.array([1]))
            if len(columns) != len(header):
                raise log.error("its lists of numbers differ in length")
            yield _as_rows(list(columns.values()), np.arange(line, line := line + len(batch)))
    except (pa.ArrowException, KeyError) as error:
        raise log.error(f"is not a Parquet table that can be read ({error})") from None


def _columns(name: str, column: pa.Array, log: FileLog) -> list[tuple[str, pa.Array]]:
    """A list of decimals, such as an embedding, becomes a column each; other lists stay in one."""
    if not isinstance(column, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return [(name, column)]
    if not pa.types.is_floating(column.type.value_type):
        return [(name, pc.binary_join(column.cast(pa.list_(pa.string())), "|"))]
    length = pc.max(pc.list_value_length(column)).as_py() or 0
    log.limit(length, limits.COLUMNS, "columns")
    return [(f"{name} {i + 1}", pc.list_element(column, i)) for i in range(length)]


def _as_rows(columns: list[pa.Array], lines: np.ndarray) -> Rows:
    count, width = len(lines), len(columns)
    is_double = any(column.type == pa.float64() for column in columns)
    numbers = np.full((count, width), np.nan, np.float64 if is_double else np.float32, order="F")
    texts, places = [pa.array([""])], np.zeros((count, width), np.int32)
    for j, column in enumerate(columns):
        is_whole = pa.types.is_integer(column.type) and _is_number(pc.max(column).as_py())
        if is_whole or pa.types.is_floating(column.type):
            numbers[:, j] = column.to_numpy(zero_copy_only=False)
        else:
            places[:, j] = 1 + (len(texts) - 1) * count + np.arange(count)
            texts.append(column.cast(pa.string()).fill_null(""))
    return Rows.of_grid(pa.concat_arrays(texts).take(places.ravel()), lines, numbers.ravel())
