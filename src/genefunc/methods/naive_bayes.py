"""A naive Bayes combination of each term's per-dataset SVMs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genefunc.bayes.evidence import compressed
from genefunc.bayes.naive import Bins, prior_log_odds
from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import Method
from genefunc.methods.svm import plan_dataset_svms
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task

SECONDS_PER_SCORE = 3e-8


def plan(builder: PlanBuilder) -> list[str]:
    settings = builder.settings.naive_bayes
    sizes = builder.training.labels.sizes[builder.inputs.terms]
    terms = sizes.index[sizes >= settings.min_genes].tolist()
    svms = builder.parts["dataset_svms"] = plan_dataset_svms(builder, terms)
    covered = sum(dataset.genes for dataset in builder.datasets.values())
    return builder.add_shards(
        "naive_bayes",
        combine,
        "Combine the datasets' own SVMs",
        {"svms": svms},
        pd.Series(SECONDS_PER_SCORE * covered, terms),
        200 + 1e-4 * covered,
        bins=settings.bins,
    )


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
                    outputs = table.columns[term].coded()
                    ratios = Bins.fit(outputs, labels[covered], bins).log_ratio(outputs.values)
                    log_odds[covered] += ratios.take(outputs.codes)
            yield term, compressed(log_odds)

    task.write_scores(training.genes, {term: key(term) for term in terms}, columns, log_odds=True)


METHOD = Method(
    description="a naive Bayes combination of per-dataset SVMs (Guan et al., 2008)",
    scale="probability",
    on_training_genes="optimistic",
    rank=90,
    plan=plan,
)
