"""The gene-term pairs worth showing: each term's best genes, and each gene's best terms."""

import numpy as np
import pandas as pd

from genefunc.evaluation.precision import Confidence
from genefunc.model.labels import Labels
from genefunc.store.scores import ScoreTable

PER_TERM = 100
PER_GENE = 20
MIN_CONFIDENCE = 0.01
MIN_SHARE_OF_BEST = 0.1


def list_candidates(
    table: ScoreTable, terms: pd.DataFrame, labels: Labels, confidence: Confidence, annotated: int
) -> pd.DataFrame:
    """A row for each listed pair, by term and then by falling score.

    `term` and `gene` are positions in `terms` and among the genes. `rank` is among the genes that
    are not `known` to have the term, and tied genes share it. `gain`, in bits, is how much a new
    prediction says beyond the term's frequency among the `annotated` training genes; it is zero
    for a pair that is not among the gene's best.
    """
    priors = terms["size"].to_numpy() / annotated
    # GO forbids annotating to some terms, since they say too little.
    priors = np.where(terms["do_not_annotate"], 1, priors)
    known = labels.columns(terms.index)
    best = _BestTerms(len(labels.genes))
    for block in table.blocks():
        rows = zip(block, terms.index.get_indexer(block), table.ranking(block), strict=True)
        for term, position, ranking in rows:
            likely = ranking >= confidence.threshold(term, MIN_CONFIDENCE)
            likely[known.indices[known.indptr[position] : known.indptr[position + 1]]] = False
            genes = np.flatnonzero(likely)
            best.offer(position, genes, _gain(confidence(term, ranking[genes]), priors[position]))

    gains, pieces = best.by_term(), []
    for block in table.blocks():
        rows = zip(block, terms.index.get_indexer(block), table.ranking(block), strict=True)
        for term, position, ranking in rows:
            is_known = np.zeros(len(ranking), bool)
            is_known[known.indices[known.indptr[position] : known.indptr[position + 1]]] = True
            first, last = np.searchsorted(gains["term"].to_numpy(), [position, position + 1])
            genes, ranks = _listed(ranking, is_known, gains["gene"].to_numpy()[first:last])
            chances = confidence(term, ranking[genes])
            pieces.append((np.full(len(genes), position), genes, ranks, is_known[genes], chances))
    kinds = {"term": "int32", "gene": "int32", "rank": "int32", "known": bool, "confidence": "f4"}
    columns = map(np.concatenate, zip(*pieces, strict=True))
    listed = pd.DataFrame(dict(zip(kinds, columns, strict=True))).astype(kinds)
    return listed.merge(gains, "left", on=["term", "gene"]).fillna({"gain": 0})


def _gain(chances: np.ndarray, prior: float) -> np.ndarray:
    gain = chances * np.log2(chances.clip(1e-9) / prior)
    return np.where(chances >= MIN_CONFIDENCE, gain, 0)


def _listed(
    ranking: np.ndarray, is_known: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The best new genes, the best known ones and the `wanted` ones, in order, with their ranks."""
    scored = ~np.isnan(ranking)
    new, known = np.flatnonzero(scored & ~is_known), np.flatnonzero(scored & is_known)
    falling = np.sort(-ranking[new])
    if len(new) > PER_TERM:
        new = new[-ranking[new] <= falling[PER_TERM - 1]]
    best = [genes[np.argsort(-ranking[genes], kind="stable")[:PER_TERM]] for genes in (new, known)]
    genes = np.unique(np.concatenate([*best, wanted]))
    genes = genes[np.argsort(-ranking[genes], kind="stable")]
    return genes, 1 + np.searchsorted(falling, -ranking[genes])


class _BestTerms:
    """Keeps each gene's highest gains while the terms go by."""

    def __init__(self, n_genes: int) -> None:
        self.terms = np.zeros((n_genes, PER_GENE), np.int32)
        self.gains = np.zeros((n_genes, PER_GENE), np.float32)
        self.least = np.full(n_genes, 1e-6, np.float32)

    def offer(self, term: int, genes: np.ndarray, gains: np.ndarray) -> None:
        better = gains > self.least[genes]
        genes = genes[better]
        slots = self.gains[genes].argmin(axis=1)
        self.terms[genes, slots], self.gains[genes, slots] = term, gains[better]
        self.least[genes] = self.gains[genes].min(axis=1).clip(1e-6)

    def by_term(self) -> pd.DataFrame:
        kept = self.gains > MIN_SHARE_OF_BEST * self.gains.max(axis=1, keepdims=True)
        genes = kept.nonzero()[0].astype(np.int32)
        pairs = pd.DataFrame({"term": self.terms[kept], "gene": genes, "gain": self.gains[kept]})
        return pairs.sort_values(["term", "gene"], ignore_index=True)
