"""The Bayes nets' view of stored SVMs."""

from genefunc.bayes.correction import Corrector
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable


def corrector_of(svm: ScoreTable, training: Training) -> Corrector:
    return Corrector(lambda term: svm.columns[term].coded(), training.states, len(training.genes))
