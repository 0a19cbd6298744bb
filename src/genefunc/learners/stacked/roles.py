"""The part that each gene plays in the model, which keeps its own labels out of its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genefunc.learners.folds import gene_folds
from genefunc.learners.stacked.copies import find_originals
from genefunc.learners.stacked.meta_learner import FOLDS
from genefunc.learners.stacked.regions import regions
from genefunc.learners.stacked.ties import break_ties, draw_stand_ins, tied_groups
from genefunc.learners.stacked.views import View
from genefunc.model.labels import Labels

HALVES = 2


@dataclass(frozen=True)
class Roles:
    """Each array has a value for each gene.

    Attributes
    ----------
    originals
        The row that stands for the gene and its copies.
    groups
        Numbers the tied genes alike. It is -1 for a gene that does not vote: one that is not
        `annotated`, or a copy.
    folds
        Each has a combiner that did not see it. Even and odd folds form the two halves, each with a
        ridge whose kernel weights were learned on the other. Genes that never voted are in fold 0.
    stand_ins
        The gene from whose place a voter's labels vote on itself.
    """

    annotated: np.ndarray
    originals: np.ndarray
    groups: np.ndarray
    folds: np.ndarray
    regions: np.ndarray
    stand_ins: np.ndarray
    seed: int

    @classmethod
    def of(cls, views: Sequence[View], labels: Labels, seed: int) -> "Roles":
        originals, count = find_originals(views, labels), len(labels.genes)
        voters = np.unique(originals[labels.annotated])
        groups, (folds, numbers) = np.full(count, -1), np.zeros((2, count), int)
        groups[voters] = own = tied_groups(views, voters)
        # A combiner that saw part of a group would learn its votes by heart, and tell who in the
        # rest of it has one vote fewer.
        sizes = np.bincount(own)
        turns = np.argsort(np.argsort(-sizes, kind="stable")) % FOLDS
        by_name = gene_folds(labels.genes[voters], FOLDS, seed)
        folds[voters] = np.where(sizes[own] > 1, turns[own], by_name)
        for number, region in enumerate(regions(views, groups >= 0)):
            numbers[region] = number
        stand_ins = _stand_ins(groups, numbers, seed)
        return cls(labels.annotated, originals, groups, folds, numbers, stand_ins, seed)

    def among(self, annotated: np.ndarray) -> "Roles":
        """With fewer annotated genes. Each keeps its fold, and so a combiner that never saw it."""
        if (annotated & ~self.annotated).any():
            raise ValueError("These labels annotate genes that the model was not fitted to.")
        votes = np.isin(np.arange(len(annotated)), self.originals[annotated])
        groups = np.where(votes, self.groups, -1)
        stand_ins = _stand_ins(groups, self.regions, self.seed)
        return replace(self, annotated=annotated, groups=groups, stand_ins=stand_ins)

    @cached_property
    def votes(self) -> np.ndarray:
        return self.groups >= 0

    @cached_property
    def ridges(self) -> np.ndarray:
        """The number of the ridge that scores the gene: each region has one for each half."""
        return HALVES * self.regions + self.folds % HALVES

    @property
    def ridge_count(self) -> int:
        return HALVES * (int(self.regions.max()) + 1)

    def reference(self, ridge: int) -> np.ndarray:
        return np.flatnonzero(self.votes & (self.regions == ridge // HALVES))

    def shuffled_voters(self) -> np.ndarray:
        shuffled = np.random.default_rng(self.seed).permutation(len(self.votes))
        return shuffled[self.votes[shuffled]]

    def cross_validated(self, scores: np.ndarray, term: int) -> np.ndarray:
        """One term's scores of all genes, made fair for ranking the annotated ones."""
        fair, random = scores.copy(), np.random.default_rng([self.seed, term])
        fair[self.votes] = break_ties(scores[self.votes], self.groups[self.votes], random)
        fair[self.annotated] = fair[self.originals[self.annotated]]
        return fair


def _stand_ins(groups: np.ndarray, numbers: np.ndarray, seed: int) -> np.ndarray:
    stand_ins, random = np.arange(len(groups)), np.random.default_rng([seed, 1])
    for region in np.unique(numbers[groups >= 0]):
        rows = np.flatnonzero((groups >= 0) & (numbers == region))
        stand_ins[rows] = rows[draw_stand_ins(groups[rows], random)]
    return stand_ins
