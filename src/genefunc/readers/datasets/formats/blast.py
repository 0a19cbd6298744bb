"""Tables of hits from BLAST, DIAMOND and MMseqs2, with or without a header."""

import numpy as np
import pandas as pd

from genefunc.readers.datasets.edges import read_edge_list, resolved_edges
from genefunc.readers.datasets.entries import Edges, Pairs
from genefunc.readers.datasets.headers import sampled_numbers
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import resolved
from genefunc.readers.log import counted, examples
from genefunc.readers.tables.layout import name_key
from genefunc.readers.tables.table import Table

E_VALUE = 0.001
_USUAL = {"gene": 0, "partner": 1, "chance": 10, "bits": 11}
"""The columns of `-outfmt 6`, which further ones may follow."""
_NAMES = {
    "gene": ["qseqid", "qaccver", "qacc", "query acc.ver", "query acc.", "query id", "query"],
    "partner": [
        "sseqid", "saccver", "sacc", "subject acc.ver", "subject acc.", "subject id", "subject",
        "target",
    ],
    "chance": ["evalue", "expected value", "expect value"],
    "bits": ["bitscore", "bits"],
}  # fmt: skip


def _columns(table: Table) -> dict[str, int]:
    """By the header, or by the comment that `-outfmt 7` writes; empty if neither names them."""
    fields = [line.partition(":")[2] for line in table.comments if line.startswith("# Fields:")]
    keys = [name_key(name) for name in (fields[0].split(",") if fields else table.names)]
    found = {
        role: next((keys.index(key) for key in map(name_key, names) if key in keys), -1)
        for role, names in _NAMES.items()
    }
    found = {role: j for role, j in found.items() if j >= 0}
    return found if len(found) > 2 and {"gene", "partner"} <= found.keys() else {}


def _has_usual_columns(table: Table) -> bool:
    if table.width < 12 or not {"number", "binary"}.issuperset(table.kinds[2:12]):
        return False
    if table.has_header and name_key(table.names[10]) != "evalue":
        return False
    chances = sampled_numbers(table, _USUAL["chance"])
    is_counted = all(table.is_whole(j) for j in range(3, 10))
    return is_counted and len(chances) > 0 and bool(np.median(chances) < 10)


def recognises(data: OpenFile) -> bool:
    if data.table.ragged or data.dataset.kind not in ("network", "sets"):
        return False
    if data.dataset.kind == "sets" and not data.table.has_header and data.table.width > 1:
        # A table of genes by flags has as many columns of numbers.
        return data.table.kinds[1] == "text" and _has_usual_columns(data.table)
    return bool(_columns(data.table)) or _has_usual_columns(data.table)


def significant(chances: np.ndarray | None, bits: np.ndarray | None, data: OpenFile) -> np.ndarray:
    """Marks the hits to keep: `at_most` bounds their E-values, and `at_least` their bit scores."""
    file, log = data.file, data.log
    limit = E_VALUE if file.at_most is None and file.at_least is None else file.at_most
    for key, values in {"at_least": bits, "at_most": chances}.items():
        if values is None and getattr(file, key) is not None:
            raise log.error(f"lacks the column that `{key}` applies to")
    kept: np.ndarray = np.ones(max(len(v) for v in (chances, bits) if v is not None), bool)
    if chances is not None and limit is not None:
        kept = chances <= limit
        log.drop_rows((~kept).sum(), f"the E-value is above {limit:g}")
    if bits is not None:
        strong = (bits > 0) & (bits >= (file.at_least or 0))
        log.drop_rows((kept & ~strong).sum(), "the bit score is too low")
        kept &= strong
    return kept


def _hits(data: OpenFile) -> tuple[pd.DataFrame, np.ndarray | None]:
    data.take_for("BLAST or DIAMOND hits", "sequence")
    table = data.table
    if not (columns := _columns(table)) and table.width < 12:
        raise data.log.error(
            f"has {counted(table.width, 'column')} where the 12 of `-outfmt 6` are needed"
        )
    given = {"gene": data.given(data.file.gene), "partner": data.given(data.file.feature)}
    columns = (columns or _USUAL) | {role: j for role, j in given.items() if j is not None}
    if (needed := max(columns.values()) + 1) > table.width:
        raise table.too_narrow()
    rows = table.read(columns, needed=needed)
    chances, bits = (
        table.numbers(rows[role], columns[role]) if role in rows else None
        for role in ("chance", "bits")
    )
    kept = significant(chances, bits, data)
    return rows[kept], None if bits is None else bits[kept]


def read_network(data: OpenFile) -> Edges:
    """An edge weighs its bit score over the geometric mean of the two genes' best scores."""
    if data.file.value:
        data.take_for("BLAST or DIAMOND hits", "sequence")
        return read_edge_list(data)
    rows, bits = _hits(data)
    edges = resolved_edges(rows, data)
    known = (edges.sources >= 0) & (edges.targets >= 0)
    if len(rows) and not np.isin(edges.targets[edges.targets >= 0], edges.sources).any():
        raise data.unclear(
            f"none of its subjects ({examples(rows['partner'].unique())}) is a query too, so it "
            "is no search among the study's own genes",
            {"a set for each subject, of the genes that hit it": {"kind": "sets"}},
        )
    if bits is None:
        return edges
    edges, bits = edges[known], bits[known]
    best = np.zeros(len(data.names.ids))
    for ends in (edges.sources, edges.targets):
        np.maximum.at(best, ends, bits)
    weights = bits / np.sqrt(best[edges.sources] * best[edges.targets])
    return Edges(edges.sources, edges.targets, weights.astype(np.float32))


def read_sets(data: OpenFile) -> Pairs:
    """Each subject's set holds the genes that hit it."""
    rows, _ = _hits(data)
    pairs = resolved(rows.rename(columns={"partner": "feature"}), data)
    return Pairs(pairs.genes, pairs.features, is_chosen=True)
