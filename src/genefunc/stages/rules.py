"""Score every gene by the votes of each term's rules."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from genefunc.learners.rules.voting import inducer_of
from genefunc.model.timecourse import Courses
from genefunc.store.objects import Training, read_dataset
from genefunc.store.task import Task


def vote(task: Task, terms: list[str], rules: dict[str, Any]) -> None:
    training = Training.read(task.path("training"))
    courses = Courses.of({name: read_dataset(path) for name, path in task.paths("courses").items()})
    rows = training.genes.get_indexer(courses.genes)
    shared = task.key(training.genes, task.job.inputs["courses"], rules)

    def columns(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        inducer = inducer_of(courses.values, courses.series, **rules)
        for term in missing:
            shares = np.full(len(training.genes), 0.5)
            shares[rows] = inducer.cross_fitted(training.states(term)[rows])
            yield term, shares

    keys = {term: task.key(shared, training.states(term)[rows]) for term in terms}
    task.write_scores(training.genes, keys, columns)
