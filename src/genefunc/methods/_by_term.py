"""What the methods share that fit each term on its positives alone, a block of terms at a time."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.threads import on_threads
from genefunc.store.digests import digest
from genefunc.store.objects import Training
from genefunc.store.task import Columns, Task

MB_PER_GENE = 3e-3
TERMS_PER_BLOCK = 64
Scorer = Callable[[np.ndarray], np.ndarray]
"""From positives to scores, both genes by terms."""


def costs(builder: PlanBuilder, seconds_per_term: float, values: int) -> tuple[pd.Series, float]:
    """Each term's seconds and a job's memory, as `add_shards` takes them."""
    memory_mb = 100 + 5e-5 * values + MB_PER_GENE * len(builder.inputs.genes)
    return pd.Series(seconds_per_term, builder.inputs.terms), memory_mb


def write_scores(
    task: Task,
    training: Training,
    terms: list[str],
    scorer: Callable[[], Scorer],
    log_odds: bool = False,
    depends_on: object = None,
) -> None:
    """Score the terms whose positives no earlier run has seen."""
    data = [folders for name, folders in task.job.inputs.items() if name != "training"]
    shared = task.key(data, training.genes, training.is_test, depends_on)
    keys = {term: digest(shared, training.positives(term).astype(np.int64)) for term in terms}

    def compute(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        score = scorer()

        def columns(block: list[str]) -> Columns:
            positives = training.labels.columns(block).toarray(order="C")
            return zip(block, score(positives).T.copy(), strict=True)

        # Terms of one size need about as many iterations.
        missing = sorted(missing, key=lambda term: len(training.positives(term)))
        starts = range(0, len(missing), TERMS_PER_BLOCK)
        blocks = [missing[start : start + TERMS_PER_BLOCK] for start in starts]
        with on_threads(task.threads) as each:
            for at in range(0, len(blocks), task.threads):
                yield from chain.from_iterable(each(columns, blocks[at : at + task.threads]))

    task.write_scores(training.genes, keys, compute, log_odds)
