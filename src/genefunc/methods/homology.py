"""The baseline in which a protein's homologs vote by their bit scores."""

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import Method
from genefunc.methods._from_references import plan_baseline, score_baseline
from genefunc.sequences import baselines
from genefunc.store.task import Task


def plan(builder: PlanBuilder) -> list[str]:
    return plan_baseline(builder, homology, "Let the homologs vote")


def homology(task: Task) -> None:
    score_baseline(task, baselines.homology)


METHOD = Method(
    description="a term's share of the bit scores of a protein's annotated homologs",
    scale="probability",
    on_training_genes="cross_fitted",
    rank=112,
    plan=plan,
)
