"""From a file's numbers to a matrix with one row per gene, on a scale fit for z-scores."""

from typing import Literal

import numpy as np
import pandas as pd

from genefunc.readers.datasets.entries import Grid
from genefunc.readers.log import FileLog, counted, examples
from genefunc.study.datasets import DatasetFile

LARGEST_LOGARITHM = 30
"""No expression on a log scale reaches this."""
SKEW = 1.5
"""The ratio of mean to median above which a column is taken for amounts, such as TPM."""
TAKEN_FOR = {
    "log": "amounts such as TPM, so took log2(1 + x)",
    "log_cpm": "raw counts, so scaled each column to a million and took log2(1 + x)",
}
_TRANSFORMS: dict[str, Literal["none", "log", "log_cpm"]] = {
    "counts": "log_cpm",
    "amounts": "log",
    "final": "none",
}


def prepared(grid: Grid, file: DatasetFile, log: FileLog, fill: float | None) -> Grid:
    """Filled, transformed, and with the rows of each gene averaged."""
    values, features = grid.values, pd.Series(grid.features)
    missing = np.isnan(values)
    rows, columns = ~missing.all(axis=1), ~missing.all(axis=0)
    if not rows.any():
        raise log.error("is empty: no gene has a value")
    log.drop_rows((~rows).sum(), "every value is missing")
    if not columns.all():
        log.note(
            f"Left out {counted((~columns).sum(), 'empty column')} "
            f"({examples(features[~columns])})."
        )
    values, features = values[np.ix_(rows, columns)], features[columns]
    if absent := np.isnan(values).sum():
        advice = "; `fill` changes this" if file.kind == "matrix" else ", except in rules"
        taken = f"their column's mean{advice}" if fill is None else f"{fill:g}"
        log.note(
            f"{counted(absent, 'missing value')} ({absent / values.size:.1%}) will count as "
            f"{taken}."
        )
        if fill is not None:
            values[np.isnan(values)] = fill
    note_averaged(grid.genes[rows], log)
    genes, values = mean_rows(grid.genes[rows], values)
    transform = file.transform
    if transform == "auto" and grid.scale:
        transform = _TRANSFORMS[grid.scale]
    _transform(values, features, transform, log)
    if not (np.nanmax(values, axis=0) > np.nanmin(values, axis=0)).any():
        raise log.error("is empty of information: every column holds a single value")
    return Grid(genes, features.tolist(), values)


def note_averaged(keys: np.ndarray, log: FileLog) -> None:
    if shared := pd.Index(keys).duplicated(keep=False).sum():
        log.note(f"Averaged {counted(shared, 'row')} that share their gene with another row.")


def mean_rows(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys, and the mean of each one's distinct rows, whatever their order."""
    distinct, first, places, counts = np.unique(keys, True, True, True)
    means = values[first].astype(np.float32, copy=False)
    if len(shared := np.flatnonzero(counts[places] > 1)):
        rows = np.column_stack([places[shared], values[shared]]).astype(np.float64)
        as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}")
        rows = rows[np.unique(as_bytes.ravel(), return_index=True)[1]]
        averaged = pd.DataFrame(rows[:, 1:]).groupby(rows[:, 0].astype(int)).mean()
        means[averaged.index] = averaged.to_numpy()
    return distinct, means


def _transform(values: np.ndarray, features: pd.Series, transform: str, log: FileLog) -> None:
    if transform == "none":
        return
    negative = np.nanmin(values, axis=0) < 0
    columns = np.ones(len(features), bool)
    if transform == "auto":
        transform, columns = _needed(values, negative)
    elif negative.any():
        raise log.error(
            f"`transform: {transform}` does not fit the negative values of "
            f"{examples(features[negative])}"
        )
    if not columns.any():
        return
    if transform == "log_cpm":
        values[:] = per_million(values)
    values[:, columns] = np.log2(1 + values[:, columns])
    which = (
        "the values"
        if columns.all()
        else f"{counted(columns.sum(), 'column')} ({examples(features[columns])})"
    )
    log.note(f"Took {which} for {TAKEN_FOR[transform]}; `transform: none` keeps them as they are.")


def _needed(values: np.ndarray, negative: np.ndarray) -> tuple[str, np.ndarray]:
    """The transform that the values call for, and the columns that need it."""
    large = ~negative & (np.nanmax(values, axis=0) > LARGEST_LOGARITHM)
    if not large.any():
        return "none", large
    every = np.ones(len(large), bool)
    if are_counts(values):
        return "log_cpm", every
    mean = np.nanmean(values, axis=0, dtype=np.float64)
    skewed = large & (mean > SKEW * np.nanmedian(values, axis=0))
    return "log", every if not negative.any() and skewed.mean() > 0.5 else skewed


def are_counts(values: np.ndarray) -> bool:
    """Whether the values are read counts of several samples. A few may be estimates."""
    large = np.fmax.reduce(values, axis=0) > LARGEST_LOGARITHM
    if len(large) < 2 or large.mean() <= 0.8 or (values < 0).any():
        return False
    return are_whole(values)


def are_whole(values: np.ndarray) -> bool:
    return bool((np.isnan(values) | (values == np.round(values))).mean() > 0.95)


def per_million(counts: np.ndarray) -> np.ndarray:
    totals = np.nansum(counts, axis=0, dtype=np.float64)
    return counts * (1e6 / np.where(totals > 0, totals, 1)).astype(counts.dtype)
