"""The default method: fit one model for all terms, and score every gene."""

from typing import Any

import numpy as np

from genefunc.fitted.stacked import (
    read_learners,
    read_roles,
    read_stacked,
    read_tables,
    read_weights,
    write_combiners,
    write_inverse,
    write_weights,
)
from genefunc.fitted.views import read_all_views, view_names
from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.stacked.learners import fit_ridge, weigh_halves
from genefunc.learners.stacked.model import Stacked, fit_combiners, fit_stacked
from genefunc.learners.stacked.roles import Roles
from genefunc.learners.threads import Each, on_threads
from genefunc.methods import Method, plan_method
from genefunc.methods._carry_over import plan_carry_over
from genefunc.methods._curated import plan_likeness, plan_small_terms
from genefunc.methods._gains import plan_gains
from genefunc.methods._own_data import plan_own_data
from genefunc.methods._stacked_costs import stacked_costs
from genefunc.progress import Step
from genefunc.steps.views import plan_views
from genefunc.store.objects import Training, read_labels
from genefunc.store.rounding import ON_GRID
from genefunc.store.task import Task

SEQUENCES = "(sequences)"
"""The name of the views that the references give. No dataset can have it."""


def plan(builder: PlanBuilder) -> list[str]:
    carried = plan_carry_over(builder) if builder.inputs.sequences else None
    if carried and not builder.settings.annotations:
        builder.parts["forecast"] = carried
        return [plan_own_data(builder, carried)]
    as_new = plan_as_new(builder, carried)
    shards, listed = plan_gains(builder, as_new)
    if carried:
        kept = "test_genes" if builder.training.is_test.any() else "none"
        shards = [*shards, plan_small_terms(builder, carried, shards, kept)]
        listed = [*listed, plan_small_terms(builder, carried, listed, "none")]
        if kept == "none":
            # Cross-validation then gives CAFA's measures, which take in the small terms.
            small = plan_small_terms(builder, carried, as_new, "all")
            builder.parts["stacked_as_new"] = [*as_new, small]
    builder.parts["stacked_listed"] = listed
    return shards


def plan_as_new(builder: PlanBuilder, carried: str | None) -> list[str]:
    """The shards that score every gene as if it had no annotation, a slice of genes each."""
    has_time_courses = any(dataset.is_time_course for dataset in builder.datasets.values())
    tables = {"rules": plan_method(builder, "rules")} if has_time_courses else {}
    views = plan_views(builder)
    if carried:
        views[SEQUENCES] = plan_likeness(builder, carried)
        tables["references"] = [views[SEQUENCES]]
    data: dict[str, Any] = {"training": builder.training_folder, "views": views}
    costs, seed = stacked_costs(builder, len(tables)), {"seed": builder.settings.seed}

    model: dict[str, Any]
    if costs.is_one_job:
        model = {**data, "tables": tables}
        description = "Fit the stacked model and score every gene"
        job = builder.add("stacked", stack, description, {"model": model}, seed, **costs.whole)
        model = {**model, "weights": job, "ridges": [job] * costs.ridges, "combiners": job}
        shards = [job]
    else:
        description = "Weigh the datasets' kernels"
        weights = builder.add(
            "stacked_weights", weigh, description, {"model": data}, seed, **costs.weights
        )
        ridges = [
            builder.add(
                "stacked_ridge",
                invert,
                f"Invert the kernel, part {ridge + 1} of {costs.ridges}",
                {"model": {"views": views, "weights": weights}},
                {"ridge": ridge},
                **costs.ridge,
            )
            for ridge in range(costs.ridges)
        ]
        model = {**data, "tables": tables, "weights": weights, "ridges": ridges}
        description = "Train the stacked model's neural nets"
        combiners = builder.add(
            "stacked_combiners", combine, description, {"model": model}, **costs.combiners
        )
        model = {**model, "combiners": combiners}
        shards = [
            builder.add(
                "stacked_genes",
                score,
                f"Score genes with the stacked model, part {part + 1} of {costs.shards}",
                {"model": model},
                {"part": part, "parts": costs.shards},
                **costs.shard,
            )
            for part in range(costs.shards)
        ]
    builder.parts["stacked_model"], builder.parts["stacked_as_new"] = model, shards
    builder.parts["stacked_weights"] = model["weights"]
    return shards


def stack(task: Task, seed: int) -> None:
    """All the stages below in one job, where each would take little more than its start."""
    folders = task.paths("model")
    training, views = Training.read(folders["training"]), read_all_views(folders["views"])
    with on_threads(task.threads) as each:
        with Step("Fitting"):
            tables = read_tables(folders["tables"], training.terms)
            model = fit_stacked(views, training.labels, training.terms, tables, seed, each)
        learners = model.learners
        names = view_names(folders["views"])
        write_weights(task.folder, model.roles, learners.weights, views, names)
        for ridge in range(model.roles.ridge_count):
            write_inverse(task.folder, ridge, learners.inverses(ridge))
        write_combiners(task.folder, model.meta)
        _write_shard(task, model, np.arange(len(training.genes)), each)


def weigh(task: Task, seed: int) -> None:
    folders = task.paths("model")
    labels, views = read_labels(folders["training"]), read_all_views(folders["views"])
    with on_threads(task.threads) as each:
        roles = Roles.of(views, labels, seed)
        weights = weigh_halves(views, labels, roles, each)
    write_weights(task.folder, roles, weights, views, view_names(folders["views"]))


def invert(task: Task, ridge: int) -> None:
    folders = task.paths("model")
    roles, weights = read_roles(folders["weights"]), read_weights(folders["weights"])
    with on_threads(task.threads) as each:
        inverse = fit_ridge(read_all_views(folders["views"]), roles, weights, ridge, each)
    write_inverse(task.folder, ridge, inverse)


def combine(task: Task) -> None:
    with on_threads(task.threads) as each:
        meta = fit_combiners(read_learners(task.paths("model")), each)
    write_combiners(task.folder, meta)


def score(task: Task, part: int, parts: int) -> None:
    model = read_stacked(task.paths("model"))
    rows = np.array_split(np.arange(len(model.learners.labels.genes)), parts)[part]
    with on_threads(task.threads) as each:
        _write_shard(task, model, rows, each)


def _write_shard(task: Task, model: Stacked, rows: np.ndarray, each: Each) -> None:
    genes, terms = model.learners.labels.genes, model.learners.modelled
    log_odds = np.empty((len(terms), len(rows)), np.float32)
    with Step("Scoring", len(rows), "genes") as step:
        for block in model.predict(rows, each):
            log_odds[:, block.genes - rows[0]] = block.log_odds
            step.advance(len(block.genes))
    task.write_block(genes, rows, terms, log_odds, ON_GRID)


METHOD = Method(
    description="one cross-fitted model for all terms, over the scores of several learners",
    scale="calibrated",
    on_training_genes="cross_fitted",
    rank=10,
    plan=plan,
)
