"""Work on sparse protein-term pairs. A set of pairs is a CSR array of proteins by terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.model.ontology import Ontology
from genefunc.sequences.reference import Aspect


def rows_of(pairs: sparse.csr_array) -> np.ndarray:
    return np.repeat(np.arange(pairs.shape[0]), np.diff(pairs.indptr))


def valued(pairs: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same pairs with other values."""
    return sparse.csr_array((values, pairs.indices.copy(), pairs.indptr.copy()), pairs.shape)


def at_least(pairs: sparse.csr_array, least: float) -> sparse.csr_array:
    kept = valued(pairs, np.where(pairs.data >= least, pairs.data, 0))
    kept.eliminate_zeros()
    return kept


def widened(
    parts: Sequence[sparse.csr_array], aspects: Sequence[Aspect], n_terms: int
) -> sparse.csr_array:
    """Each aspect's pairs side by side, in the columns of the whole ontology."""
    joined = sparse.hstack(parts, format="csr", dtype=np.float32)
    terms = np.concatenate([aspect.terms for aspect in aspects]).astype(np.int32)
    shape = joined.shape[0], n_terms
    return sparse.csr_array((joined.data, terms[joined.indices], joined.indptr), shape)


def tally(
    pairs: sparse.csr_array,
    voters: sparse.csr_array,
    labels: sparse.csr_array,
    weights: Sequence[np.ndarray],
    marks: Sequence[np.ndarray] = (),
) -> np.ndarray:
    """Rows by pairs. Each row is taken over the protein's voters that have the pair's term.

    The rows are the sum of each of `weights`, the largest of each of `marks`, and the first
    weight's sum times the log of the label's value. Weights and marks have a value for each entry
    of `voters`, which is proteins by the rows of `labels`.
    """
    columns = np.column_stack([*weights, *marks]).astype(np.float32, order="C")
    found = np.empty((columns.shape[1] + 1, pairs.nnz), np.float32)
    parts = [a.astype("i4", copy=False) for m in (pairs, voters) for a in (m.indptr, m.indices)]
    held = labels.indptr, labels.indices, labels.data
    arguments: list[Any] = [*parts, *held, columns, len(weights), labels.shape[1], found]
    _tally(*arguments)
    return found


@njit(cache=True, nogil=True, fastmath=True)
def _tally(
    pair_starts: np.ndarray,
    pair_terms: np.ndarray,
    voter_starts: np.ndarray,
    voters: np.ndarray,
    label_starts: np.ndarray,
    label_terms: np.ndarray,
    support: np.ndarray,
    columns: np.ndarray,
    n_summed: int,
    n_terms: int,
    found: np.ndarray,
) -> None:
    pair_of = np.full(n_terms, -1)
    for protein in range(len(pair_starts) - 1):
        first, last = pair_starts[protein], pair_starts[protein + 1]
        for pair in range(first, last):
            pair_of[pair_terms[pair]] = pair
        own = np.zeros((last - first, len(found)), np.float32)
        for vote in range(voter_starts[protein], voter_starts[protein + 1]):
            for label in range(label_starts[voters[vote]], label_starts[voters[vote] + 1]):
                at = pair_of[label_terms[label]] - first
                if at >= 0:
                    for column in range(n_summed):
                        own[at, column] += columns[vote, column]
                    for column in range(n_summed, columns.shape[1]):
                        own[at, column] = max(own[at, column], columns[vote, column])
                    if support[label] > 1:
                        own[at, -1] += columns[vote, 0] * np.log(support[label])
        for row in range(len(found)):
            for at in range(last - first):
                found[row, first + at] = own[at, row]


def consistent(pairs: sparse.csr_array, ontology: Ontology) -> np.ndarray:
    """Values in which no term exceeds a parent: midway between raising and capping.

    It is `bayes.repairs.Repairs.midway` for sparse pairs, which must hold their terms' parents.
    """
    parents, depths = ontology.parents, np.diff(ontology.ancestors.indptr)
    raised, capped = pairs.data.copy(), pairs.data.copy()
    _repair(pairs.indptr, pairs.indices, parents.indptr, parents.indices, depths, raised, capped)
    return (raised + capped) / 2


@njit(cache=True, nogil=True)
def _repair(
    starts: np.ndarray,
    terms: np.ndarray,
    parent_starts: np.ndarray,
    parents: np.ndarray,
    depths: np.ndarray,
    raised: np.ndarray,
    capped: np.ndarray,
) -> None:
    pair_of = np.full(len(depths), -1)
    for protein in range(len(starts) - 1):
        first, last = starts[protein], starts[protein + 1]
        downwards = first + np.argsort(depths[terms[first:last]])
        for pair in downwards:
            pair_of[terms[pair]] = pair
            for parent in parents[parent_starts[terms[pair]] : parent_starts[terms[pair] + 1]]:
                if pair_of[parent] >= first:
                    capped[pair] = min(capped[pair], capped[pair_of[parent]])
        for pair in downwards[::-1]:
            for parent in parents[parent_starts[terms[pair]] : parent_starts[terms[pair] + 1]]:
                if pair_of[parent] >= first:
                    raised[pair_of[parent]] = max(raised[pair_of[parent]], raised[pair])
