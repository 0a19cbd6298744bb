"""Each dataset's share of the hard-margin SVMs' weights (Barutcuoglu et al. 2006, 3.2.6)."""

import numpy as np
import pandas as pd

from genefunc.learners.hard_margin import HardMarginBagger
from genefunc.model.preprocess import concatenate
from genefunc.store.objects import Training, read_dataset
from genefunc.store.tables import write_table
from genefunc.store.task import Task


def weigh_datasets(task: Task, rounds: int, seed: int) -> None:
    """From each term's first bootstrap. Shares are of the absolute weights, with the bias."""
    training = Training.read(task.path("training"))
    datasets = {name: read_dataset(path) for name, path in sorted(task.paths("features").items())}
    features = concatenate(datasets, training.genes)
    bagger = HardMarginBagger(
        features, training.genes, ~training.is_test, rounds=rounds, seed=seed, threads=task.threads
    )
    labels = np.stack([training.states(term) for term in training.terms])
    weights = bagger.round_outputs(labels, range(1), weights=True).weights
    assert weights is not None
    owners = [name for name, dataset in datasets.items() for _ in dataset.features]
    sums = pd.DataFrame(np.abs(weights[:, 0]).T, [*owners, "bias"]).groupby(level=0).sum()
    write_table(task.folder / "shares.parquet", (sums / sums.sum()).T.assign(term=training.terms))
