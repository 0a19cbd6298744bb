"""The methods that a better one has to beat."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
import pandas as pd

from genefunc.learners.folds import gene_folds
from genefunc.learners.logistic import Logistic
from genefunc.learners.propagation import FOLDS, Propagation
from genefunc.model.preprocess import concatenate
from genefunc.store.digests import digest
from genefunc.store.objects import Training, read_dataset
from genefunc.store.tables import read_matrix, write_table
from genefunc.store.task import Columns, Task

TERMS_PER_BLOCK = 64

Scorer = Callable[[np.ndarray], np.ndarray]
"""From positives to scores, both genes by terms."""


def prior(task: Task) -> None:
    """For all genes alike, the share of annotated training genes that have the term."""
    training = Training.read(task.path("training"))
    shares = training.labels.sizes[training.terms] / training.labels.annotated.sum()
    shared = task.key(training.genes)
    task.write_scores(
        training.genes,
        {term: digest(shared, share) for term, share in shares.items()},
        lambda terms: ((term, np.full(len(training.genes), shares[term])) for term in terms),
    )


def degree(task: Task) -> None:
    """For all terms alike, a gene's partners in the networks; with no network, its data values."""
    training = Training.read(task.path("training"))
    datasets = [read_dataset(folder) for folder in task.paths("datasets")]
    counts = np.zeros(len(training.genes))
    for dataset in datasets:
        values = dataset.adjacency() if dataset.kind == "network" else dataset.values
        present = ~np.isnan(values) if isinstance(values, np.ndarray) else values != 0
        counts[training.genes.get_indexer(dataset.genes)] += present.sum(axis=1)
    keys = dict.fromkeys(training.terms, task.key(training.genes, counts))
    task.write_scores(training.genes, keys, lambda terms: [(terms[0], counts)])


def logistic(task: Task, terms: list[str]) -> None:
    training = Training.read(task.path("training"))

    def scorer() -> Scorer:
        datasets = {name: read_dataset(folder) for name, folder in task.paths("data").items()}
        return Logistic(concatenate(datasets, training.genes), ~training.is_test).log_odds

    _write(task, training, terms, scorer, log_odds=True)


def propagation(task: Task, terms: list[str]) -> None:
    training = Training.read(task.path("training"))
    _write(task, training, terms, lambda: _propagation(task, training).scores)


def cross_fitted_propagation(task: Task, terms: list[str], seed: int) -> None:
    training = Training.read(task.path("training"))
    folds = gene_folds(training.genes, FOLDS, seed)

    def scorer() -> Scorer:
        learner = _propagation(task, training)
        return lambda positives: learner.cross_fitted(positives, folds)

    _write(task, training, terms, scorer, depends_on=folds)


def weigh_datasets(task: Task) -> None:
    """Store the weights that `propagation` gives to each term's graphs."""
    training = Training.read(task.path("training"))
    learner = _propagation(task, training)
    blocks = _blocks(training.terms.tolist())
    weights = np.vstack([learner.weights(_positives(training, block)) for block in blocks])
    table = pd.DataFrame(weights, training.terms, sorted(task.paths("data")))
    long = table.stack().rename_axis(["term", "dataset"]).reset_index(name="weight")
    write_table(task.folder / "weights.parquet", long)


def _propagation(task: Task, training: Training) -> Propagation:
    folders = sorted(task.paths("data").items())
    graphs = [read_matrix(folder / "graph.parquet") for _, folder in folders]
    return Propagation(graphs, ~training.is_test)


def _blocks(terms: list[str]) -> list[list[str]]:
    return [terms[at : at + TERMS_PER_BLOCK] for at in range(0, len(terms), TERMS_PER_BLOCK)]


def _positives(training: Training, terms: list[str]) -> np.ndarray:
    return training.labels.columns(terms).toarray(order="C")


def _write(
    task: Task,
    training: Training,
    terms: list[str],
    scorer: Callable[[], Scorer],
    log_odds: bool = False,
    depends_on: object = None,
) -> None:
    """Score the terms whose positives no earlier run has seen."""
    shared = task.key(task.job.inputs["data"], training.genes, training.is_test, depends_on)
    keys = {term: digest(shared, training.positives(term).astype(np.int64)) for term in terms}

    def compute(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        score = scorer()

        def columns(block: list[str]) -> Columns:
            return zip(block, score(_positives(training, block)).T.copy(), strict=True)

        # Terms of one size need about as many iterations.
        blocks = _blocks(sorted(missing, key=lambda term: len(training.positives(term))))
        with ThreadPoolExecutor(task.threads) as pool:
            for at in range(0, len(blocks), task.threads):
                yield from chain.from_iterable(pool.map(columns, blocks[at : at + task.threads]))

    task.write_scores(training.genes, keys, compute, log_odds)
