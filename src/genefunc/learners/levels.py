"""Continuous features as a few levels, so that a function of one feature becomes a table."""

import numpy as np

MISSING = 255


class Levels:
    """Cuts each column of `X`, in which NaN is missing, into at most `count` levels.

    Half of the cuts are quantiles of the values. The others are quantiles of the distinct values,
    which resolve a feature that is zero for most examples.
    """

    def __init__(self, X: np.ndarray, count: int = MISSING) -> None:
        shares = np.arange(count // 2) / (count // 2)
        self.cuts = []
        for column in X.T:
            values = np.sort(column[~np.isnan(column)])
            lists = (values, np.unique(values)) if len(values) else (np.zeros(1, X.dtype),)
            self.cuts.append(np.unique([one[(shares * len(one)).astype(int)] for one in lists]))

    def codes(self, X: np.ndarray) -> np.ndarray:
        """Features by examples."""
        codes = np.empty(X.shape[::-1], np.uint8)
        for row, cuts, column in zip(codes, self.cuts, X.T, strict=True):
            row[:] = np.where(np.isnan(column), MISSING, np.searchsorted(cuts, column))
        return codes


def level_counts(codes: np.ndarray) -> np.ndarray:
    """Features by levels, with none counted as missing."""
    counts = np.array([np.bincount(row, minlength=MISSING + 1) for row in codes])
    counts[:, MISSING] = 0
    return counts
