"""The baseline that copies the terms of a protein's closest homolog."""

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import Method
from genefunc.methods._from_references import plan_baseline, score_baseline
from genefunc.sequences import baselines
from genefunc.store.task import Task


def plan(builder: PlanBuilder) -> list[str]:
    return plan_baseline(builder, best_hit, "Copy the terms of the best hits")


def best_hit(task: Task) -> None:
    score_baseline(task, baselines.best_hit)


METHOD = Method(
    description="the terms of a protein's closest annotated homolog, scored by its identity",
    scale="probability",
    on_training_genes="cross_fitted",
    rank=114,
    plan=plan,
)
