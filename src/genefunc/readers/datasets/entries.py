"""The content of a data file once its genes are resolved, whatever its format was."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from genefunc.readers.log import FileLog
from genefunc.study.datasets import DataFile
from genefunc.study.files import BoundedFile


@dataclass(frozen=True)
class Pairs:
    """For each row a gene's number, negative if it has none, a feature and perhaps a value.

    `is_chosen` says that the reader has applied `at_least` and `at_most` already.
    """

    genes: np.ndarray
    features: pd.Categorical
    values: np.ndarray | None = None
    is_chosen: bool = False

    def __getitem__(self, kept: np.ndarray) -> "Pairs":
        values = None if self.values is None else self.values[kept]
        return Pairs(self.genes[kept], self.features[kept], values)

    def feature_names(self) -> pd.Index:
        codes, names = self.features.codes, self.features.categories
        return names[np.bincount(codes, minlength=len(names)) > 0]

    def without(self, names: pd.Index, log: FileLog, reason: str) -> "Pairs":
        dropped = self.features.isin(names)
        log.drop(pd.Series(self.features[dropped]), reason)
        return self[~dropped]


@dataclass(frozen=True)
class Edges:
    """For each row two genes' numbers, negative if unknown, a weight and perhaps a type."""

    sources: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    types: pd.Categorical | None = None

    def __getitem__(self, kept: np.ndarray) -> "Edges":
        types = None if self.types is None else self.types[kept]
        return Edges(self.sources[kept], self.targets[kept], self.weights[kept], types)

    def feature_names(self) -> pd.Index:
        """None, since a network's features are its genes."""
        return pd.Index([], dtype=str)

    def without(self, names: pd.Index, log: FileLog, reason: str) -> "Edges":
        return self


@dataclass(frozen=True)
class Grid:
    """A row of values, NaN where missing, for each gene's number. A gene may have several rows.

    Attributes
    ----------
    ids
        Each row's ID as the file has it, which tells a gene's isoforms from a repeated row.
    scale
        What the values are, if the format says: read `counts`, `amounts` such as TPM, or numbers
        that are `final`.
    of_transcripts
        Whether the format or the header says that the rows are transcripts.
    """

    genes: np.ndarray
    features: list[str]
    values: np.ndarray
    ids: pd.Categorical | None = None
    scale: Literal["counts", "amounts", "final"] | None = None
    of_transcripts: bool = False

    def feature_names(self) -> pd.Index:
        return pd.Index(self.features, dtype=str)

    def without(self, names: pd.Index, log: FileLog, reason: str) -> "Grid":
        kept = ~self.feature_names().isin(names)
        features = self.feature_names()[kept].tolist()
        return replace(self, features=features, values=self.values[:, kept])

    def pairs(self, cells: np.ndarray) -> Pairs:
        rows, columns = np.nonzero(cells)
        features = pd.Categorical.from_codes(columns, pd.Index(self.features, dtype=str))
        return Pairs(self.genes[rows], features, self.values[cells])


Content = Pairs | Edges | Grid


def within_bounds(values: np.ndarray, file: BoundedFile) -> np.ndarray:
    """Marks the values that `at_least` and `at_most` keep; without them, all but zero."""
    if not file.has_bounds:
        return np.nan_to_num(values) != 0
    low = -np.inf if file.at_least is None else file.at_least
    high = np.inf if file.at_most is None else file.at_most
    # In the values' own precision, so that a value equal to its bound is kept.
    bounds = np.clip([low, high], -np.finfo(values.dtype).max, np.finfo(values.dtype).max).astype(
        values.dtype
    )
    return (values >= bounds[0]) & (values <= bounds[1])


def kept_by_value(values: np.ndarray, file: DataFile, log: FileLog) -> np.ndarray:
    """The same for one value a row, with the other rows logged."""
    kept, missing = within_bounds(values, file), np.isnan(values)
    log.drop_rows(missing.sum(), "the value is missing")
    reason = (
        "the value is outside `at_least` and `at_most`" if file.has_bounds else "the value is zero"
    )
    log.drop_rows((~kept & ~missing).sum(), reason)
    return kept
