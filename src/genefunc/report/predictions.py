"""The default method's predictions, as the tables that are stored."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.report import models
from genefunc.report.assignments import listed_pairs
from genefunc.report.candidates import TOPS, Candidates
from genefunc.report.folding import with_folding
from genefunc.report.negations import (
    LEAST_PROBABILITY,
    resting_on_negations,
    ruled_out,
    stated_negations,
)
from genefunc.report.pairs import row_of, without
from genefunc.report.probabilities import (
    by_term,
    confidence_of,
    default_thresholds,
    is_offered,
    reaching,
    sparse_probabilities,
)
from genefunc.results import Results


def prediction_tables(results: Results) -> dict[str, pd.DataFrame]:
    """`listed` has the pairs, and the `pair` of each table of evidence is a row of it."""
    listed, resting = _listed(results)
    new = listed[~listed["known"]]
    return {
        "listed": listed,
        "resting": resting,
        "expected": _expected_precision(results, new),
        "nets": models.chosen_nets(results),
    }


def any_pair(results: Results, gene: int, term: str, resting: pd.DataFrame) -> pd.DataFrame:
    """The row that `listed` would hold for a pair."""
    labels, confidence = results.annotations, confidence_of(results, results.default_method)
    position = labels.ontology.ids.get_loc(term)
    ranking = _offered(results, position, ruled_out(labels, resting).tocsc())
    return Candidates(results.listed_table(), labels, confidence).pair(gene, position, ranking)


def term_frequencies(results: Results) -> np.ndarray:
    """For each of the annotations' terms, the share of annotated genes that have it.

    For a term that only the references teach, the share of their proteins, among those that are
    annotated in its aspect.
    """
    ontology, training = results.annotations.ontology, results.training
    shares = training.labels.sizes[training.labels.ontology.ids.isin(training.terms)]
    shares = (shares / max(training.labels.annotated.sum(), 1)).reindex(ontology.ids)
    if "reference" in results.parts:
        sizes, aspects = results.reference.sizes, results.reference.ontology.terms["aspect"]
        carried = sizes / sizes.groupby(aspects).transform("max")
        shares = carried.reindex(ontology.ids) if results.is_new_genome else shares.fillna(carried)
    return shares.fillna(1).to_numpy()


def _listed(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The listed pairs, and those that are left out because they rest on a NOT."""
    method, labels, table = results.default_method, results.annotations, results.listed_table()
    confidence, ids = confidence_of(results, method), labels.ontology.ids.tolist()
    candidates = Candidates(table, labels, confidence)
    carried = sparse_probabilities(results, method)
    is_dense = labels.ontology.ids.isin(table.dense_terms)
    terms = np.flatnonzero(is_offered(results, method) & is_dense)

    # What rests on a NOT is known only once every term is read, so the terms above a NOT wait.
    stated, negated = stated_negations(labels), (labels.negated > labels.matrix).tocsc()
    waiting = {*labels.ontology.ancestors[stated["negated"].to_numpy()].indices.tolist()}
    doubted = np.unique(stated["gene"])
    chances = np.zeros((len(ids), len(doubted)), np.float32)
    for term in terms.tolist():
        ranking = table.columns[ids[term]].read()
        chances[term] = confidence(ids[term], ranking[doubted])
        if term not in waiting:
            ranking[row_of(negated, term)] = np.nan
            candidates.add(term, ranking)
    spread = sparse.eye_array(len(labels.genes), dtype="f4", format="csc")[:, doubted]
    known = reaching((spread @ sparse.csr_array(chances.T)).tocsr() + carried, LEAST_PROBABILITY)
    resting = resting_on_negations(results, method, known if confidence.is_known else None)
    never = ruled_out(labels, resting).tocsc()
    for term in sorted(waiting.intersection(terms.tolist())):
        candidates.add(term, _offered(results, term, never))

    listed = candidates.listed()
    if len(table.sparse_terms):
        thresholds = by_term(results, default_thresholds(results, method))
        more = listed_pairs(without(carried, never), labels, term_frequencies(results), thresholds)
        listed = pd.concat([listed, more]).sort_values(["term", "known"], ignore_index=True)
    return with_folding(listed, results), resting


def _offered(results: Results, term: int, never: sparse.csc_array) -> np.ndarray:
    """The stored values of the term at that position, with NaN for the genes that are ruled out."""
    ranking = results.listed_table().columns[results.annotations.ontology.ids[term]].read()
    ranking[row_of(never, term)] = np.nan
    return ranking


def _expected_precision(results: Results, new: pd.DataFrame) -> pd.DataFrame:
    """The mean probability of each term's first new genes. One with no sparse score counts as 0."""
    ids, place = results.annotations.ontology.ids, new.groupby("term").cumcount()
    is_sparse, table = ids.isin(results.listed_table().sparse_terms), pd.DataFrame()
    for n in TOPS:
        top = new[place < n].groupby("term")["probability"]
        means, sizes = top.mean(), top.size()
        table[f"top_{n}"] = means.mask(is_sparse[means.index], means * sizes / n)
    table.index = ids.take(table.index)
    return table.reindex(results.terms.index).reset_index(names="term")
