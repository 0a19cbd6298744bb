"""The gene-term pairs worth showing: each term's best genes, and each gene's best terms."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from genefunc.evaluation.precision import Confidence
from genefunc.model.labels import Labels
from genefunc.report.pairs import row_of
from genefunc.store.scores import ScoreTable

PER_TERM = 100
PER_GENE = 20
TOPS = [10, 50]
MIN_PROBABILITY = 0.01
MIN_SHARE_OF_BEST = 0.1

COLUMNS = {
    "term": "int32",
    "gene": "int32",
    "rank": "int32",
    "known": "bool",
    "score": "float32",
    "probability": "float32",
    "gain": "float32",
}
"""`term` and `gene` are positions in the labels. `rank` is among the genes that are not `known` to
have the term, and tied genes share it; it is 0 with no score. `gain`, in bits, is how much
a new prediction says beyond the term's frequency; it is zero for a pair that is not among the
gene's best."""


class Candidates:
    """`priors` has the terms to list, with their frequency among the annotated training genes.

    A pair that is `ruled_out` counts as having no score, so it takes no rank from another.
    """

    def __init__(
        self,
        table: ScoreTable,
        labels: Labels,
        confidence: Confidence,
        priors: pd.Series,
        ruled_out: sparse.csr_array,
    ) -> None:
        self.table, self.labels, self.confidence = table, labels, confidence
        self.terms, self.ruled_out = priors.index, ruled_out.tocsc()
        # GO forbids annotating to some terms, since they say too little.
        forbidden = labels.ontology.terms["do_not_annotate"].loc[priors.index]
        self.priors = priors.mask(forbidden, 1).to_dict()

    def listed(self) -> pd.DataFrame:
        """A row for each pair worth showing, by term and then by falling score."""
        best = _BestTerms(len(self.labels.genes))
        for term, position, ranking, is_known in self._read(self.terms):
            best.offer(position, *self._gains(term, ranking, is_known))
        gains, pieces = best.as_matrix(len(self.labels.ontology.ids)), []
        for term, position, ranking, is_known in self._read(self.terms):
            gain = np.zeros(len(ranking), np.float32)
            stored = slice(*gains.indptr[position : position + 2])
            gain[gains.indices[stored]] = gains.data[stored]
            shown = gain > 0
            shown[_best(ranking, is_known)] = shown[_best(ranking, ~is_known)] = True
            genes = np.flatnonzero(shown)
            genes = genes[np.argsort(-ranking[genes], kind="stable")]
            pieces.append([*self._describe(term, position, ranking, is_known, genes), gain[genes]])
        return _as_table(pieces)

    def pair(self, gene: int, term: str) -> pd.DataFrame:
        """The row of any one pair."""
        (scored,) = self._read(pd.Index([term]))
        return _as_table([[*self._describe(*scored, np.array([gene])), np.zeros(1)]])

    def _read(self, terms: pd.Index) -> Iterator[tuple[str, int, np.ndarray, np.ndarray]]:
        for term, position in zip(terms, self.labels.ontology.ids.get_indexer(terms), strict=True):
            is_known = np.zeros(len(self.labels.genes), bool)
            is_known[row_of(self.labels.matrix, position)] = True
            ranking = self.table.columns[term].read()
            ranking[row_of(self.ruled_out, position)] = np.nan
            yield term, position, ranking, is_known

    def _gains(
        self, term: str, ranking: np.ndarray, is_known: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        if not self.confidence.is_known:
            genes = _best(ranking, ~is_known)
            return genes, 1 / np.arange(1, len(genes) + 1)
        least = max(MIN_PROBABILITY, 1.01 * self.priors[term])
        genes = np.flatnonzero((ranking >= self.confidence.threshold(term, least)) & ~is_known)
        chances = self.confidence(term, ranking[genes])
        genes, chances = genes[chances >= least], chances[chances >= least]
        return genes, chances * np.log2(chances / self.priors[term])

    def _describe(
        self, term: str, position: int, ranking: np.ndarray, is_known: np.ndarray, genes: np.ndarray
    ) -> list[np.ndarray]:
        values = ranking[genes]
        lowest = values[~is_known[genes]].min(initial=np.inf)
        ranks = 1 + np.searchsorted(np.sort(-ranking[(ranking > lowest) & ~is_known]), -values)
        # A sparse table does not tell apart the genes that it has no score for.
        ranks[np.isnan(values) | ((values == 0) & (term in self.table.sparse_terms))] = 0
        scores = expit(values) if self.table.columns[term].log_odds else values
        chances = self.confidence(term, values)
        return [np.full(len(genes), position), genes, ranks, is_known[genes], scores, chances]


def _best(ranking: np.ndarray, marked: np.ndarray) -> np.ndarray:
    """The highest of the marked genes, in order."""
    genes = np.flatnonzero(marked & ~np.isnan(ranking))
    values = -ranking[genes]
    if len(genes) > PER_TERM:
        kept = values <= np.partition(values, PER_TERM - 1)[PER_TERM - 1]
        genes, values = genes[kept], values[kept]
    return genes[np.argsort(values, kind="stable")[:PER_TERM]]


def _as_table(pieces: list[list[np.ndarray]]) -> pd.DataFrame:
    columns = map(np.concatenate, zip(*pieces, strict=True)) if pieces else [[]] * len(COLUMNS)
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))).astype(COLUMNS)


class _BestTerms:
    """Keeps each gene's highest gains while the terms go by."""

    def __init__(self, n_genes: int) -> None:
        self.terms = np.zeros((n_genes, PER_GENE), np.int32)
        self.gains = np.zeros((n_genes, PER_GENE), np.float32)
        self.least = np.zeros(n_genes, np.float32)

    def offer(self, term: int, genes: np.ndarray, gains: np.ndarray) -> None:
        better = gains > self.least[genes]
        genes = genes[better]
        slots = self.gains[genes].argmin(axis=1)
        self.terms[genes, slots], self.gains[genes, slots] = term, gains[better]
        self.least[genes] = self.gains[genes].min(axis=1)

    def as_matrix(self, n_terms: int) -> sparse.csr_array:
        """Terms by genes, without what says little beside the gene's best."""
        kept = self.gains > MIN_SHARE_OF_BEST * self.gains.max(axis=1, keepdims=True)
        places = self.terms[kept], kept.nonzero()[0]
        return sparse.csr_array((self.gains[kept], places), shape=(n_terms, len(self.gains)))
