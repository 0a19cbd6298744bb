"""Files that are read on their own, outside any study."""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from genefunc.errors import InputError
from genefunc.readers import limits
from genefunc.readers.log import FileLog
from genefunc.readers.tables.lines import read_lines
from genefunc.readers.tables.table import Table
from genefunc.study.files import File, TableFile

Place = str | PathLike[str]


def open_log(path: Place, role: str = "") -> FileLog:
    if not Path(path).exists() or Path(path).is_dir():
        cause = "is a folder" if Path(path).is_dir() else "no such file"
        raise InputError(str(path), cause + f", given for the {role}" * bool(role))
    return FileLog(role, File(path=Path(path)))


def used_lines(
    file: File, log: FileLog, choose: Callable[[pa.Array], np.ndarray]
) -> Iterator[tuple[int, str]]:
    """The numbered lines that `choose` marks in each block of an ontology or other database."""
    size = count = 0
    for lines, numbers in read_lines(file, log):
        log.limit(size := size + lines.nbytes, limits.DATABASE_BYTES, "bytes unpacked")
        log.limit(numbers.max(initial=0), limits.DATABASE_LINES, "lines")
        used = choose(lines)
        log.limit(count := count + used.sum(), limits.USED_LINES, "lines that are used")
        yield from zip(numbers[used].tolist(), lines.filter(used).to_pylist(), strict=True)


def open_plain(path: Place, **options: Any) -> Table:
    log = open_log(path)
    table = Table(TableFile(path=log.path, **options), log)
    # No summary of such a file is shown, so nobody would learn of the sheets that were left.
    if log.postscript:
        raise InputError(
            log.path, "has several sheets with data; save the one that you mean by itself"
        )
    return table


def read_plain(path: Place) -> pd.DataFrame:
    """A table with a header, as text, indexed by line."""
    table = open_plain(path, header=True)
    return table.read({table.names[j]: j for j in table.usable}).astype(str)
