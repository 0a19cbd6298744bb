"""Hierarchical correction: nets fitted to held-out scores, and solved on those of all genes."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genefunc.bayes.evidence import Gaussians, compressed
from genefunc.bayes.inference import posterior_odds
from genefunc.bayes.net import Net, bit_set
from genefunc.bayes.subgraphs import Subgraph
from genefunc.model.coded import Coded

CACHED_SCORES = 2**27


class Node(NamedTuple):
    """One term, as every net that holds it sees it."""

    labels: np.ndarray
    positive: int
    labelled: int
    gaussians: Gaussians
    ratios: np.ndarray


class Corrector:
    """Fits and solves the net of any subgraph.

    `scores` and `labels` give a term's values for all genes. The scores of labelled genes must be
    held out.
    """

    def __init__(
        self,
        scores: Callable[[str], Coded],
        labels: Callable[[str], np.ndarray],
        n_genes: int,
    ) -> None:
        self._scores, self._labels = scores, labels
        self.node = lru_cache(max(64, CACHED_SCORES // n_genes))(self._node)

    def net(self, subgraph: Subgraph) -> Net:
        nodes = [self.node(term) for term in subgraph.terms]
        return Net.fit(subgraph.above, [n.positive for n in nodes], [n.labelled for n in nodes])

    def ratios(self, subgraph: Subgraph) -> np.ndarray:
        return np.stack([self.node(term).ratios for term in subgraph.terms])

    def odds(self, subgraph: Subgraph) -> np.ndarray:
        """The posterior odds, the subgraph's terms by genes."""
        return posterior_odds(self.net(subgraph), self.ratios(subgraph))

    def _node(self, term: str) -> Node:
        coded, labels = self._scores(term), self._labels(term)
        gaussians = Gaussians.fit(coded.scores(), labels)
        ratios = np.exp(gaussians.log_ratio(coded.values)).astype(np.float32).take(coded.codes)
        return Node(labels, bit_set(labels == 1), bit_set(labels >= 0), gaussians, ratios)


def as_log_odds(odds: np.ndarray) -> np.ndarray:
    """For storing: in float32, and low enough that float64 probabilities keep the order."""
    return compressed(np.log(odds)).astype(np.float32)
