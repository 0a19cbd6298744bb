"""Measure every method's accuracy on every set of genes."""

from dataclasses import replace
from typing import Any

import numpy as np

from genefunc.evaluation.evaluator import MAX_POOLED_GENES, Evaluation, Evaluator, empty_tables
from genefunc.evaluation.paralogs import describes_domains, has_close_paralog
from genefunc.evaluation.sets import evaluation_sets, new_genome_sets
from genefunc.fitted.stacked import CrossValidated, read_roles
from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.stacked.copies import find_originals
from genefunc.learners.threads import on_threads
from genefunc.model.inputs import study_origins
from genefunc.model.labels import Labels
from genefunc.progress import track
from genefunc.results import Results
from genefunc.steps.predictions import carried_pairs
from genefunc.steps.views import all_views, plan_views
from genefunc.store.objects import Training, read_dataset, write_parts
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task

SECONDS_PER_SCORE = 1.2e-8
NEGLIGIBLE_COPIES = 0.02


def plan_evaluation(builder: PlanBuilder) -> None:
    datasets, terms = builder.datasets, len(builder.inputs.terms)
    # Unprocessed, because preprocessing drops the domain that only two paralogs share.
    sets = {name: dataset.folder for name, dataset in datasets.items() if dataset.kind == "sets"}
    # A dataset that a job makes is not among the files that were read.
    origins = study_origins(builder.inputs.sources).union(*(d.origins for d in datasets.values()))
    as_new = [f"{method}_as_new" for method in builder.tables]
    parts = builder.chosen_parts(
        "training", "labels", "later_labels", "reference", "taxon", "stacked_weights", *as_new
    )
    is_bagged = any(traits.on_training_genes == "out_of_bag" for traits in builder.traits.values())
    views = plan_views(builder) if is_bagged else {}
    held_out = int(builder.training.is_test.sum())
    pooled = min(held_out or len(builder.inputs.genes), MAX_POOLED_GENES)
    carried = carried_pairs(builder)
    method_mb = 150 + terms * (0.006 + 1e-5 * pooled) + 6e-5 * carried
    builder.parts["evaluation"] = builder.add(
        "evaluate",
        evaluate,
        "Measure accuracy",
        {"tables": dict(builder.tables), "parts": parts, "sets": sets, "views": views},
        {"origins": sorted(origins)},
        seconds=2
        + 2e-6 * carried
        + SECONDS_PER_SCORE * len(builder.tables) * terms * len(builder.inputs.genes),
        memory_mb=150
        + method_mb
        + 1e-5 * is_bagged * builder.all_values
        + 0.003 * terms * len(builder.tables),
        thread_mb=method_mb,
        disk_mb=0.003 * terms,
    )


def evaluate(task: Task, origins: list[str]) -> None:
    results = Results(task.out, task.job.inputs["tables"], task.job.inputs["parts"])
    methods = results.methods
    evaluator = (_for_new_genome if results.is_new_genome else _for_curated)(task, results, origins)
    if evaluator is None:
        write_parts(task.folder, empty_tables())
        return

    has_copies = _share_of_copies(task, results.training.labels) > NEGLIGIBLE_COPIES

    def measure(method: str) -> Evaluation:
        is_default = method == results.default_method
        traits = results.traits[method]
        if has_copies and traits.on_training_genes == "out_of_bag":
            traits = replace(traits, on_training_genes="optimistic")
        return evaluator.evaluate(
            method,
            traits,
            results.table(method),
            _as_new(task.paths("parts"), method),
            is_default,
        )

    with on_threads(task.threads) as each:
        evaluations = list(track(each(measure, methods), "Evaluating", "methods", len(methods)))
    write_parts(task.folder, evaluator.tables(evaluations))


def _as_new(parts: dict[str, Any], method: str) -> ScoreTable | None:
    if not (shards := parts.get(f"{method}_as_new")):
        return None
    if method == "stacked":
        return CrossValidated(shards, read_roles(parts["stacked_weights"]))
    return ScoreTable(shards)


def _share_of_copies(task: Task, labels: Labels) -> float:
    """Among the annotated genes. The views are given only where a method is out of bag."""
    if not (views := all_views(task)):
        return 0
    originals = find_originals(views, labels)[labels.annotated]
    return 1 - len(np.unique(originals)) / len(originals)


def _for_curated(task: Task, results: Results, origins: list[str]) -> Evaluator:
    training, labels = results.training, results.annotations
    sets = evaluation_sets(
        labels,
        results.later_annotations,
        training.terms,
        training.is_test,
        _has_paralog(task, training),
        origins,
    )
    terms = results.terms.loc[training.terms]
    return Evaluator(labels, training.labels, terms, sets, results.ruled_out_terms)


def _for_new_genome(_: Task, results: Results, origins: list[str]) -> Evaluator | None:
    """The references stand in for the training genes. Only later annotations can judge."""
    if (later := results.later_annotations) is None:
        return None
    terms = later.ontology.terms.assign(size=results.reference.sizes).dropna(subset="size")
    terms = terms.drop([*later.ontology.roots, *results.ruled_out_terms], errors="ignore")
    if not (sets := new_genome_sets(later, terms.index, origins)):
        return None
    truth = replace(later, ontology=later.ontology.joined(results.annotations.ontology))
    return Evaluator(
        truth,
        results.reference,
        terms.astype({"size": int}),
        sets,
        results.ruled_out_terms,
        most_pooled=None,
    )


def _has_paralog(task: Task, training: Training) -> np.ndarray | None:
    sets = {name: read_dataset(folder) for name, folder in task.paths("sets").items()}
    domains = {name: dataset for name, dataset in sets.items() if describes_domains(name, dataset)}
    if not domains:
        return None
    return has_close_paralog(domains, training.genes, training.labels.annotated)
