"""Votes of the reference's proteins that lie nearest in a space of vectors."""

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.sequences.kinship import ReferenceView
from genefunc.sequences.pairs import rows_of, tally
from genefunc.sequences.reference import Aspect

COUNT = 160
KINSHIP = np.array([0, 0.15, 0.2, 0.22, 0.22, 0.22, 0.22, 0.22, 0.22], np.float32)
"""What is taken off the squared distance at each closeness. The vectors' total variance is 1."""
_BLOCK = 64


def nearest(
    view: ReferenceView,
    vectors: np.ndarray,
    reference_vectors: np.ndarray,
    skipped: sparse.csr_array,
) -> sparse.csr_array:
    """Proteins by the reference's: squared distances, nearest first, without `skipped` pairs."""
    taxon_of = view.reference.taxon_of
    offsets = np.square(reference_vectors).sum(axis=1) - KINSHIP[view.closeness][taxon_of]
    offsets[~view.visible_taxa[taxon_of]] = np.inf
    count = min(COUNT, len(offsets))
    found, distances = np.zeros((len(vectors), count), int), np.zeros((len(vectors), count), "f4")
    for start in range(0, len(vectors), _BLOCK):
        block = slice(start, start + _BLOCK)
        products = (-2 * vectors[block]) @ reference_vectors.T
        products[skipped[block].nonzero()] = np.inf
        _smallest(products, offsets, found[block], distances[block])
    distances += np.square(vectors).sum(axis=1, keepdims=True) + KINSHIP.max()
    kept = np.isfinite(distances)
    starts = np.cumsum([0, *kept.sum(axis=1)])
    return sparse.csr_array((distances[kept], found[kept], starts), (len(vectors), len(offsets)))


@njit(cache=True, nogil=True)
def _smallest(
    products: np.ndarray, offsets: np.ndarray, found: np.ndarray, distances: np.ndarray
) -> None:
    distances[:] = np.inf
    last = found.shape[1] - 1
    for row in range(len(products)):
        best, which, limit = distances[row], found[row], np.inf
        for column in range(len(offsets)):
            distance = products[row, column] + offsets[column]
            if distance < limit:
                at = last
                while at > 0 and best[at - 1] > distance:
                    best[at], which[at] = best[at - 1], which[at - 1]
                    at -= 1
                best[at], which[at] = distance, column
                limit = best[last]


def known_in(distances: sparse.csr_array, aspect: Aspect) -> tuple[sparse.csr_array, np.ndarray]:
    """The neighbours that are known in the aspect, and the rank of each among a protein's."""
    kept = aspect.known[distances.indices]
    starts = np.append(0, kept.cumsum())[distances.indptr]
    parts = distances.data[kept], distances.indices[kept], starts
    voters = sparse.csr_array(parts, distances.shape)
    return voters, np.arange(voters.nnz) - starts[rows_of(voters)]


def votes(pairs: sparse.csr_array, distances: sparse.csr_array, aspect: Aspect) -> np.ndarray:
    """A broad vote and a narrow one, by pairs, of the neighbours that are known in the aspect."""
    voters, rank = known_in(distances, aspect)
    rows = rows_of(voters)
    weights = 1 / (rank + 30), 1 / (rank + 3) ** 1.5
    return tally(pairs, voters, aspect.held, [w / np.bincount(rows, w)[rows] for w in weights])[:2]
