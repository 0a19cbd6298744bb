"""Score all pairs of genes, and keep each gene's best."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
from numba import njit

from genefunc.network.features import BLOCK, Feature, blocks


def best_partners(
    features: Sequence[Feature],
    score: Callable[[np.ndarray], np.ndarray],
    count: int,
    part: int = 0,
    parts: int = 1,
) -> pd.DataFrame:
    """Each `gene`'s best `partner`s and their `score`s, within one part of all pairs.

    A pair is scored only if some source covers both genes.
    """
    genes = len(features[0].covered)
    scores = np.full((genes, count), -np.inf, np.float32)
    partners = np.full((genes, count), -1)
    coverage = np.array([feature.covered for feature in features], np.float32)
    for start, block in blocks(features, range(part * BLOCK, genes, parts * BLOCK)):
        _, rows, stop = block.shape
        found = score(block.reshape(len(block), -1).T).astype(np.float32).reshape(rows, stop)
        found[coverage[:, start:stop].T @ coverage[:, :stop] == 0] = -np.inf
        _offer(found, start, scores, partners)
    kept = partners >= 0
    return pd.DataFrame(
        {"gene": kept.nonzero()[0], "partner": partners[kept], "score": scores[kept]}
    )


def merge_partners(parts: Iterable[pd.DataFrame], count: int) -> pd.DataFrame:
    """The edges that are among the best of either gene, best first: `first`, `second`, `score`."""
    best = None
    for part in parts:
        both = pd.concat([best, part], ignore_index=True)
        both = both.sort_values(["score", "partner"], ascending=[False, True])
        best = both.groupby("gene", sort=False).head(count)
    assert best is not None
    first, second = np.sort(best[["gene", "partner"]].to_numpy()).T
    edges = pd.DataFrame({"first": first, "second": second, "score": best["score"].to_numpy()})
    return edges.drop_duplicates().sort_values(
        ["score", "first", "second"], ascending=[False, True, True], ignore_index=True
    )


@njit(cache=True, nogil=True)
def _offer(found: np.ndarray, start: int, scores: np.ndarray, partners: np.ndarray) -> None:
    """Offer each pair to both genes' lists, which are sorted.

    Partners come to a gene in rising order, so that among equal scores the first stays.
    """
    least = scores[:, -1].copy()
    for row in range(len(found)):
        for column in range(start + row):
            score = found[row, column]
            for gene, partner in ((start + row, column), (column, start + row)):
                if score > least[gene]:
                    place = scores.shape[1] - 1
                    while place and score > scores[gene, place - 1]:
                        scores[gene, place] = scores[gene, place - 1]
                        partners[gene, place] = partners[gene, place - 1]
                        place -= 1
                    scores[gene, place], partners[gene, place] = score, partner
                    least[gene] = scores[gene, -1]
