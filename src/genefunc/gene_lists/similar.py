"""The GO terms that resemble a list."""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from genefunc.model.labels import Labels

MOST_TERMS = 200


def similar_terms(labels: Labels, on_list: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """Terms that the list is enriched for, and then those whose other genes score best.

    Both are judged among the annotated genes, or every term would seem to suit a well-studied list.
    """
    annotated, sizes = labels.annotated, labels.sizes.to_numpy()
    tested = (sizes > 1) & ~labels.ontology.is_root
    members, sizes = labels.matrix[:, tested].T, sizes[tested]
    shared, listed = members @ on_list.astype(int), int(np.sum(on_list & annotated))
    chances = tail_chances(shared, sizes, listed, int(annotated.sum()))

    places = pd.Series(scores).where(annotated & ~on_list).rank()
    others, rivals = sizes - shared, np.maximum(places.count() - sizes + shared, 1)
    wins = members @ places.fillna(0).to_numpy() - others * (others + 1) / 2
    auc = np.divide(wins, others * rivals, out=np.full(len(wins), np.nan), where=others > 0)
    adjusted = np.minimum(chances * len(sizes), 1)
    terms = labels.ontology.terms.loc[tested, ["name", "aspect"]].assign(
        term_genes=sizes, shared=shared, p_adjusted=adjusted, auc_of_others=auc
    )
    best = np.lexsort((-np.nan_to_num(auc - 0.5) * np.sqrt(others), adjusted))[:MOST_TERMS]
    return terms.iloc[best].rename(columns={"name": "term_name"}).reset_index()


def tail_chances(shared: np.ndarray, sizes: np.ndarray, drawn: int, genes: int) -> np.ndarray:
    """Hypergeometric P(X >= shared). SciPy's takes seconds for all of GO."""
    factorials = gammaln(np.arange(genes + 1) + 1)

    def ways(n: np.ndarray | int, k: np.ndarray | int) -> np.ndarray:
        return factorials[n] - factorials[k] - factorials[n - k]

    chances = np.ones(len(sizes))
    for size in np.unique(sizes[shared > 0]):
        counts = np.arange(max(size + drawn - genes, 0), min(size, drawn) + 1)
        logs = ways(size, counts) + ways(genes - size, drawn - counts) - ways(genes, drawn)
        tails = np.cumsum(np.exp(logs[::-1]))[::-1]
        chances[sizes == size] = tails[shared[sizes == size] - counts[0]]
    return np.minimum(chances, 1)
