"""The language of templates: how a profile moves over each sub-interval of its time course."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

NO_MATCH, INCREASING, DECREASING, CONSTANT = range(4)
NAMES = ["no match", "increasing", "decreasing", "constant"]
MOVING_POINTS, CONSTANT_POINTS = 3, 4
"""The fewest time points over which a profile can move, and be constant."""
_ROUNDING = 1e-6
"""A value that stands on a threshold meets it, in single as in double precision."""


@dataclass(frozen=True)
class Templates:
    """The three templates, with the paper's thresholds.

    Attributes
    ----------
    change
        The least rise or fall, in log2 units. Its first and last steps must go the same way.
    steady
        The most that a constant profile may depart from its mean.
    smooth
        Whether each point is first averaged with the one before it.
    """

    change: float = 0.6
    steady: float = 0.2
    smooth: bool = True

    def match(self, profiles: np.ndarray, series: Sequence[object]) -> np.ndarray:
        """int8, genes by `intervals(series)`. No template spans a missing value."""
        values = self.smoothed(profiles, series).T.copy()
        steps = np.diff(values, axis=0)
        spans = intervals(series)
        codes = np.zeros((len(spans), len(profiles)), np.int8)
        for code, (first, last) in zip(codes, spans, strict=True):
            window = values[first : last + 1]
            mean = window.mean(axis=0)
            if len(window) >= CONSTANT_POINTS:
                spread = np.maximum(window.max(axis=0) - mean, mean - window.min(axis=0))
                code[spread <= self.steady + _ROUNDING] = CONSTANT
            for sign, template in ((1, INCREASING), (-1, DECREASING)):
                far = sign * (window[-1] - window[0]) >= self.change - _ROUNDING
                ends = np.minimum(sign * steps[first], sign * steps[last - 1]) > _ROUNDING
                code[far & ends & ~np.isnan(mean)] = template
        return codes.T

    def smoothed(self, profiles: np.ndarray, series: Sequence[object]) -> np.ndarray:
        """The values that the templates see. A point with none before it stays as it is."""
        values = np.array(profiles, np.float64)
        for start, stop in _runs(series) if self.smooth else ():
            before, own = values[:, start : stop - 1], values[:, start + 1 : stop]
            own[:] = np.where(np.isnan(before), own, (before + own) / 2)
        return values


def intervals(series: Sequence[object]) -> np.ndarray:
    """The first and last column of each sub-interval, given the series that each column is of."""
    spans = [
        (first, last)
        for start, stop in _runs(series)
        for first in range(start, stop)
        for last in range(first + MOVING_POINTS - 1, stop)
    ]
    return np.array(spans, np.int32).reshape(-1, 2)


def in_words(
    conditions: np.ndarray, spans: np.ndarray, times: Sequence[str], series: Sequence[str]
) -> str:
    """A rule, as in "increasing from 0 h to 2 h and constant from 4 h to 12 h"."""
    phrases = []
    for interval, template in zip(*np.divmod(conditions[conditions > 0], 4), strict=True):
        first, last = spans[interval]
        place = f" in {series[first]}" if series[first] else ""
        phrases.append(f"{NAMES[template]} from {times[first]} to {times[last]}{place}")
    return " and ".join(phrases)


def _runs(series: Sequence[object]) -> list[tuple[int, int]]:
    stops = np.cumsum([len(list(run)) for _, run in groupby(series)]).tolist()
    return list(zip([0, *stops], stops, strict=False))
