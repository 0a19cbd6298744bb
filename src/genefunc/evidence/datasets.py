"""What each dataset covers, and how well it predicts alone."""

from collections.abc import Mapping
from itertools import compress

import numpy as np
import pandas as pd

from genefunc.evaluation.datasets import accuracy_alone
from genefunc.evaluation.sets import evaluation_sets
from genefunc.fitted.views import read_views
from genefunc.model.datasets import Dataset
from genefunc.model.preprocess import preprocess
from genefunc.results import Results
from genefunc.store.objects import read_dataset

FEWEST_SHARING = 2
SUMMARY = {"dataset": "str", "kind": "str", "genes": "int32", "features": "int32"}


def shared_features(results: Results) -> dict[str, Dataset]:
    """The sorted datasets, with all the features that two genes could share."""
    folders = sorted(results.paths("raw_datasets").items())
    return {name: preprocess(read_dataset(folder), FEWEST_SHARING) for name, folder in folders}


def dataset_summary(results: Results) -> pd.DataFrame:
    """Each dataset's size, its accuracy alone on the main set, and its weight in `stacked`."""
    training, folders = results.training, sorted(results.paths("raw_datasets").items())
    main, *_ = evaluation_sets(results.annotations, None, training.terms, training.is_test)
    positives, rows = training.labels.columns(training.terms), []
    for name, folder in folders:
        view = read_views(results.paths("views")[name])[0]
        dataset = read_dataset(folder)
        sizes = name, dataset.kind, len(dataset.genes), len(dataset.features)
        alone = accuracy_alone(view.rows, positives, training.labels.annotated, main)
        rows.append(dict(zip(SUMMARY, sizes, strict=True)) | alone.to_dict())
    table = pd.DataFrame(rows)
    return table.assign(kernel_share=table["dataset"].map(_kernel_shares(results)).astype(float))


def coverage(datasets: Mapping[str, Dataset], genes: pd.Index) -> pd.DataFrame:
    """For each gene, the `datasets` that have something of it to learn from."""
    covered = np.zeros((len(genes), len(datasets)), bool)
    for column, dataset in zip(covered.T, datasets.values(), strict=True):
        column[:] = dataset.genes.get_indexer(genes) >= 0
    return pd.DataFrame({"datasets": [", ".join(compress(datasets, row)) for row in covered]})


def _kernel_shares(results: Results) -> pd.Series:
    if "stacked_weights" not in results.parts:
        return pd.Series(dtype=float)
    weights = results.read("stacked_weights", "kernel_weights").groupby("dataset")["weight"].sum()
    totals = weights.reindex(list(results.parts["raw_datasets"]), fill_value=0)
    return totals / totals.sum()
