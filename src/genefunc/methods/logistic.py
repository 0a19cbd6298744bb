"""Logistic regression on all datasets side by side, as in GenePlexus."""

from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.term_logistic import Logistic
from genefunc.methods import Method
from genefunc.methods._by_term import Scorer, costs, write_scores
from genefunc.model.preprocess import concatenate
from genefunc.steps.preprocess import plan_datasets
from genefunc.store.objects import Training, read_dataset
from genefunc.store.task import Task

SECONDS_PER_VALUE = 1.2e-9


def plan(builder: PlanBuilder) -> list[str]:
    values = builder.all_values
    genes = len(builder.inputs.genes)
    # More genes also take more iterations.
    seconds = SECONDS_PER_VALUE * (values + 40 * genes) * max(1, genes / 20_000) ** 0.6
    data, cost = {"features": plan_datasets(builder)}, costs(builder, seconds, 2 * values)
    return builder.add_shards("logistic", logistic, "Fit logistic regressions", data, *cost)


def logistic(task: Task, terms: list[str]) -> None:
    training = Training.read(task.path("training"))

    def scorer() -> Scorer:
        datasets = {name: read_dataset(folder) for name, folder in task.paths("features").items()}
        return Logistic(concatenate(datasets, training.genes), ~training.is_test).log_odds

    write_scores(task, training, terms, scorer, log_odds=True)


METHOD = Method(
    description="logistic regression on all datasets side by side",
    scale="probability",
    on_training_genes="in_sample",
    rank=40,
    plan=plan,
)
