"""The pairs worth showing from a sparse table, in which each gene has a few hundred terms."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.labels import Labels
from genefunc.report.candidates import COLUMNS, PER_TERM
from genefunc.report.pairs import among, most_specific, without
from genefunc.report.probabilities import LIKELY, reaching

NEAR_CERTAIN = 0.9
GUESSES_PER_ASPECT = 3
LEAST_GUESS = 1 / 3
"""As a share of the threshold."""
LEAST_BITS = 1e-6


def listed_pairs(
    chances: sparse.csr_array, labels: Labels, priors: np.ndarray, thresholds: np.ndarray
) -> pd.DataFrame:
    """As `Candidates.listed`. `chances` is genes by the labels' terms, and the rest is by term.

    A term lists every gene that reaches its threshold, and at least its best hundred.
    """
    by_term = chances.tocsc()
    terms = np.repeat(np.arange(chances.shape[1], dtype=np.int32), np.diff(by_term.indptr))
    order = np.lexsort((-by_term.data, terms))
    pairs = pd.DataFrame(
        {"term": terms, "gene": by_term.indices[order], "probability": by_term.data[order]}
    )
    pairs["known"] = among(labels.matrix, pairs)
    place = pairs.groupby(["term", "known"]).cumcount()
    bits = _informativeness(pairs, without(chances, labels.matrix), labels, priors, thresholds)
    is_assigned = pairs["probability"] >= thresholds[pairs["term"]]
    pairs = pairs.assign(rank=place + 1, informativeness=bits)
    pairs = pairs[(place < PER_TERM) | is_assigned | (bits > 0)]
    ranks = pairs.groupby(["term", "known", "probability"])["rank"].transform("min")
    return pairs.assign(rank=ranks, score=pairs["probability"])[list(COLUMNS)].astype(COLUMNS)


def _informativeness(
    pairs: pd.DataFrame,
    new: sparse.csr_array,
    labels: Labels,
    priors: np.ndarray,
    thresholds: np.ndarray,
) -> np.ndarray:
    """Above zero for the pairs that their gene lists.

    These are its most specific terms at each of three levels of certainty, so that no chain of
    ancestors fills the list; a few informative guesses below; and failing all, its likeliest term.
    """
    ontology, terms, chance = labels.ontology, pairs["term"], pairs["probability"].to_numpy()
    is_telling = ~ontology.terms["do_not_annotate"].to_numpy(bool)
    telling = new @ sparse.diags_array(is_telling, dtype="f4")
    levels = (np.maximum(thresholds, level) for level in (0, LIKELY, NEAR_CERTAIN))
    leaves = (most_specific(reaching(telling, level), ontology) for level in levels)
    shown = among(sum(leaves, sparse.csr_array(new.shape, dtype="f4")), pairs)

    bits = chance * np.log2(chance / priors[terms])
    is_open = is_telling[terms] & ~pairs["known"].to_numpy()
    share = chance / thresholds[terms]
    is_guess = is_open & (share >= LEAST_GUESS) & (share < 1) & (bits > 0)
    guesses = pairs.assign(bits=bits)[is_guess].sort_values("bits", ascending=False, kind="stable")
    aspects = pd.factorize(ontology.terms["aspect"])[0][guesses["term"]]
    shown[guesses.groupby(["gene", aspects]).head(GUESSES_PER_ASPECT).index] = True

    has_none = np.bincount(pairs["gene"][shown], minlength=new.shape[0]) == 0
    rest = pairs[is_open & has_none[pairs["gene"]]]
    shown[rest.groupby("gene")["probability"].idxmax().to_numpy(int)] = True
    return np.where(shown, bits.clip(LEAST_BITS), 0)
