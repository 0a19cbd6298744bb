"""A method's scores as the probabilities that lists and exports state."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evaluation.precision import Confidence
from genefunc.progress import track
from genefunc.results import Results

LIKELY = 0.5
"""The threshold for assigning a term to a gene, where no validation has chosen a better one."""


def confidence_of(results: Results, method: str) -> Confidence:
    table, curves = results.listed_table(method), results.read("evaluation", "precision")
    own = curves[curves["method"] == method]
    return Confidence(results.traits[method], own, table, results.terms["size"])


def has_gains(results: Results, method: str | None = None) -> bool:
    """Whether a method's probabilities are of future gains. Formats 1 and 2 have none."""
    return (method or results.default_method) == "stacked" and "gains" in results.parts


def event_in_words(results: Results, method: str | None = None, short: bool = False) -> str:
    """What a listed probability is the probability of: in sentences, or as a column's heading."""
    method = method or results.default_method
    if results.is_new_genome or results.table(method).is_sparse:
        heading = "chance of having the term, once annotated in its aspect"
        text = (
            "The probability is that the gene has the term, once it is annotated in the term's "
            "aspect. That was checked on reference species that were hidden from the model."
        )
    elif has_gains(results, method):
        time = years_in_words(results.read("gains", "back_test")["horizon_years"].item())
        heading = f"chance of being among the gene's next annotations, within {time}"
        text = (
            f"The probability is that, if the gene gains any annotation within {time}, this term "
            "is among its gains."
        )
    elif confidence_of(results, method).knots or results.traits[method].scale == "calibrated":
        heading = "share of annotated genes with such a score that have the term"
        text = (
            "The probability is the share of annotated genes with such a score that have the term "
            "today. It was not checked against time: far fewer of the new pairs will be annotated."
        )
    else:
        heading = f"uncalibrated probability of {method}"
        text = f"The probability is that which {method} gives. It is not calibrated."
    return heading if short else text


def years_in_words(years: float) -> str:
    if years < 2:
        months = max(round(12 * years), 1)
        return {1: "a month", 12: "a year"}.get(months, f"{months} months")
    return f"{round(years, 1):g} years"


def is_offered(results: Results, method: str) -> np.ndarray:
    """Marks the annotations' terms that a method scores for the lists, and the taxon can have."""
    ontology = results.annotations.ontology
    never = ontology.roots.union(results.ruled_out_terms)
    return ontology.ids.isin(results.listed_table(method).terms) & ~ontology.ids.isin(never)


def default_thresholds(results: Results, method: str) -> pd.Series:
    """By aspect, the probability from which a term is assigned to a gene."""
    aspects = sorted(set(results.annotations.ontology.terms["aspect"]))
    # As a user would type them.
    return expected_quality(results, method)["threshold"].round(2).reindex(aspects).fillna(LIKELY)


def expected_quality(results: Results, method: str | None = None) -> pd.DataFrame:
    """By aspect, the `threshold` that validation chose, with the `precision` and `recall` there."""
    columns = ["threshold", "precision", "recall"]
    if has_gains(results, method):
        rows = results.read("gains", "thresholds")
    elif "forecast" in results.parts and method in (None, results.default_method):
        rows = results.read("forecast", "forecast")
    else:
        rows = pd.DataFrame(columns=["aspect", *columns])
    return rows.set_index("aspect")[columns].astype(float)


def by_term(results: Results, by_aspect: pd.Series) -> np.ndarray:
    """Each of the annotations' terms takes its aspect's value, in the precision of the scores."""
    return by_aspect.loc[results.annotations.ontology.terms["aspect"]].to_numpy(np.float32)


def sparse_probabilities(results: Results, method: str) -> sparse.csr_array:
    """Genes by the annotations' terms: what a method's sparse shard holds of those offered."""
    scores = results.listed_table(method).sparse_scores(results.annotations.ontology.ids)
    return scores @ sparse.diags_array(is_offered(results, method), dtype="f4")


def reaching(chances: sparse.csr_array, least: float | np.ndarray) -> sparse.csr_array:
    """The entries that reach a probability, which may be given for each term."""
    kept = chances.copy()
    kept.data[kept.data < np.broadcast_to(np.float32(least), kept.shape[1])[kept.indices]] = 0
    kept.eliminate_zeros()
    return kept


def probable_pairs(
    results: Results, method: str, least: float | np.ndarray, among: np.ndarray | None = None
) -> sparse.csr_array:
    """Genes by the annotations' terms: each probability that reaches `least`, known or not.

    `least` may be given for each term. With `among`, only the genes at those positions are sure
    to be there.
    """
    table, confidence = results.listed_table(method), confidence_of(results, method)
    labels, ids = results.annotations, results.annotations.ontology.ids
    among = np.arange(len(labels.genes)) if among is None else among
    floors = np.broadcast_to(least, len(ids))
    genes, terms, chances = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)], [np.zeros(0, "f4")]
    columns = np.flatnonzero(is_offered(results, method) & ids.isin(table.dense_terms))
    for column in track(columns.tolist(), "Choosing the predictions", "terms"):
        term, floor = ids[column], float(floors[column])
        ranking = table.columns[term].read()[among]
        near = np.flatnonzero(ranking >= confidence.threshold(term, floor))
        chance = confidence(term, ranking[near])
        reached = chance >= floor
        genes.append(among[near[reached]].astype(np.int32))
        terms.append(np.full(reached.sum(), column, np.int32))
        chances.append(chance[reached].astype(np.float32))
    places = np.concatenate(genes), np.concatenate(terms)
    dense = sparse.csr_array((np.concatenate(chances), places), labels.direct.shape)
    return dense + reaching(sparse_probabilities(results, method), least)
