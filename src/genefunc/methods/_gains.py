"""The last stage of `stacked`: from scores as new to the chance of being annotated next."""

from typing import Any

import numpy as np

from genefunc.fitted.gains import StoredGains, history_of, write_gains
from genefunc.fitted.stacked import read_stacked
from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.gains.back_test import MOST_GENES, MOST_PAIRS, back_test
from genefunc.learners.gains.history import CUT_YEARS
from genefunc.learners.gains.horizon import Horizon
from genefunc.learners.gains.known import MOST_VOTES
from genefunc.learners.gains.model import Gains
from genefunc.learners.threads import on_threads
from genefunc.progress import Step
from genefunc.store.objects import label_parts, read_labels, write_parts
from genefunc.store.rounding import ON_GRID
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task

SECONDS_PER_SCORE = 6e-8
SECONDS_PER_VOTE = 3e-8
TRAINING_SECONDS = 3
CUTS = len(CUT_YEARS) + 1
"""With the one for practice."""


def plan_gains(builder: PlanBuilder, as_new: list[str]) -> tuple[list[str], list[str]]:
    """The shards of the method's table, and of the one in which test genes' annotations count."""
    labels, is_test = builder.training.labels, builder.training.is_test
    genes, terms, model = (
        len(labels.genes),
        len(builder.inputs.terms),
        builder.parts["stacked_model"],
    )
    votes = min(len(np.unique(labels.direct.indices)) * terms, MOST_VOTES)
    loading = 1e-6 * labels.matrix.nnz + SECONDS_PER_VOTE * votes
    data_mb = 100 + 2e-4 * labels.matrix.nnz + 4e-6 * votes
    tile_mb = 5e-3 * len(labels.sizes)

    cut_pairs = min(min(int(labels.annotated.sum()), MOST_GENES) * terms, MOST_PAIRS)
    scoring = next(job for job in builder.jobs.values() if job.output == as_new[0])
    per_cut = (
        1.5 * loading + 4 * SECONDS_PER_SCORE * cut_pairs + 1.5e-8 * labels.annotated.sum() ** 2
    )
    settings = builder.settings
    builder.parts["gains"] = gains = builder.add(
        "back_test",
        learn,
        "Learn from the past what genes gain next",
        {"model": model},
        {"horizon_years": settings.horizon_years, "fewest": settings.terms.min_genes},
        seconds=TRAINING_SECONDS + CUTS * per_cut,
        memory_mb=scoring.memory_mb + data_mb + 6e-6 * CUTS * cut_pairs,
        thread_mb=scoring.thread_mb + tile_mb,
        disk_mb=1,
    )
    shared = {"gains": gains, "training": builder.training_folder, "weights": model["weights"]}
    builder.parts["gains_model"] = {**shared, "as_new": as_new}

    def cost(rows: float) -> dict[str, Any]:
        return {
            "seconds": loading + SECONDS_PER_SCORE * rows * terms,
            "memory_mb": data_mb + tile_mb + 12e-6 * rows * terms,
            "thread_mb": tile_mb,
            "disk_mb": builder.table_mb(terms) * rows / genes,
        }

    shards = [
        builder.add(
            "gains",
            score,
            f"Predict what each gene gains next, part {number} of {len(as_new)}",
            {"model": {**shared, "as_new": [shard]}},
            **cost(genes / len(as_new)),
        )
        for number, shard in enumerate(as_new, 1)
    ]
    if not is_test.any():
        return shards, shards
    of_test_genes = builder.add(
        "gains_of_test_genes",
        score_test_genes,
        "Predict what the test genes gain next, for the lists",
        {
            "model": builder.parts["gains_model"],
            "labels": builder.snapshot("labels", label_parts(builder.inputs.labels)),
        },
        **cost(is_test.sum()),
    )
    return shards, [*shards, of_test_genes]


def learn(task: Task, horizon_years: float, fewest: int) -> None:
    model = read_stacked(task.paths("model"))
    history = history_of(model.learners.labels, model.roles)
    with on_threads(task.threads) as each, Step("Testing on the past"):
        nets, of_small_terms, tally = back_test(model, history, fewest, each)
    horizon = Horizon.fit(tally, history, horizon_years)
    write_gains(task.folder, Gains(nets, horizon.calibration, of_small_terms))
    write_parts(task.folder, horizon.tables())


def score(task: Task) -> None:
    """A test gene keeps its scores as new, which its hidden annotations judge."""
    model = StoredGains(task.paths("model"))
    rows = model.training.genes.get_indexer(ScoreTable(model.shards).genes)
    log_odds, known = model.as_new(rows), ~model.training.is_test[rows]
    with on_threads(task.threads) as each, Step("Scoring"):
        log_odds[:, known] = model.of_training_genes(rows[known], log_odds[:, known], each)
    task.write_block(model.training.genes, rows, model.training.terms, log_odds, ON_GRID)


def score_test_genes(task: Task) -> None:
    model = StoredGains(task.paths("model"))
    rows = np.flatnonzero(model.training.is_test)
    with on_threads(task.threads) as each, Step("Scoring"):
        log_odds = model.of_test_genes(rows, read_labels(task.path("labels")), each)
    task.write_block(model.training.genes, rows, model.training.terms, log_odds, ON_GRID)
