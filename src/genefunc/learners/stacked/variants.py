"""The loops of `rescoring`, each of which serves one gene."""

import numpy as np
from numba import njit

from genefunc.learners.stacked.kernels import of_all_views, of_one_view
from genefunc.learners.strongest import keep

Members = tuple[np.ndarray, np.ndarray]
"""Where each term's reference genes start, and those genes."""


@njit(cache=True, nogil=True, fastmath=True)
def fill_kernels(
    cosines: np.ndarray, weights: np.ndarray, dropped: np.ndarray, kernels: np.ndarray
) -> np.ndarray:
    """From one gene's cosines, views by reference genes, its kernel in each variant.

    `dropped` marks the views that each variant lacks. Returns each kernel's mean.
    """
    views, count = cosines.shape
    whole, total = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for view in range(views):
        _add_view(cosines[view], weights[view], np.float32(1), whole, total)
    means, rest, shared = np.zeros(len(kernels), np.float32), total.copy(), weights[-1].copy()
    for variant in range(len(kernels)):
        kernel, summed = kernels[variant], np.float32(0)
        for gene in range(count):
            kernel[gene], rest[gene] = whole[gene], total[gene]
        for view in range(views):
            if dropped[variant, view]:
                _add_view(cosines[view], weights[view], np.float32(-1), kernel, rest)
        scale, constant, second, third = np.float32(2 / views), shared[0], shared[1], shared[2]
        for gene in range(count):
            kernel[gene] += of_all_views(rest[gene] * scale, constant, second, third)
            summed += kernel[gene]
        means[variant] = summed / count
    return means


@njit(nogil=True, fastmath=True)
def _add_view(
    cosines: np.ndarray,
    weights: np.ndarray,
    sign: np.float32,
    kernel: np.ndarray,
    total: np.ndarray,
) -> None:
    w1, w2, w4, w8 = weights[0], weights[1], weights[2], weights[3]
    for gene in range(len(kernel)):
        kernel[gene] += sign * of_one_view(cosines[gene], w1, w2, w4, w8)
        total[gene] += sign * cosines[gene]


@njit(cache=True, nogil=True, fastmath=True)
def partial_profiles(
    members: Members, lengths: np.ndarray, terms: np.ndarray, surprises: np.ndarray, own: int
) -> tuple[np.ndarray, np.ndarray]:
    """The component `profile`, were a gene's `terms` its only ones: the votes of each term's genes,
    and those of all genes. `surprises` is terms by variants, and the gene is at `own`, or -1."""
    (starts, genes), variants = members, surprises.shape[1]
    votes = np.zeros((len(lengths), variants), np.float32)
    for place in range(len(terms)):
        for gene in genes[starts[terms[place]] : starts[terms[place] + 1]]:
            weight = lengths[gene] * np.float32(gene != own)
            for variant in range(variants):
                votes[gene, variant] += weight * surprises[place, variant]
    of_terms, matches = np.zeros_like(surprises), np.zeros_like(surprises)
    for place in range(len(terms)):
        for gene in genes[starts[terms[place]] : starts[terms[place] + 1]]:
            for variant in range(variants):
                of_terms[place, variant] += votes[gene, variant] * votes[gene, variant]
                matches[place, variant] += votes[gene, variant] * lengths[gene]
    # The sum of all squared votes, without a pass over the genes that have none.
    return of_terms, (matches * surprises).sum(axis=0)


@njit(cache=True, nogil=True)
def strongest_voters(
    members: Members,
    terms: np.ndarray,
    votes: np.ndarray,
    kernels: np.ndarray,
    means: np.ndarray,
    shares: np.ndarray,
    voters: np.ndarray,
) -> None:
    """For each of a gene's `terms`, its genes with the largest `shares` of the positive `votes`.

    `voters` gets each of them, and the row of `kernels` in which it is least alike to the gene.
    """
    starts, genes = members
    for place in range(len(terms)):
        total = np.float32(1e-30)
        for gene in genes[starts[terms[place]] : starts[terms[place] + 1]]:
            total += max(votes[gene], np.float32(0))
            if votes[gene] > shares[place, -1]:
                keep(shares, voters, place, votes[gene], np.int32(gene), np.int32(0))
        for rank in range(shares.shape[1]):
            shares[place, rank] /= total
            gene, least = voters[place, rank, 0], np.inf
            for row in range(len(kernels)):
                if kernels[row, gene] - means[row] < least:
                    least, voters[place, rank, 1] = kernels[row, gene] - means[row], row
