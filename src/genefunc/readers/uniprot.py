"""UniProt's text format, as in uniprot_sprot.dat: sequences, taxa and GO terms in one file."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.log import FileLog
from genefunc.readers.tables.lines import container, read_lines, read_text
from genefunc.study.files import File

FORMAT = "UniProt text"
_TERM = r"^DR   GO; (?P<term>GO:\d+); .*; (?P<evidence>[A-Z]+)[:.]"
_HEADER = {
    "AC": (r"^AC   (?P<value>\w+)", ""),
    "DE": (r"^DE   \w+: Full=(?P<value>[^;{]*[^;{ ])", " "),
    "OS": (r"^OS   (?P<value>.*[^.])", " OS="),
    "OX": (r"^OX   NCBI_TaxID=(?P<value>\d+)", " OX="),
    "GN": (r"^GN   Name=(?P<value>[^; ]+)", " GN="),
}
"""Where each part of a FASTA header is found, and what comes before it there."""


def is_uniprot_text(file: File, log: FileLog) -> bool:
    return not container(log) and bool(re.match(r"\s*ID   \w.*\nAC   ", read_text(file, log, 500)))


def read_go_lines(file: File, log: FileLog) -> pd.DataFrame:
    """Categorical columns, indexed by line: `gene`, `term` and `evidence`."""
    log.source.format, parts = FORMAT, []
    for lines, numbers, entries in _entries(file, log, "DR   GO;"):
        accessions = _first(lines, entries, _HEADER["AC"][0])
        kept = np.array(pc.starts_with(lines, "DR"))
        found = pc.extract_regex(lines.filter(kept), _TERM)
        if found.null_count:
            line = numbers[kept][np.array(found.is_null())][0]
            raise log.error("this GO line lacks its term or its evidence code", line)
        rows = pa.Table.from_struct_array(found).to_pandas().set_axis(numbers[kept])
        parts.append(rows.assign(gene=accessions[entries[kept]]))
    return pd.concat(parts).astype("category")


def as_fasta(file: File, log: FileLog) -> Iterator[tuple[pa.Array, np.ndarray]]:
    """The lines of UniProt's own FASTA, with the numbers of the lines that they come from."""
    log.source.format = FORMAT
    for lines, numbers, entries in _entries(file, log, "DE   ", "OS   ", "OX   ", "GN   ", "     "):
        headers = np.full(entries[-1] + 1, ">", object)
        for pattern, lead in _HEADER.values():
            values = _first(lines, entries, pattern)
            headers += np.where(values == "", "", lead + values)
        starts = pc.starts_with(lines, "ID")
        kept = np.array(pc.or_(starts, pc.starts_with(lines, " ")))
        lines = pc.replace_with_mask(lines, starts, pa.array(headers, lines.type))
        yield lines.filter(kept), numbers[kept]


def _entries(
    file: File, log: FileLog, *kinds: str
) -> Iterator[tuple[pa.Array, np.ndarray, np.ndarray]]:
    """Blocks of whole entries: the lines that begin as asked, their numbers, and their entries."""
    pattern = f"^({'|'.join(['ID   ', 'AC   ', '//', *kinds])})"
    rest, rest_numbers = pa.array([], pa.string()), np.zeros(0, int)
    for lines, numbers in read_lines(file, log):
        kept = np.array(pc.match_substring_regex(lines, pattern))
        lines = pa.concat_arrays([rest, lines.filter(kept)])
        numbers = np.r_[rest_numbers, numbers[kept]]
        end = np.flatnonzero(pc.starts_with(lines, "//")).max(initial=-1) + 1
        rest, rest_numbers = lines[end:], numbers[end:]
        log.limit(len(rest), limits.ENTRY_LINES, "lines in one entry")
        if (starts := np.array(pc.starts_with(lines[:end], "ID"))).any():
            yield lines[:end], numbers[:end], np.cumsum(starts) - 1
    if len(rest):
        raise log.error("this entry does not end with //; the file is cut short", rest_numbers[0])


def _first(lines: pa.Array, entries: np.ndarray, pattern: str) -> np.ndarray:
    """Each entry's first match, or an empty text."""
    kept = np.array(pc.starts_with(lines, pattern[1:3]))
    found = pc.extract_regex(lines.filter(kept), pattern)
    owners, firsts = np.unique(entries[kept][np.array(found.is_valid())], return_index=True)
    values = np.full(entries[-1] + 1, "", object)
    values[owners] = found.drop_null().field(0).take(firsts).to_pylist()
    return values
