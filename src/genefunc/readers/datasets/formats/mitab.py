"""PSI-MI TAB 2.5 to 2.8, in which IntAct, BioGRID, MINT and DIP publish interactions.

A cell lists fields such as `uniprotkb:P04637(gene name)`, with `|` between them.
"""

import re

import numpy as np
import pandas as pd

from genefunc.readers.datasets.edges import refuse_bounds, resolved_edges, weighted, within_species
from genefunc.readers.datasets.entries import Edges
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.tables.cells import per_cell, rewritten

_WIDTH = 15
_IDS, _ALTERNATIVE_IDS, _ALIASES, _TAXA, _TYPE, _NEGATIVE = 0, 2, 4, 9, 11, 35
"""Where the columns are. Each of the first four is followed by its like for the partner."""
_FIELD = re.compile(r'(?:^|\|)([^:|]+):(?:"([^"]*)"|([^|(]*))')
_GENETIC = re.compile(r"(?i)genetic|synthetic|suppress|phenotyp|MI:(0208|079[469]|2402)")


def recognises(data: OpenFile) -> bool:
    table = data.table
    if table.width < _WIDTH or table.ragged:
        return False
    return 2 * sum(cell.startswith("taxid:") for cell in table.sample[:, _TAXA]) > len(table.sample)


def read(data: OpenFile) -> Edges:
    data.take_for("PSI-MI TAB", "interactions")
    table, file = data.table, data.file
    if table.width < _WIDTH:
        raise data.log.error(f"has {table.width} columns where MITAB has {_WIDTH} or more")
    first, database = _best_known_ids(data)
    data.log.note(f"Took the IDs of {database} in columns {first + 1} and {first + 2}.")
    columns = {"gene": first, "partner": first + 1, "A": _TAXA, "B": _TAXA + 1}
    columns["type"] = table.column(file.type or _TYPE + 1)
    columns |= {"weight": table.column(file.value)} if file.value else {}
    columns |= {"negative": _NEGATIVE} if table.width > _NEGATIVE else {}
    rows = table.read(columns, needed=_TYPE + 1)
    if "negative" in rows:
        denied = per_cell(rows["negative"], lambda cell: cell.lower() == "true")
        data.log.drop_rows(denied.sum(), "it says that the two do not interact")
        rows = rows[~denied]
    rows = rows.assign(
        **{end: _ids(rows[end], database, data) for end in ("gene", "partner")},
        **{end: rewritten(rows[end], _first_value) for end in "AB"},
    )
    if not file.type:
        rows["type"] = rewritten(rows["type"], _kind)
    edges = resolved_edges(rows := within_species(rows, data), data)
    if "weight" not in rows:
        refuse_bounds(data)
        return edges
    return weighted(edges, per_cell(rows["weight"], _confidence, float), file, data.log)


def _fields(cell: str) -> list[tuple[str, str]]:
    return [(db.lower(), quoted or bare) for db, quoted, bare in _FIELD.findall(cell)]


def _best_known_ids(data: OpenFile) -> tuple[int, str]:
    """One kind of ID serves the whole file, so that an alias cannot stand in for an unknown ID."""
    given = data.given(data.file.gene)
    found: dict[tuple[int, str], list[str]] = {}
    for first in (_IDS, _ALTERNATIVE_IDS, _ALIASES) if given is None else (given,):
        for cell in data.table.sample[:, first : first + 2].ravel():
            for database, name in dict.fromkeys(_fields(cell)):
                found.setdefault((first, database), []).append(name)
    if not found:
        raise data.log.error("has no IDs such as uniprotkb:P04637, which MITAB needs")
    # Within a column, the database that most rows use comes first.
    kinds = sorted(found, key=lambda kind: (kind[0], -len(found[kind])))
    cells = 2 * len(data.table.sample)
    return kinds[data.best_known([found[kind] for kind in kinds], most=cells) or 0]


def _ids(cells: pd.Series, database: str, data: OpenFile) -> pd.Series:
    """Each cell's best known ID in the database. A cell with none, such as a drug's, is blank."""
    listed = {
        cell: [name for db, name in _fields(cell) if db == database]
        for cell in cells.cat.categories.tolist()
    }
    names = list({name for ids in listed.values() if len(ids) > 1 for name in ids})
    ranks = dict(zip(names, data.ranks(names), strict=True))
    return rewritten(
        cells, lambda cell: min(listed[cell], key=lambda n: ranks.get(n, 0), default="")
    )


def _first_value(cell: str) -> str:
    return next((value for _, value in _fields(cell)), cell)


def _kind(cell: str) -> str:
    return "genetic" if _GENETIC.search(cell) else "physical"


def _confidence(cell: str) -> float:
    """IntAct's own score, or else the first that is a number."""
    fields = sorted(_fields(cell), key=lambda field: "miscore" not in field[0])
    numbers = (value for _, value in fields if re.fullmatch(r"-?\d+(\.\d+)?([eE]-?\d+)?", value))
    return float(next(numbers, np.nan))
