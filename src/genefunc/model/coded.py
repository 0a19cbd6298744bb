"""Scores that take few values, as stored ones do. Work on the values is far less than on genes."""

from typing import NamedTuple

import numpy as np


class Coded(NamedTuple):
    """Each gene's score is the one of the `values` that its code numbers."""

    values: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> "Coded":
        return cls(scores, np.arange(len(scores)))

    def scores(self) -> np.ndarray:
        return self.values.take(self.codes)

    def rising(self, genes: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The sorted scores of some genes."""
        counts = np.bincount(self.codes[genes], minlength=len(self.values))
        order = np.argsort(self.values)
        return self.values[order].repeat(counts[order])
