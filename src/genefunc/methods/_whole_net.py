"""One Bayes net over all the terms of an aspect (Barutcuoglu et al. 2006)."""

from collections.abc import Iterator

import numpy as np

from genefunc.bayes.evidence import OUTPUT_MODELS
from genefunc.bayes.whole import Direction, WholeNet, gene_blocks
from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import plan_method
from genefunc.store.digests import digest
from genefunc.store.objects import Training
from genefunc.store.rounding import EXACT
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task

SECONDS_PER_SCORE = 3e-7


def plan_nets(builder: PlanBuilder, method: str, product: str) -> list[str]:
    inputs = {"training": builder.training_folder, "svm": plan_method(builder, "svm")}
    settings = builder.settings.hierarchy.model_dump(include={"outputs", "condition_on"})
    aspects = builder.training.labels.ontology.terms["aspect"][builder.inputs.terms]
    return [
        builder.add(
            "whole_net",
            solve,
            f"{product} of one Bayes net over {aspect}",
            inputs,
            {"aspect": aspect, "labelling": method == "hier_map", **settings},
            label=method,
            seconds=2 + SECONDS_PER_SCORE * terms * len(builder.inputs.genes),
            memory_mb=600 + 1.5 * builder.table_mb(terms),
            disk_mb=builder.table_mb(terms),
        )
        for aspect, terms in aspects.value_counts().sort_index().items()
    ]


def solve(task: Task, aspect: str, labelling: bool, outputs: str, condition_on: Direction) -> None:
    """Write the marginals, or with `labelling` the most probable labels as ones and zeros."""
    training, svm = Training.read(task.path("training")), ScoreTable(task.paths("svm"))
    aspects = training.labels.ontology.terms["aspect"][training.terms]
    ontology = training.labels.ontology.among(training.terms[aspects == aspect])
    terms = ontology.ids.tolist()
    # An SVM's key covers its labels too.
    shared = task.key([svm.columns[t].key for t in terms], ontology.edges, task.job.settings)

    def columns(missing: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        values, labels = svm.ranking(terms), np.stack([training.states(term) for term in terms])
        for row, known in zip(values, labels, strict=True):
            row[:] = OUTPUT_MODELS[outputs].fit(row, known).log_ratio(row)
        net = WholeNet(ontology.parents, labels, condition_on)
        task.facts["approximated"] = net.approximated
        for genes in gene_blocks(*values.shape):
            values[:, genes] = (net.labelling if labelling else net.log_odds)(values[:, genes])
        return zip(missing, (values[row] for row in ontology.ids.get_indexer(missing)), strict=True)

    keys = {term: digest(shared, term) for term in terms}
    # Rounding by rank could lift a term above its parent, and these are too extreme for a grid.
    task.write_scores(svm.genes, keys, columns, log_odds=not labelling, rounding=EXACT)
