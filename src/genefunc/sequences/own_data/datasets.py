"""What genes with similar expression, partners or domains say of a gene.

A gene's *excess* for a term is how much likelier its data makes the term than it is among all
voters. The voters' own probabilities, which they had no say in, show how much of it to believe.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.learners.products import compact, multiply
from genefunc.learners.stacked.kernels import VIEW_POWERS
from genefunc.learners.stacked.views import View
from genefunc.sequences.model import LEAST_PROBABILITY
from genefunc.sequences.own_data.blend import GENES_PER_BLOCK, Genome
from genefunc.sequences.own_data.voters import Voters, relatives_of

FEWEST_VOTERS = 50
JUDGED_VOTERS = 1500
STANDARD_ERRORS = 2
STRONGEST = 20
"""The voters among which a gene's evidence is sought."""
DOUBT, SETTLED, ODDS_WEIGHT = 2.6, 0.9, 0.4
"""A new genome has no truth to fit these to. They were fitted to species that have one."""
UNSCORED = 0.003
"""Stands for a probability that was too small to be stored."""


def adjusted(
    before: np.ndarray, excess: np.ndarray, usual: np.ndarray, promise: np.ndarray
) -> np.ndarray:
    """The excess multiplies the odds, and is also a chance of its own that the gene has the term.

    Both count for less the more the homologs `promise`. No excess changes nothing.
    """
    doubt = DOUBT * np.maximum(SETTLED - promise, 0)
    usual = np.minimum(usual + 0.002, 0.99)
    ratio = logit(np.clip(usual + excess, usual / 10, 0.99)) - logit(usual)
    scaled = expit(logit(before.clip(UNSCORED, 0.99)) + ODDS_WEIGHT * doubt * ratio)
    after = 1 - (1 - scaled) * np.exp(-doubt * excess.clip(0))
    return np.where(excess * doubt == 0, before, after)


class DatasetVotes:
    """All datasets together, given as views by their names.

    Attributes
    ----------
    usual
        Each term's mean probability among the voters.
    beliefs
        For each term, the share of an excess that is believed. It is zero if the datasets do not
        clearly foretell the voters' terms of that aspect.
    """

    def __init__(self, genome: Genome, views: Mapping[str, list[View]]) -> None:
        self.genome, self.names = genome, pd.Index(list(views))
        flat = [view for own in views.values() for view in own]
        self.dataset_of = np.repeat(np.arange(len(views)), [len(own) for own in views.values()])
        self.coverage = np.array([own[0].covered for own in views.values()])
        self.beliefs = np.zeros(len(genome.aspects), np.float32)
        self.usual = np.zeros_like(self.beliefs)
        self.covered = self.coverage.sum(axis=0) > 0
        confident = genome.confident(self.covered)
        if len(confident) >= FEWEST_VOTERS:
            relatives = relatives_of(genome.hits, len(genome.genes))
            self.voters = Voters(flat, genome.carried, confident, relatives)
            self.labels = genome.carried[self.voters.genes]
            self.members = compact(self.labels.T.tocsr())
            self.usual = self.labels.mean(axis=0).astype(np.float32)
            self.beliefs = self._slopes()[genome.aspects].astype(np.float32)

    def opinion(self, genes: np.ndarray) -> "Votes":
        if not self.beliefs.any():
            return Votes(self, genes, np.zeros((len(genes), len(self.usual)), np.float32))
        cosines = self.voters.cosines(genes)
        votes, excess = self._excess(genes, cosines)
        strongest = np.argsort(-votes, axis=1, kind="stable")[:, :STRONGEST]
        weights = np.take_along_axis(votes, strongest, 1).clip(0)
        shares = self._shares(cosines, strongest) * weights
        return Votes(self, genes, excess * self.beliefs, strongest, shares)

    def summary(self) -> pd.DataFrame:
        return pd.DataFrame({"source": self.names, "genes": self.coverage.sum(axis=1)})

    def _excess(self, genes: np.ndarray, cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The genes by voters, and by terms."""
        votes = self.voters.votes(genes, cosines) * self.covered[genes, None]
        return votes, multiply(self.members, votes.T).T - np.outer(votes.sum(axis=1), self.usual)

    def _slopes(self) -> np.ndarray:
        """By aspect, the lower bound of the slope of voters' probabilities on their excess."""
        genes, aspects = self.voters.genes, self.genome.aspects
        genes = genes[:: -(-len(genes) // JUDGED_VOTERS)]
        by_aspect, sums = np.eye(aspects.max() + 1, dtype=np.float32)[aspects], []
        for block in np.array_split(genes, -(-len(genes) // GENES_PER_BLOCK)):
            excess = self._excess(block, self.voters.cosines(block))[1]
            found = self.genome.carried[block].toarray() - self.usual
            sums.append([(excess * found) @ by_aspect, (excess * excess) @ by_aspect])
        products, squares = np.concatenate(sums, axis=1)
        spread = squares.sum(axis=0).clip(1e-12)
        slopes = products.sum(axis=0) / spread
        errors = np.linalg.norm(products - slopes * squares, axis=0) / spread
        return (slopes - STANDARD_ERRORS * errors).clip(0, 1.5)

    def _shares(self, cosines: np.ndarray, strongest: np.ndarray) -> np.ndarray:
        """Datasets by genes by their strongest voters: the share of their unusual likeness."""
        shares = np.full((len(self.names), *strongest.shape), 1e-12, np.float32)
        for plane, weights, at in zip(cosines, self.voters.weights, self.dataset_of, strict=False):
            own = np.take_along_axis(plane.T, strongest, 1)
            usual = plane.mean(axis=0)[:, None]
            for power, weight in zip(VIEW_POWERS, weights, strict=True):
                shares[at] += weight * (own**power - usual**power).clip(0)
        return shares / shares.sum(axis=0)


@dataclass(frozen=True)
class Votes:
    """The believed `excess` of some `genes`, with their `strongest` voters and those `shares`."""

    source: DatasetVotes
    genes: np.ndarray
    excess: np.ndarray
    strongest: np.ndarray | None = None
    shares: np.ndarray | None = None

    @property
    def proposed(self) -> sparse.csr_array:
        return sparse.csr_array(self.excess >= LEAST_PROBABILITY, dtype=np.float32)

    def adjusted(self, rows: np.ndarray, terms: np.ndarray, before: np.ndarray) -> np.ndarray:
        genome = self.source.genome
        promise = genome.promises[genome.aspects[terms], self.genes[rows]]
        return adjusted(before, self.excess[rows, terms], self.source.usual[terms], promise)

    def reasons(self, rows: np.ndarray, terms: np.ndarray, rose: np.ndarray) -> pd.DataFrame:
        """The dataset that most links the gene to voters with the term; for a fall, without it."""
        if self.strongest is None or self.shares is None or not len(rows):
            return pd.DataFrame({"source": "", "via": "", "neighbour": -1}, range(len(rows)))
        voters, source = self.strongest[rows], self.source
        held = source.labels[voters.ravel(), terms.repeat(voters.shape[1])].reshape(voters.shape)
        surprise = (held - source.usual[terms, None]) * np.where(rose, 1, -1)[:, None]
        credit = self.shares[:, rows] * surprise.clip(1e-6)
        dataset, every = credit.sum(axis=2).argmax(axis=0), np.arange(len(rows))
        best = credit[dataset, every].argmax(axis=1)
        is_example = rose & (surprise[every, best] > 0)
        neighbour = np.where(is_example, source.voters.genes[voters[every, best]], -1)
        return pd.DataFrame({"source": source.names[dataset], "via": "", "neighbour": neighbour})
