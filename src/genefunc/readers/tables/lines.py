"""Any input file as blocks of lines, or of rows."""

import fnmatch
import lzma
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain, starmap
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xopen import xopen

from genefunc.progress import mention
from genefunc.readers import limits
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.numbers import is_number
from genefunc.readers.tables.rows import Rows, find_separator, hold_data, split_rows
from genefunc.readers.tables.typed import parquet_rows, workbook_rows
from genefunc.study.files import File

BLOCK_CHARACTERS = 4_000_000
CONTAINERS = {".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "Parquet", ".pq": "Parquet"}
WEB_PAGE = re.compile(r"\s*<(!--|(!doctype|html|head|body|\?xml)\b)", re.IGNORECASE)
_TITLE_LINES = 10
_QUOTED_LINES, _KEPT_COMMENTS = 200, 1000

Block = tuple[pa.Array, np.ndarray]
"""Lines, and their numbers."""


def container(log: FileLog) -> str | None:
    return CONTAINERS.get(log.path.suffix.lower())


def read_lines(file: File, log: FileLog) -> Generator[Block, None, None]:
    """Lines, and their numbers. Tabs join the cells of a workbook or Parquet file."""
    if container(log):
        yield from ((rows.to_lines(), rows.lines) for rows in _typed(file, log))
    else:
        yield from ((lines, numbers) for lines, numbers, _ in _text(file, log))


def read_text(file: File, log: FileLog, characters: int, whole: bool = False) -> str:
    """A file's first characters. If they must be the `whole`, it is measured before it is held."""
    with _blaming(log), _open_text(file, log) as text:
        size = 0
        while whole and (part := text.read(BLOCK_CHARACTERS)):
            log.limit(size := size + len(part), characters, "characters")
    with _blaming(log), _open_text(file, log) as text:
        return text.read(size if whole else characters)


def read_rows(file: File, log: FileLog, tabs: bool) -> tuple[list[str], str, Iterator[Rows]]:
    """The comments above the data, the separator, and the rows that hold data."""
    if container(log) == "Parquet":
        header = next(batches := _typed(file, log), None)
        return ["#" + header.to_lines()[0].as_py()] if header else [], "\t", batches
    if container(log):
        (rows,) = _typed(file, log)
        kept = hold_data(rows.grid([0]))
        kept[~kept] = hold_data(rows[~kept].to_lines())
        kept[: _titles_above_header(rows[:_TITLE_LINES].to_lines(), kept, log)] = False
        return _comments(rows[~kept].to_lines(), kept), "\t", iter([rows[kept]])
    comments: list[str] = []
    for lines, numbers, kept in (blocks := _text(file, log)):
        kept[: _titles_above_header(lines[:_TITLE_LINES], kept, log)] = False
        comments = (comments + _comments(lines, kept))[:_KEPT_COMMENTS]
        if kept.any():
            separator = "\t" if tabs else find_separator(lines.filter(kept)[:60].to_pylist())
            data = starmap(_with_data, chain([(lines, numbers, kept)], blocks))
            return comments, separator, (split_rows(*block, separator, log) for block in data)
    raise log.error("is empty")


def _with_data(lines: pa.Array, numbers: np.ndarray, kept: np.ndarray) -> Block:
    return (lines, numbers) if kept.all() else (lines.filter(kept), numbers[kept])


def _titles_above_header(top: pa.Array, is_data: np.ndarray, log: FileLog) -> int:
    """The number of lines above a header that starts with `#`, if titles are among them."""
    cells = [list(filter(str.strip, re.split(r"[\t,;]", line))) for line in top.to_pylist()]
    for place, names in enumerate(cells):
        titles = [len(cells[row]) for row in np.flatnonzero(is_data[:place])]
        is_header = len(names) > 2 and names[0][0] == "#" and not any(map(is_number, names))
        if is_header and titles and 2 * max(titles) < len(names) and is_data[place + 1 :][:1].any():
            log.note(f"Skipped {counted(len(titles), 'row')} above the table.")
            return place
    return 0


def _comments(lines: pa.Array, is_data: np.ndarray) -> list[str]:
    above = lines[: min(np.argmax(np.append(is_data, True)), _KEPT_COMMENTS)]
    return [line for line in above.to_pylist() if line.startswith(("#", "!"))]


@contextmanager
def _blaming(log: FileLog) -> Iterator[None]:
    try:
        log.limit(log.path.stat().st_size, limits.FILE_BYTES, "bytes")
        yield
    except UnicodeDecodeError:
        # Tools such as Trinotate give their text the name of a workbook.
        if log.path.suffix.lower() in (".xls", ".ods"):
            raise log.error("this kind of workbook is not read; save it as .xlsx or CSV") from None
        raise log.error("is not UTF-8 text; save it as UTF-8") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise log.error(f"cannot be read; it may be damaged or cut short ({error})") from None


@contextmanager
def _open_text(file: File, log: FileLog) -> Iterator[IO[str]]:
    if log.path.suffix.lower() != ".zip":
        with xopen(log.path, "rt", encoding="utf-8-sig", threads=0) as text:
            yield text
        return
    with zipfile.ZipFile(log.path) as archive:
        members = fnmatch.filter(archive.namelist(), file.member or "*")
        if len(members) != 1:
            raise log.error(f"`member` must match one of its files: {examples(archive.namelist())}")
        log.limit(archive.getinfo(members[0]).file_size, limits.TEXT_CHARACTERS, "bytes unpacked")
        with zipfile.Path(archive, members[0]).open(encoding="utf-8-sig") as text:
            yield text


def _typed(file: File, log: FileLog) -> Iterator[Rows]:
    with _blaming(log):
        if container(log) == "Parquet":
            yield from parquet_rows(log)
        else:
            yield from workbook_rows(log, getattr(file, "sheet", None))


def _text(file: File, log: FileLog) -> Iterator[tuple[pa.Array, np.ndarray, np.ndarray]]:
    """Lines, their numbers, and marks of those that hold data."""
    done = size = idle = idle_size = 0
    with _blaming(log), _open_text(file, log) as text:
        while block := text.read(BLOCK_CHARACTERS):
            if not size and WEB_PAGE.match(block):
                raise log.error("is a web page or XML, not data; a download may have failed", 1)
            parts, quotes, end = [block], block.count('"'), 0
            # End on a whole line, and outside any quoted cell.
            while len(parts) == 1 or (quotes % 2 and len(parts) < _QUOTED_LINES and end < 10**6):
                parts.append(line := text.readline(limits.LINE_CHARACTERS + 1))
                log.limit(len(line), limits.LINE_CHARACTERS, "characters in a line")
                quotes, end = quotes + line.count('"'), end + len(line)
            lines = pc.split_pattern(["".join(parts).removesuffix("\n")], "\n").flatten()
            kept = hold_data(lines)
            size, done = size + len(block) + end, done + len(lines)
            idle, idle_size = idle + np.sum(~kept), idle_size + lines.filter(~kept).nbytes
            log.limit(size, limits.TEXT_CHARACTERS, "characters")
            log.limit(done, limits.LINES, "lines")
            log.limit(idle, limits.IDLE_LINES, "blank lines and comments")
            log.limit(idle_size, limits.IDLE_BYTES, "bytes of blank lines and comments")
            mention(f"{log.path.name}, line {done:,}")
            yield lines, np.arange(done - len(lines), done) + 1, kept
