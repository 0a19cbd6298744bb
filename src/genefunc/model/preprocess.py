"""Preprocessing of Guan et al. (2008), which gives each dataset an equal say."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset

MIN_NONZEROS = 3


def preprocess(
    dataset: Dataset,
    min_nonzeros: int = MIN_NONZEROS,
    impute_neighbours: int | None = None,
    unit_length: bool = True,
) -> Dataset:
    """Drop rare binary columns, z-score continuous ones, and scale each row to unit length.

    A missing measurement becomes its column's mean, or that of `impute_neighbours` genes. A gene
    with no column left is not covered.
    """
    rows, columns = usable(dataset, min_nonzeros)
    if isinstance(dataset.values, np.ndarray):
        measured = dataset.values[:, columns].astype(np.float64)[rows]
        if impute_neighbours and np.isnan(measured).any():
            measured = _imputed(measured, impute_neighbours)
        values = np.nan_to_num((measured - np.nanmean(measured, 0)) / np.nanstd(measured, 0))
    else:
        values = dataset.values[:, columns].astype(np.float64)[rows]
    lengths = np.sqrt((values * values).sum(axis=1))
    scaled = sparse.diags_array(1 / np.where(unit_length & (lengths > 0), lengths, 1)) @ values
    return Dataset(
        dataset.kind, dataset.genes[rows], dataset.features[columns], scaled.astype(np.float32)
    )


def usable(dataset: Dataset, min_nonzeros: int) -> tuple[np.ndarray, np.ndarray]:
    """Marks the genes and the features that `preprocess` keeps."""
    if isinstance(dataset.values, np.ndarray):
        columns = np.nanmax(dataset.values, axis=0) > np.nanmin(dataset.values, axis=0)
        return np.any(~np.isnan(dataset.values)[:, columns], axis=1), columns
    columns = (dataset.values != 0).sum(axis=0) >= min_nonzeros
    return np.diff(dataset.values[:, columns].indptr) > 0, columns


def _imputed(measured: np.ndarray, neighbours: int) -> np.ndarray:
    """KNNimpute (Troyanskaya et al. 2001): nearer genes weigh more."""
    from sklearn import config_context
    from sklearn.impute import KNNImputer

    with config_context(working_memory=64):
        return KNNImputer(n_neighbors=neighbours, weights="distance").fit_transform(measured)


def concatenate(datasets: Mapping[str, Dataset], genes: pd.Index) -> sparse.csr_array:
    """The paper's matrix D: a row for each of `genes`, the datasets side by side by name."""
    blocks = [datasets[name].aligned(genes) for name in sorted(datasets)]
    return sparse.hstack(blocks, format="csr")
