"""The homologs behind a prediction."""

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from genefunc.model.go import EXPERIMENTAL
from genefunc.model.labels import Labels
from genefunc.sequences.homologs import Hits


def homologs_of(
    labels: Labels, hits: pd.DataFrame, pairs: sparse.csr_array, most: int = 3
) -> pd.DataFrame:
    """For each pair, the strongest hits that have its term, strongest first.

    `labels` are the reference's, and `pairs` is proteins by the terms of their ontology.

    Returns
    -------
    `query`, `term` and `subject` are positions. `identity` and `coverage`, which is the query's,
    are fractions. `annotated` is the position of the term that the homolog was given, at or below
    the pair's, and `evidence` is that annotation's code; an experimental one is preferred.
    """
    rows, ids = labels.annotations, labels.ontology.ids
    genes, terms = labels.genes.get_indexer(rows["gene"]), ids.get_indexer(rows["term"])
    ancestors = labels.ontology.ancestors
    # Of the annotations that imply a term, the first in this order is cited.
    weak = ~rows["evidence"].isin(EXPERIMENTAL).to_numpy()
    order = np.lexsort((np.diff(ancestors.indptr)[terms], weak, genes))
    starts = np.searchsorted(genes[order], np.arange(len(labels.genes) + 1))

    pairs, ordered = sparse.csr_array(pairs), Hits.of(hits, pairs.shape[0])
    found = np.full((pairs.nnz, most, 2), -1, np.int32)
    given = starts, terms[order], ancestors.indptr, ancestors.indices
    _cite(pairs.indptr, pairs.indices, ordered.starts, ordered.subject, *given, found)
    pair, place = np.nonzero(found[:, :, 0] >= 0)
    hit, row = found[pair, place, 0], order[found[pair, place, 1]]
    codes = pd.Categorical(rows["evidence"])
    return pd.DataFrame(
        {
            "query": ordered.query[hit],
            "term": pairs.indices[pair],
            "subject": ordered.subject[hit],
            "identity": ordered.identity[hit],
            "coverage": ordered.coverages[0][hit],
            "annotated": terms[row],
            "evidence": codes[row],
        }
    )


@njit(cache=True, nogil=True)
def _cite(
    pair_starts: np.ndarray,
    pair_terms: np.ndarray,
    hit_starts: np.ndarray,
    subjects: np.ndarray,
    row_starts: np.ndarray,
    row_terms: np.ndarray,
    ancestor_starts: np.ndarray,
    ancestors: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fills each pair's places with a hit and its annotation."""
    pair_of, filled = np.full(len(ancestor_starts), -1), np.zeros(len(found), np.int32)
    for protein in range(len(pair_starts) - 1):
        first, last = pair_starts[protein], pair_starts[protein + 1]
        for pair in range(first, last):
            pair_of[pair_terms[pair]] = pair
        for hit in range(hit_starts[protein], hit_starts[protein + 1] if last > first else 0):
            for row in range(row_starts[subjects[hit]], row_starts[subjects[hit] + 1]):
                term = row_terms[row]
                for above in range(ancestor_starts[term], ancestor_starts[term + 1]):
                    pair = pair_of[ancestors[above]]
                    if pair < first or filled[pair] == found.shape[1]:
                        continue
                    if filled[pair] == 0 or found[pair, filled[pair] - 1, 0] != hit:
                        found[pair, filled[pair], 0], found[pair, filled[pair], 1] = hit, row
                        filled[pair] += 1
