"""The default method's predictions with their evidence, as the tables that are stored."""

import numpy as np
import pandas as pd

from genefunc.report import models
from genefunc.report.assignments import listed_pairs
from genefunc.report.candidates import TOPS, Candidates
from genefunc.report.dataset_evidence import dataset_tables, pair_tables
from genefunc.report.negations import resting_on_negations, ruled_out
from genefunc.report.pairs import among, without
from genefunc.report.probabilities import (
    by_term,
    confidence_of,
    default_thresholds,
    is_offered,
    sparse_probabilities,
)
from genefunc.results import Results


def prediction_tables(results: Results) -> dict[str, pd.DataFrame]:
    """`listed` has the pairs, and the `pair` of each table of evidence is a row of it."""
    resting = resting_on_negations(results, results.default_method)
    listed = _listed(results, resting)
    new = listed[~listed["known"]]
    evidence = dataset_tables(results, new)
    return {
        "listed": _completed(results, listed, evidence["drivers"]),
        "resting": resting,
        **evidence,
        "expected": _expected_precision(results, new),
        "nets": models.chosen_nets(results),
    }


def explain_pair(
    results: Results, gene: int, term: str, resting: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """What `listed` and the tables of evidence would hold for a pair that is not listed."""
    pair = _candidates(results, resting).pair(gene, term)
    evidence = pair_tables(results, pair)
    return _completed(results, pair, evidence["drivers"]), evidence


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


def _listed(results: Results, resting: pd.DataFrame) -> pd.DataFrame:
    method, candidates = results.default_method, _candidates(results, resting)
    pieces = [candidates.listed()]
    if len(results.table().sparse_terms):
        chances = without(sparse_probabilities(results, method), candidates.ruled_out)
        thresholds = by_term(results, default_thresholds(results, method))
        priors = term_frequencies(results)
        pieces.append(listed_pairs(chances, results.annotations, priors, thresholds))
    return pd.concat(pieces).sort_values("term", kind="stable", ignore_index=True)


def _candidates(results: Results, resting: pd.DataFrame) -> Candidates:
    method, labels, table = results.default_method, results.annotations, results.table()
    priors = pd.Series(term_frequencies(results), labels.ontology.ids)
    priors = priors[is_offered(results, method) & priors.index.isin(table.dense_terms)]
    confidence = confidence_of(results, method)
    return Candidates(table, labels, confidence, priors, ruled_out(labels, resting))


def _completed(results: Results, listed: pd.DataFrame, drivers: pd.DataFrame) -> pd.DataFrame:
    """With the `lead` dataset, or -1, and whether a new pair is among the `later` annotations."""
    lead = drivers.drop_duplicates("pair").set_index("pair")["dataset"]
    later = np.zeros(len(listed), bool)
    if results.later_annotations is not None:
        held = results.later_annotations.columns(results.annotations.ontology.ids)
        later = among(held, listed) & ~listed["known"]
    return listed.assign(lead=lead.reindex(listed.index, fill_value=-1), later=later)


def _expected_precision(results: Results, new: pd.DataFrame) -> pd.DataFrame:
    """The mean probability of each term's first new genes. One with no sparse score counts as 0."""
    ids, place = results.annotations.ontology.ids, new.groupby("term").cumcount()
    is_sparse, table = ids.isin(results.table().sparse_terms), pd.DataFrame()
    for n in TOPS:
        top = new[place < n].groupby("term")["probability"]
        means, sizes = top.mean(), top.size()
        table[f"top_{n}"] = means.mask(is_sparse[means.index], means * sizes / n)
    table.index = ids.take(table.index)
    return table.reindex(results.terms.index).reset_index(names="term")
