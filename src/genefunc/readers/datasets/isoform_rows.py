"""Add up the rows of a gene's isoforms where their values are amounts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.measurements import LARGEST_LOGARITHM, are_counts, mean_rows
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.genes.isoforms import are_isoforms
from genefunc.readers.log import counted


def with_isoforms_summed(grid: Grid, data: OpenFile) -> Grid:
    """A gene's reads, or its TPM, are those of all its transcripts. Probes, logarithms and rows
    that repeat an ID measure one thing several times, and are left to be averaged."""
    shared = pd.Index(grid.genes).duplicated(keep=False)
    if not shared.any() or grid.ids is None:
        return grid
    if grid.scale is None and are_counts(grid.values):
        grid = replace(grid, scale="counts")
    assert grid.ids is not None
    ids = grid.ids[shared].remove_unused_categories()
    genes = np.zeros(len(ids.categories), grid.genes.dtype)
    genes[ids.codes] = grid.genes[shared]
    isoforms = pd.Index(genes).duplicated(keep=False)
    if not isoforms.any() or not _adds_up(grid, ids.categories[isoforms], data):
        return grid
    _, means = mean_rows(ids.codes, grid.values[shared])
    sums = pd.DataFrame(means.astype(np.float64)).groupby(genes).sum(min_count=1)
    data.log.note(
        f"Added up {counted(isoforms.sum(), 'row')} that share their gene with another ID; "
        "`join_rows: mean` averages them."
    )
    return replace(
        grid,
        genes=np.concatenate([grid.genes[~shared], sums.index]),
        values=np.concatenate([grid.values[~shared], sums.to_numpy(np.float32)]),
        ids=None,
    )


def _adds_up(grid: Grid, ids: pd.Index, data: OpenFile) -> bool:
    file, values = data.dataset, np.nan_to_num(grid.values)
    if file.join_rows != "auto":
        return file.join_rows == "sum"
    if grid.scale == "final" or file.scale not in ("auto", "count", "amount") or values.min() < 0:
        return False
    if grid.scale == "counts" or file.transform == "log_cpm" or file.scale == "count":
        return not ids.str.endswith("_at").all()  # Affymetrix's intensities may be whole.
    if not (grid.of_transcripts or are_isoforms(ids[:1000]).mean() > 0.5):
        return False
    is_stated = grid.scale == "amounts" or file.transform == "log" or file.scale == "amount"
    return bool(is_stated or (values.max(axis=0) > LARGEST_LOGARITHM).mean() > 0.5)
