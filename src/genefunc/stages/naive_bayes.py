"""Combine each term's per-dataset SVMs."""

from collections.abc import Iterator

import numpy as np

from genefunc.bayes.evidence import compressed
from genefunc.bayes.naive import Bins, prior_log_odds
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task


def combine(task: Task, terms: list[str], bins: int) -> None:
    training = Training.read(task.path("training"))
    tables = [ScoreTable(shards) for shards in task.paths("svms").values() if shards]
    rows = [training.genes.get_indexer(table.genes) for table in tables]
    shared = task.key(training.genes, bins)

    def key(term: str) -> str:
        svms = [table.columns[term].key for table in tables if term in table.columns]
        return task.key(shared, prior_log_odds(training.states(term)), svms)

    def columns(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        for term in missing:
            labels = training.states(term)
            log_odds = np.full(len(labels), prior_log_odds(labels))
            # A dataset says nothing about a gene that it lacks, nor where its SVM abstained.
            for table, covered in zip(tables, rows, strict=True):
                if term in table.columns:
                    outputs = table.columns[term].read()
                    log_odds[covered] += Bins.fit(outputs, labels[covered], bins).log_ratio(outputs)
            yield term, compressed(log_odds)

    task.write_scores(training.genes, {term: key(term) for term in terms}, columns, log_odds=True)
