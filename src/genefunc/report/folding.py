"""A gene's claims: its specific terms, each with the ancestors that add little to it."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.ontology import Ontology
from genefunc.report.candidates import TOPS
from genefunc.results import Results

MIN_SHARE = 1 / 2
"""A claim takes in an ancestor if it has this share of the ancestor's probability."""


def in_gene_lists(rows: pd.DataFrame, results: Results) -> np.ndarray:
    """Marks a gene's own best terms, and its leads among those that the study's genes teach."""
    is_learned = results.annotations.ontology.ids.isin(results.listed_table().dense_terms)
    return (~rows["known"] & (is_learned[rows["term"]] | (rows["informativeness"] > 0))).to_numpy()


def with_folding(listed: pd.DataFrame, results: Results) -> pd.DataFrame:
    """The listed pairs with the column `folded_into`."""
    into, marked = np.full(len(listed), -1, np.int32), in_gene_lists(listed, results)
    into[marked] = folded_into(listed[marked], results.annotations.ontology)
    return listed.assign(folded_into=into)


def folded_into(pairs: pd.DataFrame, ontology: Ontology) -> np.ndarray:
    """For new rows of `listed`, the term of the likeliest claim that takes each in, or -1.

    Only a claim takes in others, so that a chain of small steps hides no likely term behind a
    guess. It must be in every list that the ancestor is in, or the ancestor would vanish there.
    """
    if pairs.empty:
        return np.zeros(0, np.int32)
    genes, terms = pairs["gene"].to_numpy(), pairs["term"].to_numpy()
    chances = pairs["probability"].fillna(1).to_numpy()
    tiers = np.where(pairs["informativeness"] > 0, 2, pairs["rank"] <= max(TOPS))
    shape = genes.max() + 1, len(ontology.ids)
    numbers = sparse.csr_array((np.arange(1, len(pairs) + 1, dtype="i4"), (genes, terms)), shape)
    above = ontology.above

    into, best = np.full(len(pairs), -1, np.int32), np.full(len(pairs), -1, chances.dtype)
    # A term has more ancestors than any of its ancestors, so it comes before them.
    levels = pairs.groupby(np.diff(above.indptr)[terms]).indices
    for depth in sorted(levels.keys() - {0}, reverse=True):
        claims = levels[depth][into[levels[depth]] < 0]
        if not len(claims):
            continue
        claims = claims[np.argsort(chances[claims], kind="stable")]
        found = numbers[genes[claims].repeat(depth), above[terms[claims]].indices] - 1
        claims, found = claims.repeat(depth)[found >= 0], found[found >= 0]
        takes = (chances[claims] >= MIN_SHARE * chances[found]) & (tiers[claims] >= tiers[found])
        takes &= chances[claims] > best[found]
        # Where several take in one ancestor, the likeliest is written last.
        into[found[takes]], best[found[takes]] = terms[claims[takes]], chances[claims[takes]]
    return into
