"""A study's time courses, side by side."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genefunc.model.datasets import Dataset


@dataclass(frozen=True)
class Courses:
    """Profiles over the genes that have one.

    Attributes
    ----------
    series, times
        For each column, the name of its series and its time in words. A lone series has no name.
    values
        Genes by columns, in log2, with NaN where a point is missing.
    """

    genes: pd.Index
    series: list[str]
    times: list[str]
    values: np.ndarray

    @classmethod
    def of(cls, datasets: Mapping[str, Dataset]) -> "Courses":
        """Join datasets that have `series`."""
        ordered = sorted(datasets.items())
        tables = [pd.DataFrame(dataset.values, dataset.genes) for _, dataset in ordered]
        table = pd.concat(tables, axis=1).sort_index()
        series, times = [], []
        for name, dataset in ordered:
            for own, feature in zip(dataset.series or (), dataset.features, strict=True):
                series.append(": ".join(filter(None, [name * (len(datasets) > 1), own])))
                times.append(feature.removeprefix(own).strip())
        return cls(table.index, series, times, table.to_numpy(np.float32))
