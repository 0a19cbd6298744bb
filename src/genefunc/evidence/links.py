"""Evidence from the datasets' neighbour graphs and their own SVMs, for methods but `stacked`."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evidence.bases import LINKS, SVMS, Basis
from genefunc.evidence.findings import (
    LEAST_PERCENT,
    VOTERS,
    Findings,
    mostly_beyond_sequence,
    shares_of,
)
from genefunc.evidence.pairs import TermPairs, by_term
from genefunc.evidence.tracing import as_rows, trace_votes
from genefunc.learners.propagation import Propagation
from genefunc.model.coded import Coded
from genefunc.results import Results
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_matrix

TERMS_PER_BLOCK = 64


def from_links(
    results: Results, pairs: pd.DataFrame, sources: pd.DataFrame, basis: Basis
) -> Findings:
    """The datasets are the first `sources`."""
    folders = sorted(results.paths("graphs").items())
    graphs = [read_matrix(path / "graph.parquet") for _, path in folders]
    genes, terms = np.array(pairs["gene"], np.int32), by_term(results, pairs)
    weights = np.ones((len(terms), len(graphs)))
    if basis not in (LINKS, SVMS):
        weights = _propagation_weights(results, graphs, [term.id for term in terms])
    support, voters, via, shares = traced_votes(graphs, genes, terms, weights)
    effects = np.full(support.shape, np.nan, np.float32)
    if basis.title:
        effects = _svm_percentiles(results, genes, terms)
    if basis is SVMS:
        # In bits, how much rarer so high a rank is than one in the upper half.
        has_svms = ~np.isnan(effects).all(axis=1, keepdims=True)
        support = np.where(has_svms, np.nan_to_num(np.log2(50 / (100 - effects))), support)
    rest = [(0, 0), (0, len(sources) - len(graphs))]
    effects, support = np.pad(effects.round(1), rest), np.pad(support, rest)
    beyond = mostly_beyond_sequence(support, sources["is_sequence"].to_numpy())
    return Findings(effects, support, beyond, voters, via, shares, LEAST_PERCENT / 100)


def traced_votes(
    graphs: list[sparse.csr_array], genes: np.ndarray, terms: list[TermPairs], weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Of what reaches each gene from its term's genes in one step: each graph's share, and the
    strongest voters with their graphs and their shares. `weights` is terms by graphs."""
    links = as_rows(sparse.vstack(graphs, format="csr"))
    by_graph = np.zeros((len(genes), len(graphs)), np.float32)
    votes, voters = np.zeros((len(genes), VOTERS), "f4"), np.zeros((len(genes), VOTERS, 2), "i4")
    for (_, at, positives), own in zip(terms, weights.astype(float), strict=True):
        trace_votes(links, genes[at], positives, own, by_graph[at], votes[at], voters[at])
    shares = votes / by_graph.sum(axis=1, keepdims=True).clip(1e-30)
    return shares_of(by_graph), voters[..., 0], voters[..., 1], shares


def percentiles(scores: Coded, rows: np.ndarray) -> np.ndarray:
    """Where the genes at `rows` stand among all the scores; NaN for a row of -1."""
    rising, own = scores.rising(), scores.values[scores.codes[rows]]
    standing = 50 * (rising.searchsorted(own) + rising.searchsorted(own, "right")) / len(rising)
    return np.where(rows >= 0, standing, np.nan)


def _propagation_weights(
    results: Results, graphs: list[sparse.csr_array], terms: list[str]
) -> np.ndarray:
    training = results.training
    learner = Propagation(graphs, ~training.is_test)
    blocks = (terms[at : at + TERMS_PER_BLOCK] for at in range(0, len(terms), TERMS_PER_BLOCK))
    positives = (training.labels.columns(pd.Index(block)).toarray(order="C") for block in blocks)
    return np.vstack([learner.weights(block) for block in positives])


def _svm_percentiles(results: Results, genes: np.ndarray, terms: list[TermPairs]) -> np.ndarray:
    """Pairs by datasets, with NaN where a dataset lacks the gene or has no SVM for the term."""
    by_dataset = sorted(results.paths("dataset_svms").items())
    standing = np.full((len(genes), len(by_dataset)), np.nan, np.float32)
    for dataset, (_, shards) in enumerate(by_dataset):
        if shards:
            svms = ScoreTable(shards)
            rows = svms.genes.get_indexer(results.genes.index)[genes]
            for term, at, _ in terms:
                if term in svms.columns:
                    standing[at, dataset] = percentiles(svms.columns[term].coded(), rows[at])
    return standing
