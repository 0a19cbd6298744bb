"""Judge every method on every set of genes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from genefunc.evaluation.evaluator import Evaluator, Judgement
from genefunc.evaluation.paralogs import has_close_paralog
from genefunc.evaluation.sets import evaluation_sets
from genefunc.progress import track
from genefunc.results import Results
from genefunc.store.objects import Training, read_dataset, write_parts
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task


def evaluate(task: Task, methods: list[str], origins: list[str]) -> None:
    inputs = task.job.inputs
    results = Results(task.out, {name: inputs["tables"][name] for name in methods}, inputs["parts"])
    training, labels = results.training, results.annotations
    sets = evaluation_sets(
        labels,
        results.later_annotations,
        training.terms,
        training.is_test,
        _has_paralog(task, training),
        origins,
    )
    evaluator = Evaluator(labels, training.labels, results.terms, sets)

    def judge(method: str) -> Judgement:
        as_new = task.paths("parts").get(f"{method}_as_new")
        is_default = method == results.default_method
        return evaluator.judge(
            method, results.table(method), as_new and ScoreTable(as_new), is_default
        )

    with ThreadPoolExecutor(task.threads) as pool:
        judgements = list(track(pool.map(judge, methods), "Judging", "methods", len(methods)))
    write_parts(task.folder, evaluator.tables(judgements))


def _has_paralog(task: Task, training: Training) -> np.ndarray | None:
    domains = {name: read_dataset(folder) for name, folder in task.paths("domains").items()}
    if not domains:
        return None
    return has_close_paralog(domains, training.genes, training.labels.annotated)
