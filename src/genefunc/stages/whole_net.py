"""One Bayes net over all the terms of an aspect."""

from collections.abc import Iterator

import numpy as np

from genefunc.bayes.evidence import OUTPUT_MODELS
from genefunc.bayes.whole import Direction, WholeNet, gene_blocks
from genefunc.store.digests import digest
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.task import Task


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
    task.write_scores(svm.genes, keys, columns, log_odds=not labelling)
