"""Judge every method on every set of genes."""

import numpy as np
import pandas as pd

from genefunc.evaluation.categories import CROSS_VALIDATION
from genefunc.evaluation.curves import curves
from genefunc.evaluation.evaluator import Evaluator
from genefunc.evaluation.paralogs import has_close_paralog
from genefunc.evaluation.sets import evaluation_sets
from genefunc.results import Results
from genefunc.store.objects import Training, read_dataset, write_parts
from genefunc.store.task import Task

SETS_WITH_CURVES = {"held_out", "novel", CROSS_VALIDATION}


def evaluate(task: Task, methods: list[str]) -> None:
    inputs = task.job.inputs
    results = Results(task.out, {name: inputs["tables"][name] for name in methods}, inputs["parts"])
    training, labels = results.training, results.annotations
    sets = evaluation_sets(
        labels,
        results.later_annotations,
        training.terms,
        training.is_test,
        _has_paralog(task, training),
    )
    evaluator = Evaluator(labels, training.labels, results.terms, sets)
    for method in methods:
        evaluator.add(method, results.table(method))
    drawn = [chosen for chosen in sets if chosen.name in SETS_WITH_CURVES]
    points = pd.concat(curves(results.table(), training.terms, chosen) for chosen in drawn)
    write_parts(task.folder, {**evaluator.tables(), "curves": points})


def _has_paralog(task: Task, training: Training) -> np.ndarray | None:
    domains = {name: read_dataset(folder) for name, folder in task.paths("domains").items()}
    if not domains:
        return None
    return has_close_paralog(domains, training.genes, training.labels.annotated)
