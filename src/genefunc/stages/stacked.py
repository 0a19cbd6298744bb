"""The default method: fit one model for all terms, and score every gene."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from threadpoolctl import threadpool_limits

from genefunc.learners.stacked.kernels import weight_table
from genefunc.learners.stacked.model import Stacked
from genefunc.progress import Step
from genefunc.stages.views import read_views
from genefunc.store.folders import new_folder, remove
from genefunc.store.objects import Training, write_parts
from genefunc.store.scores import ScoreTable, write_scores
from genefunc.store.tables import write_table
from genefunc.store.task import Task
from genefunc.store.transposer import Transposer

AS_NEW = "as_new"
SUREST = 1e-3
"""A table's probabilities are kept this far from 0 and 1, whose log-odds are infinite."""


def stack(task: Task, seed: int) -> None:
    """The folder is the shard of `stacked`. It also holds the model, and a shard in `as_new`."""
    training = Training.read(task.path("training"))
    genes, terms, scratch = training.genes, training.terms, task.folder / "blocks"
    named = [
        (name, view)
        for name, folder in sorted(task.paths("views").items())
        for view in read_views(folder)
    ]
    informed, as_new = (Transposer(scratch / name, len(terms), len(genes)) for name in "ab")
    # Threads share out blocks. Inside BLAS they would change the order of sums, and so the scores.
    with threadpool_limits(1), ThreadPoolExecutor(task.threads) as pool:
        views, tables = [view for _, view in named], _tables(task, terms)
        with Step("Fitting"):
            model = Stacked(seed, pool.map).fit(views, training.labels, terms, tables)
        with Step("Scoring", len(genes), "genes") as step:
            for scores in model.predict(np.arange(len(genes))):
                informed.add(scores.genes, scores.informed)
                as_new.add(scores.genes, scores.as_new)
                step.advance(len(scores.genes))

    write_parts(task.folder, {"kernel_weights": weight_table(model.weights_, named)})
    for name, learner in ("as_new", model.as_new_), ("gain", model.gain_):
        write_parts(
            task.folder, {f"{name}_{key}": array for key, array in learner.arrays().items()}
        )
    del model

    keys = {term: str(number) for number, term in enumerate(terms)}
    columns = zip(keys.values(), informed.rows(), strict=True)
    task.facts.update(write_scores(task.folder, genes, keys, columns, log_odds=True))
    remove(informed.scratch)
    facts: dict[str, Any] = {}
    with new_folder(task.folder / AS_NEW, facts) as folder:
        columns = zip(keys.values(), as_new.rows(), strict=True)
        facts.update(write_scores(folder, genes, keys, columns, log_odds=True))
    remove(scratch)


def _tables(task: Task, terms: pd.Index) -> dict[str, np.ndarray]:
    """The job's input `tables` gives the shards of each further component, by name."""
    given = task.paths("tables")
    return {name: _as_log_odds(ScoreTable(shards), terms) for name, shards in given.items()}


def _as_log_odds(table: ScoreTable, terms: pd.Index) -> np.ndarray:
    """Probabilities become log-odds. Other scores stay as they are, and missing ones are zero."""
    shares = all(
        not ((scores < 0) | (scores > 1)).any()
        for scores in map(table.ranking, table.blocks(terms))
    )
    blocks = map(table.ranking, table.blocks(terms))
    if shares:
        blocks = (logit(scores.clip(SUREST, 1 - SUREST)) for scores in blocks)
    return np.concatenate([np.nan_to_num(scores).astype(np.float16) for scores in blocks])


def point_to_as_new(task: Task) -> None:
    """A shard has to be a job's own folder, so this one borrows the columns that `stack` wrote."""
    training = Training.read(task.path("training"))
    write_table(task.folder / "genes.parquet", pd.DataFrame({"gene": training.genes}))
    lender = os.path.relpath(task.path("stacked") / AS_NEW, task.folder)
    task.facts["borrowed"] = dict.fromkeys(training.terms, lender)
