"""Datasets of the kind `network`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from genefunc.model.datasets import Dataset
from genefunc.readers.datasets.account import Account, find_gene_column, genes_repeat
from genefunc.readers.datasets.edges import read_adjacency, read_edge_list
from genefunc.readers.datasets.entries import Edges
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.sparse_tables import check_columns, strongest, used_names
from genefunc.readers.log import counted
from genefunc.readers.tables.layout import names_genes


def read_plain(data: OpenFile) -> Edges:
    is_dense = data.file.format == "dense" or (not data.file.format and _is_square(data))
    data.take_for(f"{data.table.description}, {'a row per gene' if is_dense else 'an edge a row'}")
    return read_adjacency(data) if is_dense else read_edge_list(data)


def _is_square(data: OpenFile) -> bool:
    table, file = data.table, data.file
    if file.columns or file.feature or file.value or file.type or len(table.usable) < 4:
        return bool(file.columns)
    gene = find_gene_column(data)
    measured = len(Account(data, gene=gene).of_kind("number", "binary", "yes/no", "blank"))
    heads = [table.names[j] for j in table.usable if j != gene]
    if measured > 2 and np.isin(table.head_cells(gene)[:1000], heads).mean() > 0.5:
        return True
    # Counts would pass for the Entrez IDs of partners.
    is_matrix = measured == len(heads) > 3 and table.has_header and not genes_repeat(data, gene)
    if is_matrix and not any(map(names_genes, heads)):
        raise data.log.error(
            "has a row for each gene and columns of numbers, but no partners. Give `kind: "
            "matrix`, or name the partners' column with `feature`"
        )
    return False


def finish(edges: Edges, data: OpenFile) -> Edges:
    known = (edges.sources >= 0) & (edges.targets >= 0)
    loops = known & (edges.sources == edges.targets)
    data.log.drop_rows(loops.sum(), "the edge joins a gene to itself")
    edges = edges[known & ~loops]
    data.log.source.summary = counted(len(edges.weights), "row")
    return edges if data.file.weighted else replace(edges, weights=np.ones_like(edges.weights))


def join(parts: Sequence[tuple[Edges, OpenFile]], ids: pd.Index) -> Dataset:
    """Each edge stands in the rows of both its genes, in the column of the partner and type."""
    ends, partners, weights, types = [], [], [], []
    for found, data in parts:
        kinds = found.types
        if kinds is None:
            kinds = pd.Categorical.from_codes(np.zeros(len(found.weights), np.int8), [""])
        # Files may weigh on different scales.
        scale = found.weights.max(initial=1) if len(parts) > 1 else 1
        ends += [found.sources, found.targets]
        partners += [found.targets, found.sources]
        weights += [found.weights / scale] * 2
        for way in ("out", "in") if data.file.directed else ("", ""):
            types.append(
                kinds.rename_categories([f"{kind} {way}".strip() for kind in kinds.categories])
            )
    genes, rows = used_names(np.concatenate(ends), ids)
    _, others = used_names(np.concatenate(partners), ids)
    kinds = union_categoricals(types, sort_categories=True)
    count = len(kinds.categories)
    keys = others if count == 1 else others.astype(np.int64) * count + kinds.codes
    columns, used = (keys, np.arange(len(genes))) if count == 1 else pd.factorize(keys, sort=True)
    names = (genes[used // count] + "\t" + kinds.categories[used % count]).str.removesuffix("\t")
    values = strongest(rows, columns, np.concatenate(weights), (len(genes), len(names)))
    log = parts[0][1].log
    check_columns(values, "gene is joined to", log)
    links = counted(values.count_nonzero() // 2, "edge")
    log.source.summary = f"{counted(len(genes), 'gene')} joined by {links}"
    return Dataset("network", genes, names.rename(None), values)
