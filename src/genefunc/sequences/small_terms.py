"""Probabilities for the terms that too few of a curated study's genes have to be learned from.

The references propose the pairs, but their probabilities suit a genome of which nothing is known.
That thousands of annotated genes lack a term is strong evidence against it, and the study's own
data speaks for or against the broader terms. A logistic regression weighs these, on the study's
genes. Each gene is counted as if it had no annotation, and is scored by a fit to other folds.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.learners.folds import gene_folds
from genefunc.learners.logistic import fit_logistic
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.sequences.model import LEAST_PROBABILITY
from genefunc.sequences.pairs import at_least, consistent, rows_of, valued

FOLDS = 4
MOST_EXAMPLES = 400_000
PULL = 10.0
"""How firmly the fit holds to the references' probabilities where the study has few examples."""

Reader = Callable[[str], np.ndarray]
"""Gives a modelled term's log-odds for all genes."""


def small_term_scores(
    carried: sparse.csr_array,
    ontology: Ontology,
    labels: Labels,
    modelled: pd.Index,
    fewest: int,
    as_new: Reader,
    seed: int = 0,
) -> sparse.csr_array:
    """Genes by the terms of `ontology`, as `carried` is, for the terms with under `fewest` genes.

    No score exceeds that of a broader term that is small.
    """
    sizes = labels.sizes.reindex(ontology.ids, fill_value=0).to_numpy()
    is_modelled = ontology.ids.isin(modelled)
    is_small = (sizes < fewest) & ~is_modelled
    # A term with just enough genes would be small, were one of these unannotated.
    pairs = carried.multiply(sizes <= fewest).tocsr()
    pairs.eliminate_zeros()
    if not pairs.nnz:
        return pairs
    genes, terms = rows_of(pairs), pairs.indices
    held = labels.columns(ontology.ids).tocsr()[genes, terms]
    others = sizes[terms] - held
    broader = _lowest_above(pairs, ontology, is_modelled & (sizes > fewest), as_new)
    is_bounded = np.isfinite(broader)
    expected = (labels.annotated @ carried)[terms]
    design = np.array(
        [
            np.ones(len(terms)),
            logit(pairs.data.clip(max=0.999)),
            np.log1p(others),
            np.log1p(expected),
            is_bounded,
            np.where(is_bounded, broader, 0).clip(max=2),
        ],
        np.float32,
    )
    unchanged = np.arange(len(design)) == 1
    is_example = labels.annotated[genes] & (others < fewest)
    folds, scores = gene_folds(labels.genes, FOLDS, seed)[genes], np.zeros(len(terms), np.float32)
    for fold in range(FOLDS):
        rows = np.flatnonzero(is_example & (folds != fold))
        rows = rows[:: 1 + len(rows) // MOST_EXAMPLES]
        weights = fit_logistic(design[:, rows], held[rows], prior=1.0 * unchanged, precision=PULL)
        scores[folds == fold] = expit(weights @ design[:, folds == fold])

    pairs = at_least(valued(pairs, scores * is_small[terms]), 1e-30)
    return at_least(valued(pairs, consistent(pairs, ontology)), LEAST_PROBABILITY)


def capped_by(
    pairs: sparse.csr_array, ontology: Ontology, modelled: pd.Index, read: Reader
) -> sparse.csr_array:
    """No score exceeds that of a broader term that is modelled."""
    ceilings = expit(_lowest_above(pairs, ontology, ontology.ids.isin(modelled), read))
    return at_least(valued(pairs, np.minimum(pairs.data, ceilings)), LEAST_PROBABILITY)


def _lowest_above(
    pairs: sparse.csr_array, ontology: Ontology, marked: np.ndarray, read: Reader
) -> np.ndarray:
    """For each pair, the gene's lowest score for the marked terms above the term, or infinity."""
    places = valued(pairs, np.arange(pairs.nnz)).tocsc()
    lowest = np.full(pairs.nnz, np.inf, np.float32)
    below = ontology.ancestors.tocsc()
    has_pairs = np.diff(places.indptr) > 0
    for term in np.flatnonzero(marked & (has_pairs @ below)):
        own = places[:, below.indices[below.indptr[term] : below.indptr[term + 1]]]
        lowest[own.data] = np.minimum(lowest[own.data], read(ontology.ids[term])[own.indices])
    return lowest
