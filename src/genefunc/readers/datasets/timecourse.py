"""From a file's numbers to profiles: log2 values in time order, one column for each time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genefunc.model.datasets import Dataset
from genefunc.readers.datasets.entries import Grid
from genefunc.readers.datasets.measurements import (
    LARGEST_LOGARITHM,
    TAKEN_FOR,
    are_whole,
    per_million,
)
from genefunc.readers.datasets.times import Time, parse_times
from genefunc.readers.log import FileLog, counted, examples
from genefunc.study.datasets import DatasetFile

FEWEST_POINTS = 3
MOST_INTERVALS = 20_000
"""Reached by one series of 200 points."""
LONGEST_GAP = 2
_SCALES = {
    "log2": "logarithms to the base 2",
    "log10": "logarithms to the base 10",
    "ln": "natural logarithms",
    "ratio": "ratios, so took log2",
    "amount": TAKEN_FOR["log"],
    "count": TAKEN_FOR["log_cpm"],
}

Series = dict[Time, list[int]]
"""The columns of each time, in time order."""


def as_profiles(grid: Grid, file: DatasetFile, log: FileLog) -> Grid:
    """Features are named `TIME`, or `SERIES<tab>TIME` if there are several series."""
    all_series = _series(grid, file, log)
    used = sorted(j for series in all_series for columns in series.values() for j in columns)
    logs = np.full(grid.values.shape, np.nan)
    logs[:, used] = _as_log2(grid.values[:, used].astype(np.float64), file.scale, log)
    blocks, features, filled = [], [], 0
    for series in all_series:
        table = pd.DataFrame(
            {time.position: pd.DataFrame(logs[:, js]).mean(axis=1) for time, js in series.items()}
        )
        blocks.append(_interpolated(table.to_numpy(), table.columns.to_numpy()))
        filled += table.isna().to_numpy().sum() - np.isnan(blocks[-1]).sum()
        features += [f"{t.series}\t{t}" if len(all_series) > 1 else str(t) for t in series]
    if len(used) > len(features):
        log.note(f"Averaged replicates: {len(used)} columns give {len(features)} time points.")
    if filled:
        log.note(
            f"Interpolated {counted(int(filled), 'missing value')} in gaps of up to "
            f"{LONGEST_GAP} points. No template spans a gap that is left."
        )
    return Grid(grid.genes, features, np.hstack(blocks).astype(np.float32))


def with_series(matrix: Dataset) -> Dataset:
    """The time course, once its profiles have been assembled like any matrix."""
    series = [feature.rpartition("\t")[0] for feature in matrix.features]
    return replace(
        matrix, features=matrix.features.str.replace("\t", " ").str.strip(), series=series
    )


def _series(grid: Grid, file: DatasetFile, log: FileLog) -> list[Series]:
    if file.times and len(file.times) != len(grid.features):
        raise log.error(
            f"has {counted(len(grid.features), 'column')} of values ({examples(grid.features)}), "
            f"but `times` lists {len(file.times)}; `columns` chooses among them"
        )
    names, grouped, unused = file.times or grid.features, dict[str, Series](), []
    for j, time in enumerate(parse_times(names)):
        if time is None or names[j].startswith("column ") or np.isnan(grid.values[:, j]).all():
            unused.append(j)
        else:
            series = grouped.setdefault(time.series, {})
            same = (known for known in series if known.position == time.position)
            series.setdefault(next(same, time), []).append(j)
    kept = []
    for _, series in sorted(grouped.items()):
        if len(series) < FEWEST_POINTS:
            unused += [j for columns in series.values() for j in columns]
        else:
            kept.append({time: series[time] for time in sorted(series, key=lambda t: t.position)})
    _refuse_unclear(kept, names, log)
    if unused:
        log.warn(
            f"Left out {counted(len(unused), 'column')} with no time, no value or under "
            f"{FEWEST_POINTS} times in the series ({examples([names[j] for j in unused], 8)}); "
            "`times` gives each column's time."
        )
    for first, *between, last in kept:
        title = f"The series {examples([first.series])}" if len(kept) > 1 else "The time course"
        log.note(f"{title} has {len(between) + 2} points, from {first} to {last}.")
    return kept


def _refuse_unclear(all_series: list[Series], names: list[str], log: FileLog) -> None:
    advice = "give each column's time under `times`, such as [0 h, 0 h, 30 min, 30 min, 2 h, 2 h]"
    if not all_series:
        cause = f"its columns ({examples(names, 6)}) name no series of {FEWEST_POINTS} times"
        raise log.error(f"{cause}; {advice}")
    for series in all_series:
        if len({bool(time.unit) for time in series if time.number}) > 1:
            listed = examples([names[columns[0]] for columns in series.values()], 8)
            raise log.error(f"some times have a unit and others none ({listed}); {advice}")
    counting = [
        not any(time.unit for time in series)
        and any(letter.isdigit() for letter in next(iter(series)).series)
        and [time.number for time in series] == list(range(1, len(series) + 1))
        for series in all_series
    ]
    if len(counting) > 1 and all(counting):
        cause = f"the last number in {examples(names, 4)} could be a time or a replicate"
        raise log.error(f"{cause}; {advice}")
    if sum((len(series) - 1) * (len(series) - 2) // 2 for series in all_series) > MOST_INTERVALS:
        raise log.error(
            f"its time points span over {MOST_INTERVALS:,} intervals, the limit; choose fewer "
            "`columns`, or give `kind: matrix`"
        )


def _as_log2(values: np.ndarray, given: str, log: FileLog) -> np.ndarray:
    scale = _scale(values[~np.isnan(values)], log) if given == "auto" else given
    if given == "auto":
        log.note(f"Took the values for {_SCALES[scale]}; `scale` changes this.")
    if base := {"log2": 2, "log10": 10, "ln": np.e}.get(scale):
        return values * np.log2(base)
    if (values < 0).any():
        raise log.error(f"has negative values, which `scale: {scale}` does not fit")
    if scale == "ratio":
        if zeros := (values == 0).sum():
            log.note(f"{counted(zeros, 'ratio')} of 0 will count as missing.")
        return np.log2(np.where(values == 0, np.nan, values))
    return np.log2(1 + (per_million(values) if scale == "count" else values))


def _scale(values: np.ndarray, log: FileLog) -> str:
    """Ratios gather about 1 and are hardly ever 0; logarithms are small, and may be negative."""
    low, median, high = np.quantile(values, [0.01, 0.5, 1])
    if values.min() < 0:
        if high <= LARGEST_LOGARITHM and (np.abs(values) < 1).any():
            return "log2"
    elif low > 0 and 2 / 3 < median < 3 / 2:
        return "ratio"
    elif high > LARGEST_LOGARITHM:
        return "count" if are_whole(values) else "amount"
    elif median > 3 or (low == 0 and median > 0):
        return "log2"
    raise log.error(
        f"its values, from {values.min():.3g} to {high:.3g} with the median {median:.3g}, are on "
        f"no clear scale; give `scale`: one of {', '.join(_SCALES)}"
    )


def _interpolated(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Short gaps between two measured points, filled along a straight line in time."""
    places, measured = np.arange(len(times)), ~np.isnan(values)
    before = np.maximum.accumulate(np.where(measured, places, 0), axis=1)
    after = np.minimum.accumulate(np.where(measured, places, places[-1])[:, ::-1], axis=1)[:, ::-1]
    rows, columns = np.nonzero(~measured & (after - before <= LONGEST_GAP + 1))
    left, right = before[rows, columns], after[rows, columns]
    along = (times[columns] - times[left]) / (times[right] - times[left])
    filled = values.copy()
    filled[rows, columns] = (1 - along) * values[rows, left] + along * values[rows, right]
    return filled
