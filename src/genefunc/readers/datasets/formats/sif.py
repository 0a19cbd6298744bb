"""Cytoscape's simple interaction format: a node, a type of edge, and any number of partners."""

import numpy as np
import pandas as pd

from genefunc.readers import limits
from genefunc.readers.datasets.edges import refuse_bounds, resolved_edges
from genefunc.readers.datasets.entries import Edges
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.tables.cells import categorical, encode
from genefunc.readers.tables.layout import names_genes
from genefunc.readers.tables.lines import read_lines
from genefunc.readers.tables.rows import hold_data, matches, split_rows

_MOST_TYPES = 50


def recognises(data: OpenFile) -> bool:
    table, file = data.table, data.file
    if data.dataset.kind != "network" or file.gene or file.feature or file.value or file.where:
        return False
    # With a header or with weights it is an edge list, whatever its name.
    if table.has_header and any(map(names_genes, table.names[2:])):
        return False
    rows = [[cell for cell in row if cell] for row in table.head[:2000].to_lists()]
    rows = [row[0].split() for row in rows if row] if table.width == 1 else rows
    nodes, types = {row[0] for row in rows if row}, {row[1] for row in rows if len(row) > 2}
    partners, further = {row[2] for row in rows if len(row) > 2}, [c for r in rows for c in r[3:]]
    # A fourth cell in most rows is a further column, unless it names nodes as the others do.
    if 2 * sum(len(row) > 3 for row in rows) > len(rows) and (nodes | partners).isdisjoint(further):
        return False
    if table.width > 3 and table.kinds[3] == "number" != table.kinds[0]:
        return False
    return ".sif" in data.log.path.name.lower() or (
        not table.has_header
        and 0 < len(types) <= min(_MOST_TYPES, len(rows) / 2)
        and types.isdisjoint(nodes | partners)
        and not nodes.isdisjoint(partners)
        and 2 * sum(cell in nodes or cell in partners for cell in further) >= len(further)
        and {*table.kinds[2:]} <= {"blank", table.kinds[0]}
    )


def read(data: OpenFile) -> Edges:
    """Tabs separate the names if the file has any, and otherwise spaces do."""
    data.take_for("SIF")
    refuse_bounds(data)
    separator = data.table.separator
    parts: dict[str, list] = {"gene": [], "type": [], "partner": []}
    lines, alone = list[np.ndarray](), 0
    for block, numbers in read_lines(data.file, data.log):
        if not lines and separator not in ",;":
            separator = "\t" if matches(block, "\t").any() else " "
        kept = hold_data(block)
        rows = split_rows(block.filter(kept), numbers[kept], separator, data.log)
        places, partners = rows.tails(2)
        named = matches(partners, r"\S")
        alone += len(rows) - len(np.unique(places := places[named]))
        for role, column in (("gene", 0), ("type", 1)):
            distinct, codes = encode(rows.grid([column]))
            parts[role].append((distinct, codes[places]))
        parts["partner"].append(encode(partners.filter(named)))
        lines.append(rows.lines[places])
        data.log.limit(sum(map(len, lines)), limits.ROWS, "edges")
    data.log.drop_rows(alone, "the node has no partner")
    found = pd.DataFrame({role: categorical(parts[role]) for role in parts}, np.concatenate(lines))
    if found.empty:
        raise data.log.error("has no edge; a row of SIF holds a gene, a type and partners")
    if len(weights := found.index[found["partner"].str.fullmatch(r"-?\d[.,]\d+(e-\d+)?")]):
        raise data.log.error("has a number among a node's partners; SIF has no weights", weights[0])
    is_typed = len({name.lower() for name in found["type"].unique()}) > 1
    return resolved_edges(found if is_typed else found.drop(columns="type"), data)
