"""Datasets of the kinds `matrix` and `timecourse`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from genefunc.model.datasets import Dataset
from genefunc.readers import limits
from genefunc.readers.datasets.account import Account, find_gene_column, genes_repeat
from genefunc.readers.datasets.dense import distinct_names, read_dense
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.isoform_rows import with_isoforms_summed
from genefunc.readers.datasets.long_tables import read_long
from genefunc.readers.datasets.measurements import prepared
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.timecourse import as_profiles, with_series
from genefunc.readers.log import counted

_SCALES_OF_FORMATS = {"counts": "count", "amounts": "amount"}


def read_plain(data: OpenFile) -> Grid:
    is_long = data.file.format == "pairs" or (not data.file.format and _is_long(data))
    data.take_for(f"{data.table.description}, {'pairs' if is_long else 'a row per gene'}")
    if _is_of_expression_atlas(data):
        data.origins = {"expression"}
    return read_long(data) if is_long else read_dense(data, data.dataset.kind == "matrix")


def _is_of_expression_atlas(data: OpenFile) -> bool:
    return any("Expression Atlas" in line for line in data.table.comments)


def _is_long(data: OpenFile) -> bool:
    """Whether a gene has a row for each sample, which a column names."""
    table, file = data.table, data.file
    if file.columns or file.feature or file.value:
        return not file.columns
    if not genes_repeat(data, gene := find_gene_column(data)):
        return False
    account, genes = Account(data, gene=gene), table.head_cells(gene)
    measured = len(account.of_kind("number", "binary", "yes/no", "blank"))
    numbered = [j for j in account.of_kind("number")[: measured - 1] if table.is_whole(j)]
    for column in account.of_kind("text")[:8] + numbered * (measured < 3):
        features = table.head_cells(column)
        keys = len(set(zip(genes, features, strict=True)))
        if keys > 1.5 * len(set(genes)) and 2 * len(set(features)) < len(features):
            return True
    return False


def finish(grid: Grid, data: OpenFile) -> Grid:
    fill = data.dataset.fill
    # Expression Atlas leaves a cell blank where a gene is not expressed.
    if fill is None and grid.scale is None and _is_of_expression_atlas(data):
        fill = 0
    return prepared(with_isoforms_summed(grid, data), data.dataset, data.log, fill)


def finish_timecourse(grid: Grid, data: OpenFile) -> Grid:
    data.origins = data.origins or {"expression"}
    file = data.dataset.model_copy(update={"transform": "none"})
    if file.scale == "auto" and grid.scale in _SCALES_OF_FORMATS:
        file = file.model_copy(update={"scale": _SCALES_OF_FORMATS[grid.scale]})
    profiles = as_profiles(with_isoforms_summed(grid, data), file, data.log)
    return prepared(profiles, file, data.log, None)


def join(parts: Sequence[tuple[Grid, OpenFile]], ids: pd.Index) -> Dataset:
    grid, log = parts[0][0] if len(parts) == 1 else _side_by_side(parts), parts[0][1].log
    order = ids[grid.genes].argsort()
    features = pd.Index(grid.features, dtype=str)
    log.source.summary = f"{counted(len(order), 'gene')} by {counted(len(features), 'column')}"
    return Dataset("matrix", ids[grid.genes[order]], features, grid.values[order])


def join_timecourse(parts: Sequence[tuple[Grid, OpenFile]], ids: pd.Index) -> Dataset:
    return with_series(join(parts, ids))


def _side_by_side(parts: Sequence[tuple[Grid, OpenFile]]) -> Grid:
    """A name that several files have, such as Salmon's TPM, gets its file's in front."""
    first, log, fill = parts[0][0], parts[0][1].log, parts[0][1].dataset.fill
    genes = np.unique(np.concatenate([grid.genes for grid, _ in parts]))
    counts = Counter(name for grid, _ in parts for name in grid.features)
    log.limit(len(genes) * counts.total(), limits.MATRIX_VALUES, "values with those of `plus`")
    values = np.full((len(genes), counts.total()), np.nan if fill is None else fill, np.float32)
    names: list[str] = []
    for grid, data in parts:
        columns = slice(len(names), len(names) + len(grid.features))
        values[np.searchsorted(genes, grid.genes), columns] = grid.values
        names += [f"{data.file.location} {n}" if counts[n] > 1 else n for n in grid.features]
    return replace(first, genes=genes, features=distinct_names(names), values=values)
