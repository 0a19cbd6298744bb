"""The tables that hmmscan and hmmsearch write with --tblout or --domtblout."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from genefunc.readers import limits
from genefunc.readers.datasets.entries import Pairs
from genefunc.readers.datasets.formats.blast import significant
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import resolved
from genefunc.readers.tables.cells import categorical, either, encode, per_cell, rewritten
from genefunc.readers.tables.layout import name_key
from genefunc.readers.tables.lines import read_lines
from genefunc.readers.tables.rows import Rows, hold_data
from genefunc.study.files import Column

_HEADER = re.compile(r"targetnameaccession(tlen)?querynameaccession")
_NUMBERS = r"(?:[-+.\deE]+\s+)"
_ROW = re.compile(rf"(?:\S+\s+){{4}}{_NUMBERS}{{7}}(?:\d+\s+){{7}}")
_DOMAIN_ROW = re.compile(rf"\S+\s+\S+\s+\d+\s+\S+\s+\S+\s+\d+\s+{_NUMBERS}{{9}}(?:\d+\s+){{6}}")
_FIELDS = ["target", "target accession", "query", "query accession", "chance", "bits", "title"]
_PLACES, _DOMAIN_PLACES = [0, 1, 2, 3, 4, 5, 18], [0, 1, 3, 4, 6, 7, 22]
_SIDES = ["target", "query"]


def _header(data: OpenFile) -> re.Match[str] | None:
    lines = [*data.table.comments[:20], " ".join(data.table.top_row())]
    return next(filter(None, (_HEADER.match(name_key(line)) for line in lines)), None)


def _first_row(data: OpenFile) -> str:
    return " ".join(data.table.head[:1].to_lists()[0][:30]) + " "


def recognises(data: OpenFile) -> bool:
    if _header(data):
        return True
    row = _first_row(data)
    return "-" in row.split()[1:5] and bool(_ROW.match(row) or _DOMAIN_ROW.match(row))


def read(data: OpenFile) -> Pairs:
    """A profile goes by its accession, if it has one. The E-value is that of the whole sequence."""
    data.take_for("HMMER table", "sequence")
    header = _header(data)
    by_domain = header[1] if header else _DOMAIN_ROW.match(_first_row(data))
    places = dict(zip(_FIELDS, _DOMAIN_PLACES if by_domain else _PLACES, strict=True))
    rows = _rows(data, places)
    chances, bits = (_numbers(rows[field], data) for field in ("chance", "bits"))
    rows = rows[significant(chances, bits, data)]
    gene = _field(data.file.gene, places, data) or _side_of_genes(rows, places, data)
    if field := _field(data.file.feature, places, data):
        features = rows[field]
    else:
        profile = "query" if gene.startswith("target") else "target"
        accessions = rewritten(rows[f"{profile} accession"], lambda a: re.sub(r"\.\d+$", "", a))
        features = either(per_cell(accessions, data.table.is_missing), rows[profile], accessions)
    # The description is of the target, which in hmmsearch is the gene.
    for field in ["query"] if gene.startswith("target") else ["title", "target"]:
        data.name_features(features, rows[field])
    data.log.note(f"The genes are its {gene} names.")
    pairs = resolved(pd.DataFrame({"gene": rows[gene], "feature": features}), data)
    return Pairs(pairs.genes, pairs.features, is_chosen=True)


def _rows(data: OpenFile, places: dict[str, int]) -> pd.DataFrame:
    """Any run of spaces separates two fields, up to the description."""
    if data.file.where:
        raise data.log.error("is a table of HMMER, to which `where` does not apply")
    table, needed = data.table, places["bits"] + 1
    in_cells = table.separator in ",;" and table.width > needed
    parts: dict[str, list] = {field: [] for field in places}
    lines = []
    for block, numbers in read_lines(data.file, data.log):
        block = pc.replace_substring(block, '"', "")
        kept = hold_data(block) & (numbers >= table.head.lines[0])
        block = pc.ascii_trim_whitespace(block.filter(kept))
        fields = (
            pc.split_pattern(block, table.separator, max_splits=places["title"])
            if in_cells
            else pc.ascii_split_whitespace(block, max_splits=places["title"])
        )
        table.refuse_short(rows := Rows.of_lists(fields, numbers[kept]), needed)
        for field, place in places.items():
            parts[field].append(encode(rows.grid([place])))
        lines.append(rows.lines)
        data.log.limit(sum(map(len, lines)), limits.ROWS, "rows")
    return pd.DataFrame({f: categorical(parts[f]) for f in places}, np.concatenate(lines))


def _numbers(cells: pd.Series, data: OpenFile) -> np.ndarray:
    texts = cells.cat.categories.str.replace(",", ".")
    values = np.asarray(pd.to_numeric(texts, errors="coerce"), float)[cells.cat.codes]
    if len(bad := np.flatnonzero(np.isnan(values))):
        cause = f"has {cells.iloc[bad[0]]!r:.60} where HMMER writes an E-value or a score"
        raise data.log.error(cause, cells.index[bad[0]])
    return values


def _field(given: Column | None, places: dict[str, int], data: OpenFile) -> str | None:
    if given is None:
        return None
    for field in _FIELDS[:4]:
        if name_key(str(given)).removesuffix("name") in (name_key(field), str(places[field] + 1)):
            return field
    known = ", ".join(f"{field} ({places[field] + 1})" for field in _FIELDS[:4])
    raise data.log.error(f"has no column {given!r} of names; those are {known}")


def _side_of_genes(rows: pd.DataFrame, places: dict[str, int], data: OpenFile) -> str:
    """The genes are the queries of hmmscan, but the targets of hmmsearch."""
    lacking = [per_cell(rows[f"{side} accession"], data.table.is_missing).all() for side in _SIDES]
    if sum(lacking) == 1:
        return _SIDES[int(np.argmax(lacking))]
    best = data.best_known([rows[side].unique()[:5000] for side in _SIDES])
    if best is None:
        programs = {"query": "hmmscan", "target": "hmmsearch"}
        readings = {f"from {name}": {"gene": places[side] + 1} for side, name in programs.items()}
        raise data.unclear("neither its queries nor its targets are known as genes", readings)
    return _SIDES[best]
