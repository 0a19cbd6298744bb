"""The loops that find one term's evidence.

Each fills a row of `strengths` for every explained gene with its strongest findings, falling, and
the same row of `findings` with two numbers that say what each one is.
"""

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.learners.compiled.strongest import keep

MIN_ENRICHMENT = 2
MIN_STANDARD_ERRORS = 2

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A CSR matrix's `indptr`, `indices` and `data`."""


def as_rows(matrix: sparse.csr_array) -> Rows:
    """Of one type whatever the size, so that the loops are compiled once."""
    indices = matrix.indices.astype(np.int32, copy=False)
    return matrix.indptr.astype(np.int64), indices, matrix.data.astype(np.float32, copy=False)


@njit(cache=True, nogil=True)
def trace_votes(
    links: Rows,
    genes: np.ndarray,
    positives: np.ndarray,
    weights: np.ndarray,
    by_dataset: np.ndarray,
    strengths: np.ndarray,
    findings: np.ndarray,
) -> None:
    """What flows to each gene in one step. Findings are a positive and its strongest dataset.

    `links` has each dataset's graph below the one before.
    """
    starts, ends, values = links
    n_genes = (len(starts) - 1) // len(weights)
    place = np.zeros(n_genes, np.int32)
    for row in range(len(genes)):
        place[genes[row]] = row + 1
    total, largest = np.zeros(len(genes)), np.zeros(len(genes))
    leading = np.zeros(len(genes), np.int32)
    for positive in positives:
        for dataset in range(len(weights)):
            source = dataset * n_genes + positive
            for link in range(starts[source], starts[source + 1]):
                row = place[ends[link]] - 1
                if row >= 0:
                    vote = weights[dataset] * values[link]
                    by_dataset[row, dataset] += vote
                    total[row] += vote
                    if vote > largest[row]:
                        largest[row], leading[row] = vote, dataset
        for row in range(len(genes)):
            if np.float32(total[row]) > strengths[row, -1]:
                keep(strengths, findings, row, np.float32(total[row]), positive, leading[row])
            total[row] = largest[row] = 0


@njit(cache=True, nogil=True)
def trace_memberships(
    memberships: Rows,
    frequency: np.ndarray,
    genes: np.ndarray,
    positives: np.ndarray,
    strengths: np.ndarray,
    findings: np.ndarray,
) -> None:
    """Each gene's features that are enriched in the positives, and how many positives have them."""
    starts, features, _ = memberships
    known = np.zeros(len(frequency), np.int32)
    for gene in positives:
        for entry in range(starts[gene], starts[gene + 1]):
            known[features[entry]] += 1
    for row in range(len(genes)):
        for entry in range(starts[genes[row]], starts[genes[row] + 1]):
            feature = features[entry]
            expected = len(positives) * frequency[feature]
            if known[feature] and known[feature] >= MIN_ENRICHMENT * expected:
                strength = np.float32(known[feature] * np.log(known[feature] / expected))
                if strength > strengths[row, -1]:
                    keep(strengths, findings, row, strength, feature, known[feature])


@njit(cache=True, nogil=True)
def trace_measurements(
    standardised: np.ndarray,
    genes: np.ndarray,
    positives: np.ndarray,
    strengths: np.ndarray,
    findings: np.ndarray,
) -> None:
    """Columns where each gene departs from zero as the positives do, and how many of them do."""
    width = standardised.shape[1]
    z = np.zeros(width, np.float32)
    above, below = np.zeros(width, np.int32), np.zeros(width, np.int32)
    for gene in positives:
        levels = standardised[gene]
        for column in range(width):
            z[column] += levels[column]
            above[column] += levels[column] > 0
            below[column] += levels[column] < 0
    z /= np.float32(np.sqrt(max(len(positives), 1)))
    telling = np.flatnonzero(np.abs(z) >= MIN_STANDARD_ERRORS)
    for row in range(len(genes)):
        levels, weakest = standardised[genes[row]], np.float32(0)
        for told in telling:
            own = levels[np.uint64(told)]
            strength = own * z[np.uint64(told)] * np.float32(abs(own) >= 1)
            if strength > weakest:
                alike = np.int32(above[told] if own > 0 else -below[told])
                keep(strengths, findings, row, strength, np.int32(told), alike)
                weakest = strengths[row, -1]
