"""A naive Bayes combination of each term's per-dataset SVMs."""

from collections.abc import Iterator

import numpy as np

from genefunc.bayes.evidence import compressed
from genefunc.bayes.naive import Bins, prior_log_odds
from genefunc.jobs.builder import PlanBuilder, deal, shard_count
from genefunc.methods import Method
from genefunc.methods.svm import plan_dataset_svms
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task

MOST_JOBS = 30
SECONDS_PER_SCORE = 3e-8


def plan(builder: PlanBuilder) -> list[str]:
    settings = builder.settings.naive_bayes
    sizes = builder.training.labels.sizes[builder.inputs.terms]
    terms = sizes.index[sizes >= settings.min_genes].tolist()
    svms = builder.parts["dataset_svms"] = plan_dataset_svms(builder, terms)
    covered = sum(dataset.genes for dataset in builder.datasets.values())
    seconds_per_term = SECONDS_PER_SCORE * covered
    hands = deal(terms, shard_count(seconds_per_term * len(terms), MOST_JOBS)) or [[]]
    return [
        builder.add(
            "naive_bayes",
            combine,
            f"Combine the datasets' own SVMs, part {number} of {len(hands)}",
            {"training": builder.training_folder, "svms": svms},
            {"terms": hand, "bins": settings.bins},
            seconds=seconds_per_term * len(hand),
            memory_mb=200 + 1e-4 * covered,
            disk_mb=builder.table_mb(len(hand)),
        )
        for number, hand in enumerate(hands, 1)
    ]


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


METHOD = Method(
    description="a naive Bayes combination of per-dataset SVMs (Guan et al., 2008)",
    scale="probability",
    on_training_genes="optimistic",
    rank=90,
    plan=plan,
)
