"""Label propagation on a weighted sum of neighbour graphs, after GeneMANIA."""

import numpy as np

from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.folds import gene_folds
from genefunc.learners.propagation import FOLDS
from genefunc.learners.stacked.copies import find_originals
from genefunc.learners.stacked.ties import break_ties, tied_groups
from genefunc.methods import Method
from genefunc.methods._by_term import Scorer, costs, write_scores
from genefunc.steps.graphs import all_edges, plan_graphs, read_propagation
from genefunc.steps.views import all_views, plan_views
from genefunc.store.objects import Training
from genefunc.store.task import Task

SECONDS_PER_EDGE = 1.6e-10


def plan(builder: PlanBuilder) -> list[str]:
    graphs, edges = {"graphs": plan_graphs(builder)}, all_edges(builder)
    seconds = SECONDS_PER_EDGE * edges
    if not builder.training.is_test.any():
        # With no gene held out, only cross-fitting lets the report compare this with the default.
        builder.parts["propagation_as_new"] = builder.add_shards(
            "cross_fitted_propagation",
            cross_fitted_propagation,
            "Cross-validate label propagation",
            {**graphs, "views": plan_views(builder)},
            *costs(builder, 4 * seconds, edges + builder.all_values // 3),
            seed=builder.settings.seed,
        )
    cost = costs(builder, seconds, edges)
    return builder.add_shards("propagation", propagation, "Propagate labels", graphs, *cost)


def propagation(task: Task, terms: list[str]) -> None:
    training = Training.read(task.path("training"))
    write_scores(task, training, terms, lambda: read_propagation(task, training).scores)


def cross_fitted_propagation(task: Task, terms: list[str], seed: int) -> None:
    training = Training.read(task.path("training"))
    views = all_views(task)
    # A gene and its copies are hidden together.
    folds = gene_folds(training.genes, FOLDS, seed)[find_originals(views, training.labels)]

    def scorer() -> Scorer:
        learner = read_propagation(task, training)
        groups = tied_groups(views, np.arange(len(folds)))

        def score(positives: np.ndarray) -> np.ndarray:
            terms = learner.cross_fitted(positives, folds).T
            # Each term starts the draws afresh, so that its scores depend on no other term.
            return np.array([break_ties(t, groups, np.random.default_rng(seed)) for t in terms]).T

        return score

    write_scores(task, training, terms, scorer, depends_on=folds)


METHOD = Method(
    description="label propagation on a weighted sum of neighbour graphs (Mostafavi et al., 2008)",
    scale="score",
    on_training_genes="in_sample",
    rank=30,
    plan=plan,
)
