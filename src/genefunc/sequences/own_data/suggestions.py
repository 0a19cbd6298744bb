"""Terms that interpro2go or another program suggests, weighed on the confident transferred ones.

Such programs mostly restate homology. So a suggestion is not added to what homologs say: it only
draws up a probability that is lower than the program's record warrants.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.learners.logistic import fit_logistic
from genefunc.model.ontology import Ontology
from genefunc.sequences.own_data.blend import Genome
from genefunc.sequences.pairs import rows_of

TRUST = 0.5
"""How much of the way a probability is drawn up."""
JUDGES = 0.6
"""The share of the genes with a homolog, the most confident, on which a program is judged."""
RAREST = 1e-4


class Suggestions:
    """`stated` has each `gene`, `term` and `via`. `whole` holds the genome's terms, and more.

    Attributes
    ----------
    calls
        Genes by terms: one more than the row of `stated` that gives the term, or one below it.
    merits
        For each term, how far a suggestion of it lies from chance towards certainty.
    """

    def __init__(self, genome: Genome, name: str, stated: pd.DataFrame, whole: Ontology) -> None:
        self.name, self.via = name, stated["via"].to_numpy(object)
        self.calls = _propagated(stated, genome, whole)
        self.covered = np.diff(self.calls.indptr) > 0
        confident = genome.confident(self.covered)
        self.merits = _merits(genome, self.calls, confident[: round(JUDGES * len(confident))])

    def opinion(self, genes: np.ndarray) -> "Called":
        return Called(self, self.calls[genes].toarray())

    def summary(self) -> pd.DataFrame:
        return pd.DataFrame({"source": [self.name], "genes": [self.covered.sum()]})


@dataclass(frozen=True)
class Called:
    """The suggestions for a block of genes."""

    source: Suggestions
    calls: np.ndarray

    @property
    def proposed(self) -> sparse.csr_array:
        return sparse.csr_array((self.calls > 0) & (self.source.merits > 0), dtype=np.float32)

    def adjusted(self, rows: np.ndarray, terms: np.ndarray, before: np.ndarray) -> np.ndarray:
        merits = self.source.merits[terms] * (self.calls[rows, terms] > 0)
        return before + TRUST * np.maximum(merits - before, 0)

    def reasons(self, rows: np.ndarray, terms: np.ndarray, rose: np.ndarray) -> pd.DataFrame:
        via = np.append("", self.source.via).take(self.calls[rows, terms])
        return pd.DataFrame({"source": self.source.name, "via": via, "neighbour": -1})


def _propagated(stated: pd.DataFrame, genome: Genome, whole: Ontology) -> sparse.csr_array:
    genes, terms = genome.genes.get_indexer(stated["gene"]), whole.ids.get_indexer(stated["term"])
    known = np.flatnonzero((genes >= 0) & (terms >= 0))
    above = whole.ancestors[:, whole.ids.get_indexer(genome.ontology.ids)][terms[known]].tocoo()
    pairs = pd.DataFrame({"gene": genes[known][above.row], "term": above.col})
    pairs = pairs.assign(row=known[above.row] + 1).drop_duplicates(["gene", "term"])
    places = pairs["gene"], pairs["term"]
    return sparse.csr_array((pairs["row"], places), genome.carried.shape, dtype=np.int32)


def _merits(genome: Genome, calls: sparse.csr_array, confident: np.ndarray) -> np.ndarray:
    """A logistic regression of the transferred probability of a suggested term, on its rarity."""
    merits = np.zeros(calls.shape[1], np.float32)
    if not len(confident):
        return merits
    carried, called = genome.carried[confident], calls[confident]
    usual = carried.mean(axis=0).clip(RAREST, 1 - RAREST)
    rows, terms, odds = rows_of(called), called.indices, logit(usual)
    for aspect in np.unique(genome.aspects[terms]):
        own, every = genome.aspects[terms] == aspect, genome.aspects == aspect
        # A gene's suggestions stand or fall together, and count as one example.
        weights, design = 1 / np.bincount(rows[own])[rows[own]], np.array([odds * 0 + 1, odds])
        agreed = carried[rows[own], terms[own]]
        fitted = fit_logistic(design[:, terms[own]], agreed, weights, odds[terms[own]])
        merits[every] = ((expit(odds + fitted @ design) - usual) / (1 - usual))[every]
    return merits.clip(0)
