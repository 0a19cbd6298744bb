"""The baseline that knows only how common each term is."""

import numpy as np

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import Method
from genefunc.store.digests import digest
from genefunc.store.objects import Training
from genefunc.store.task import Task


def plan(builder: PlanBuilder) -> list[str]:
    inputs = {"training": builder.training_folder}
    return [builder.add("prior", prior, "Score terms by their frequency", inputs)]


def prior(task: Task) -> None:
    """For all genes alike, the share of annotated training genes that have the term."""
    training = Training.read(task.path("training"))
    shares = training.labels.sizes[training.terms] / training.labels.annotated.sum()
    shared = task.key(training.genes)
    task.write_scores(
        training.genes,
        {term: digest(shared, share) for term, share in shares.items()},
        lambda terms: ((term, np.full(len(training.genes), shares[term])) for term in terms),
    )


METHOD = Method(
    description="a term's frequency, the same for every gene",
    scale="probability",
    on_training_genes="cross_fitted",
    rank=130,
    plan=plan,
)
