"""Weigh the scorers for one list, and cross-validate the whole procedure.

A logistic regression learns to tell the list's genes, each scored as if it were not on the list,
from all others. Its prior is a mixture that suits most lists, so a few genes are enough.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from genefunc.gene_lists.scorers import Scorer
from genefunc.learners.folds import gene_folds
from genefunc.learners.logistic import fit_logistic

FOLDS = 5
FEWEST_GENES = 3
"""A held-out gene, another to weigh the scorers on, and a third to score that one from."""
USUAL_WEIGHTS = {
    "annotations": 1.5,
    "partners": 0.7,
    "modules": 0.25,
    "sets": 0.45,
    "levels": 0.3,
    "neighbours": 0.2,
}
KNEE = 4.0
"""Scores count in full up to this many standard deviations, and by their logarithm beyond."""
WEIGHT_SPREAD, AMOUNT_SPREAD, SCALE_SPREAD = 0.3, 0.3, 0.5
CLOSE_RIVALS, OTHER_RIVALS = 1000, 1500


@dataclass(frozen=True)
class Fit:
    """`support` is scorers by genes: what each scorer adds to a gene's `log_odds`."""

    log_odds: np.ndarray
    support: np.ndarray


@dataclass(frozen=True)
class Ranker:
    """A list dealt into folds, and each scorer's scores from each fold's genes.

    Attributes
    ----------
    folds
        For each gene, its fold, or -1 if it is not on the list.
    scores
        Scorers by folds by genes.
    """

    scorers: Sequence[Scorer]
    folds: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, scorers: Sequence[Scorer], genes: pd.Index, members: np.ndarray) -> "Ranker":
        """`members` are the list's distinct rows. Their order does not matter.

        `genes` names every row. Copies of a gene have its name, and so share its fold.
        """
        draws = gene_folds(genes[members], 2**62, seed=0)
        folds = np.full(len(genes), -1)
        folds[members] = np.unique(draws, return_inverse=True)[1] % FOLDS
        lists = (folds[:, None] == np.arange(folds.max() + 1)).astype(np.float32)
        return cls(
            scorers, folds, np.array([scorer.scores(lists).T for scorer in scorers], np.float32)
        )

    def using(self, wanted: Sequence[bool]) -> "Ranker":
        kept = [place for place, is_wanted in enumerate(wanted) if is_wanted]
        return replace(self, scorers=[self.scorers[i] for i in kept], scores=self.scores[kept])

    def fit(self, hidden: int | None = None) -> Fit:
        """The genes of a `hidden` fold are taken for ones that are not on the list."""
        known = (self.folds >= 0) & (self.folds != hidden)
        members, others = np.flatnonzero(known), np.flatnonzero(~known)
        own, scores = self.folds[members], self._scores_without(hidden)
        to_full_size = len(members) / (len(members) - np.bincount(own)[own])
        scores[:, members] = (scores[:, members] - self.scores[:, own, members]) * to_full_size
        signals, usual = _signals(scores), self._usual_weights
        mixture = usual @ signals
        features = np.vstack([np.ones_like(mixture), mixture, signals, *self._amounts])
        rivals, counts = _rivals(others, mixture)
        spreads = [100, SCALE_SPREAD, *[WEIGHT_SPREAD] * len(usual)]
        spreads += [AMOUNT_SPREAD] * len(self._amounts)
        rows = np.concatenate([members, rivals])
        weights = fit_logistic(
            features[:, rows],
            known[rows],
            np.concatenate([np.ones(len(members)), counts]),
            prior=np.eye(len(features))[1],
            precision=np.array(spreads) ** -2.0,
        ).astype(np.float32)
        of_scorers = weights[2 : 2 + len(usual)] + weights[1] * usual
        return Fit(weights @ features, of_scorers[:, None] * signals)

    def usual_mixture(self, hidden: int) -> np.ndarray:
        """Scores under the prior's weights, which need no fit."""
        return self._usual_weights @ _signals(self._scores_without(hidden))

    def _scores_without(self, hidden: int | None) -> np.ndarray:
        """Scorers by genes."""
        folds = [fold for fold in range(self.scores.shape[1]) if fold != hidden]
        return reduce(np.add, (self.scores[:, fold] for fold in folds))

    @cached_property
    def _usual_weights(self) -> np.ndarray:
        return np.array([USUAL_WEIGHTS[scorer.kind] for scorer in self.scorers], np.float32)

    @cached_property
    def _amounts(self) -> list[np.ndarray]:
        """Some lists are of well-studied genes, and others of obscure ones."""
        logs = [
            np.log1p(c.amounts, dtype=np.float32) for c in self.scorers if c.amounts is not None
        ]
        return [(log - log.mean()) / max(log.std(), 0.1) for log in logs]


def _signals(scores: np.ndarray) -> np.ndarray:
    spreads = np.sqrt(np.einsum("ij,ij->i", scores, scores) / scores.shape[1])[:, None]
    return np.arcsinh(scores / (KNEE * spreads + np.float32(1e-12)))


def _rivals(others: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best-scored of the other genes, a sample of the rest, and how many each stands for."""
    ranked = others[np.argsort(-scores[others])]
    close, rest = ranked[:CLOSE_RIVALS], ranked[CLOSE_RIVALS:]
    sample = rest[:: max(len(rest) // OTHER_RIVALS, 1)]
    counts = np.repeat([1, len(rest) / max(len(sample), 1)], [len(close), len(sample)])
    return np.concatenate([close, sample]), counts
