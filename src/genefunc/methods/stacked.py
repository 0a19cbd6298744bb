"""The default method: fit one model for all terms, and score every gene."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from threadpoolctl import threadpool_limits

from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.stacked.kernels import weight_table
from genefunc.learners.stacked.model import Stacked
from genefunc.learners.stacked.sizes import MOST_KEPT_VOTES, WEIGHING_GENES, Sizes
from genefunc.methods import Method, plan_method
from genefunc.methods._carry_over import plan_carry_over
from genefunc.methods._curated import SEQUENCE_VIEWS, plan_likeness, plan_small_terms
from genefunc.methods._own_data import plan_own_data
from genefunc.progress import Step
from genefunc.steps.views import plan_views, read_views
from genefunc.store.folders import new_folder, remove
from genefunc.store.objects import Training, write_parts
from genefunc.store.rounding import COARSE_ON_GRID, ON_GRID
from genefunc.store.scores import ScoreTable, write_scores
from genefunc.store.task import Task
from genefunc.store.transposer import Transposer

FITTING_SECONDS = 30
SECONDS_PER_VIEW = 0.5
SECONDS_PER_SCORE = 1.5e-6
SECONDS_PER_MULTIPLICATION = 2.5e-11
AS_NEW = "as_new"
SEQUENCES = "(sequences)"
"""The name of the views that the references give. No dataset can have it."""
SUREST = 1e-3
"""A table's probabilities are kept this far from 0 and 1, whose log-odds are infinite."""


def plan(builder: PlanBuilder) -> list[str]:
    carried = plan_carry_over(builder) if builder.inputs.sequences else None
    if carried and not builder.settings.annotations:
        builder.parts["forecast"] = carried
        return [plan_own_data(builder, carried)]
    training = {"training": builder.training_folder}
    has_time_courses = any(dataset.is_time_course for dataset in builder.datasets.values())
    tables = {"rules": plan_method(builder, "rules")} if has_time_courses else {}
    views = plan_views(builder)
    if carried:
        views[SEQUENCES] = plan_likeness(builder, carried)
        tables["references"] = [views[SEQUENCES]]
    stacked = builder.add(
        "stacked",
        stack,
        "Fit the stacked model and score every gene",
        {**training, "views": views, "tables": tables},
        {"seed": builder.settings.seed},
        **_costs(builder, len(tables)),
    )
    builder.parts["stacked_as_new"] = [f"{stacked}/{AS_NEW}"]
    return [stacked, plan_small_terms(builder, carried, stacked, AS_NEW)] if carried else [stacked]


def _costs(builder: PlanBuilder, tables: int) -> dict[str, Any]:
    datasets, labels = builder.datasets.values(), builder.training.labels
    genes, terms, all_terms = len(labels.genes), len(builder.inputs.terms), len(labels.sizes)
    annotated, pairs = int(labels.annotated.sum()), labels.matrix.nnz
    views = sum(1 + dataset.is_network for dataset in datasets)
    views += SEQUENCE_VIEWS * bool(builder.inputs.sequences)
    sizes = Sizes.of(annotated, all_terms, views)
    reference, values = sizes.reference, builder.all_values
    inversions = sizes.regions + (sizes.regions > 1)
    ridge = 2 * reference * (reference if sizes.with_variance else all_terms)
    per_gene = views * (4 * pairs / sizes.regions + 600 * reference) + values * reference / genes
    multiplications = genes * per_gene + (genes - annotated) * ridge + 2 * inversions * reference**3
    # Three inverted kernels, the table of co-annotation, the examples, the views and the labels.
    kernels = 12e-6 * reference * (reference + all_terms * (not sizes.with_variance))
    coannotation = 4e-6 * min(terms * all_terms, MOST_KEPT_VOTES)
    shared = kernels + coannotation + 500 + 15 * views + 2e-5 * values + 1e-4 * pairs + 2e-3 * genes
    # A thread holds a block's components, or before that the kernels that it weighs.
    block = 8e-6 * sizes.genes_per_block * sizes.floats_per_gene
    thread_mb = max(block, 4e-6 * views * (reference * 256 + 4 * WEIGHING_GENES**2))
    return {
        "seconds": FITTING_SECONDS * min(1, pairs / 100_000)
        + SECONDS_PER_VIEW * views
        + SECONDS_PER_SCORE * genes * terms
        + SECONDS_PER_MULTIPLICATION * multiplications,
        "memory_mb": shared + thread_mb + tables * builder.table_mb(terms),
        "thread_mb": thread_mb,
        "disk_mb": 3 * builder.table_mb(terms),
    }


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

    keys = {term: str(number) for number, term in enumerate(terms)}
    columns = zip(keys.values(), informed.rows(), strict=True)
    task.facts.update(write_scores(task.folder, genes, keys, columns, True, ON_GRID))
    remove(informed.scratch)
    facts: dict[str, Any] = {}
    with new_folder(task.folder / AS_NEW, facts) as folder:
        columns = zip(keys.values(), model.cross_validated(as_new.rows()), strict=True)
        facts.update(write_scores(folder, genes, keys, columns, True, COARSE_ON_GRID))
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
    blocks = (table.ranking(some) for some in table.blocks(terms))
    if shares:
        blocks = (logit(scores.clip(SUREST, 1 - SUREST)) for scores in blocks)
    return np.concatenate([np.nan_to_num(scores).astype(np.float16) for scores in blocks])


METHOD = Method(
    description="one cross-fitted model for all terms, over the scores of several learners",
    scale="calibrated",
    on_training_genes="cross_fitted",
    rank=10,
    plan=plan,
)
