"""Score every gene by the votes of each term's rules on time courses (Lægreid et al. 2003)."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.rules.voting import inducer_of
from genefunc.methods import Method
from genefunc.model.timecourse import Courses
from genefunc.store.objects import Training, read_dataset
from genefunc.store.task import Task

SECONDS_PER_TERM = 3e-3
SECONDS_PER_SEARCH_AND_GENE = 2.5e-9


def plan(builder: PlanBuilder) -> list[str]:
    """A cross-fitted table: no gene's score has seen a label of that gene."""
    timed = {name: data for name, data in builder.datasets.items() if data.is_time_course}
    if not (courses := {name: data.folder for name, data in timed.items()}):
        raise GenefuncError("The method `rules` needs a dataset of `kind: timecourse`.")
    settings = builder.settings.rules.model_dump() | {"seed": builder.settings.seed}
    as_table = {"rules": pd.DataFrame({"json": [json.dumps(settings)]})}
    builder.parts.update(time_courses=courses, rule_settings=builder.snapshot("rules", as_table))
    shapes = [(data.genes, data.columns) for data in timed.values()]
    genes, cells = max(n for n, _ in shapes), sum(n * points**2 / 2 for n, points in shapes)
    sizes = builder.training.labels.sizes[builder.inputs.terms]
    searches = builder.settings.rules.searches
    seconds = SECONDS_PER_TERM + SECONDS_PER_SEARCH_AND_GENE * searches * genes * sizes
    memory_mb = 200 + 5e-6 * cells + 2.5e-7 * searches * genes * sizes.max()
    description, inputs = "Rules from time courses", {"courses": courses}
    return builder.add_shards("vote", vote, description, inputs, seconds, memory_mb, rules=settings)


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


METHOD = Method(
    description="votes of rules on the shapes of time courses (Lægreid et al., 2003)",
    scale="score",
    on_training_genes="cross_fitted",
    rank=110,
    plan=plan,
)
