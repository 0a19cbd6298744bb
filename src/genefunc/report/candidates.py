"""The gene-term pairs worth showing: each term's best genes, and each gene's best terms.

Every limit here is a ratio, so the same pairs are chosen however high the probabilities run.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.evaluation.precision import Confidence
from genefunc.model.labels import Labels
from genefunc.report.pairs import row_of
from genefunc.store.scores import ScoreTable

PER_TERM = 100
PER_GENE = 20
TOPS = [10, 50]
MIN_LIFT = 1.2
MIN_SHARE_OF_BEST = 0.1

COLUMNS = {
    "term": "int32",
    "gene": "int32",
    "rank": "int32",
    "known": "bool",
    "score": "float32",
    "probability": "float32",
    "informativeness": "float32",
}
"""`term` and `gene` are positions in the labels. `rank` is among the genes that are not `known` to
have the term, and tied genes share it; it is 0 with no score. `informativeness`, in bits, is how
much a new prediction says beyond the term's mean probability; it is zero for a pair that is not
among the gene's best."""

_ROW = np.dtype(list(COLUMNS.items()))


class Candidates:
    """Collects the pairs while the terms' scores go by. A gene with the score NaN takes no rank."""

    def __init__(self, table: ScoreTable, labels: Labels, confidence: Confidence) -> None:
        self.labels, self.confidence = labels, confidence
        self.ids, self.sparse_terms = labels.ontology.ids.tolist(), set(table.sparse_terms)
        self.is_log_odds = np.array(
            [term in table.columns and table.columns[term].log_odds for term in self.ids], bool
        )
        # GO forbids annotating to some terms, since they say too little.
        self.is_telling = ~labels.ontology.terms["do_not_annotate"].to_numpy(bool)
        self.of_terms: list[np.ndarray] = []
        self.of_genes = _BestTerms(len(labels.genes))

    def add(self, term: int, ranking: np.ndarray) -> None:
        """Take the stored values of the term at that position."""
        known = row_of(self.labels.matrix, term)
        new = _without(ranking, known)
        ascending = _ascending(new)
        best = _best(new, ascending)
        known = known[_best(ranking[known], _ascending(ranking[known]))]
        self.of_terms.append(self._rows(term, np.r_[best, known], ranking, ascending))
        self.of_terms[-1]["known"][len(best) :] = True
        if self.is_telling[term] and len(best):
            genes, bits = self._informativeness(term, new, ascending, best)
            is_better = bits > self.of_genes.least[genes]
            rows = self._rows(term, genes[is_better], ranking, ascending)
            rows["informativeness"] = bits[is_better]
            self.of_genes.offer(rows)

    def listed(self) -> pd.DataFrame:
        """A row for each pair worth showing: by term, the new genes first, by falling score."""
        rows = np.concatenate([self.of_genes.kept(), *self.of_terms])
        keys = rows["term"].astype(np.int64) * len(self.labels.genes) + rows["gene"]
        rows = rows.take(np.unique(keys, return_index=True)[1])
        return self._table(
            rows.take(np.lexsort((-rows["score"], 2 * rows["term"] + rows["known"])))
        )

    def pair(self, gene: int, term: int, ranking: np.ndarray) -> pd.DataFrame:
        """The row of any one pair."""
        known = row_of(self.labels.matrix, term)
        row = self._rows(term, np.array([gene]), ranking, _ascending(_without(ranking, known)))
        row["known"] = gene in known
        # A sparse table does not tell apart the genes that it has no score for.
        if np.isnan(ranking[gene]) or (ranking[gene] == 0 and self.ids[term] in self.sparse_terms):
            row["rank"] = 0
        return self._table(row)

    def _informativeness(
        self, term: int, new: np.ndarray, ascending: np.ndarray, best: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        if not self.confidence.is_known:
            return best, 1 / np.arange(1, len(best) + 1)
        # A curve is several times quicker to apply to values that are in order.
        rising = self.confidence(self.ids[term], ascending)
        mean = rising.mean()
        lifted = ascending[rising > MIN_LIFT * mean]
        genes = np.flatnonzero(new >= (lifted[0] if len(lifted) else np.nan))
        chances = self.confidence(self.ids[term], new[genes])
        return genes, chances * np.log2(chances / mean)

    def _rows(
        self, term: int, genes: np.ndarray, ranking: np.ndarray, ascending: np.ndarray
    ) -> np.ndarray:
        """With the stored value as the score, since a probability near 1 loses the order."""
        rows, values = np.zeros(len(genes), _ROW), ranking[genes]
        rows["term"], rows["gene"], rows["score"] = term, genes, values
        rows["rank"] = 1 + len(ascending) - np.searchsorted(ascending, values, "right")
        rows["probability"] = self.confidence(self.ids[term], values)
        return rows

    def _table(self, rows: np.ndarray) -> pd.DataFrame:
        values = rows["score"]
        scores = np.where(self.is_log_odds[rows["term"]], expit(values), values)
        return pd.DataFrame(rows).assign(score=scores)


def _without(ranking: np.ndarray, genes: np.ndarray) -> np.ndarray:
    rest = ranking.copy()
    rest[genes] = np.nan
    return rest


def _ascending(values: np.ndarray) -> np.ndarray:
    return np.sort(values[~np.isnan(values)])


def _best(values: np.ndarray, ascending: np.ndarray) -> np.ndarray:
    """The places of the highest values, in order."""
    places = np.flatnonzero(values >= ascending[-PER_TERM:].min(initial=np.inf))
    return places[np.argsort(-values[places], kind="stable")[:PER_TERM]]


class _BestTerms:
    """Keeps each gene's most informative rows. A row must exceed its gene's `least`."""

    def __init__(self, n_genes: int) -> None:
        self.rows = np.zeros(n_genes * PER_GENE, _ROW)
        self.bits = np.zeros((n_genes, PER_GENE), np.float32)
        self.weakest = np.arange(n_genes) * PER_GENE
        self.least = np.zeros(n_genes, np.float32)

    def offer(self, rows: np.ndarray) -> None:
        genes, bits = rows["gene"].astype(np.intp), rows["informativeness"]
        self.rows.put(self.weakest[genes], rows)
        self.bits.put(self.weakest[genes], bits)
        self.weakest[genes] = genes * PER_GENE + self.bits.take(genes, axis=0).argmin(axis=1)
        floors = np.maximum(self.least[genes], MIN_SHARE_OF_BEST * bits)
        self.least[genes] = np.maximum(floors, self.bits.take(self.weakest[genes]))

    def kept(self) -> np.ndarray:
        """A gene's best, and those that say enough beside it and beside a typical gene's best."""
        best = self.bits.max(axis=1)
        least = MIN_SHARE_OF_BEST * np.maximum(best, np.median(best))
        is_best = (self.bits == best[:, None]) & (self.bits > 0)
        return self.rows.compress((is_best | (self.bits > least[:, None])).ravel())
