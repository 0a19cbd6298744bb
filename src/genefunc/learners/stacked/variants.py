"""The loops of `rescoring`, in which a gene meets the reference genes along one row."""

import numpy as np
from numba import njit

from genefunc.learners.compiled.strongest import keep
from genefunc.learners.stacked.kernels import of_all_views, of_one_view

Members = tuple[np.ndarray, np.ndarray]
"""Where each term's reference genes start, and those genes."""
Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A CSR matrix's `indptr`, `indices` and `data`."""


@njit(cache=True, nogil=True)
def fill_cosines(
    rows: Sparse, genes: np.ndarray, by_column: Sparse, view: int, cosines: np.ndarray
) -> None:
    """Of a sparse view, whose reference genes are given `by_column`. `cosines` is `genes` by views
    by reference genes."""
    (starts, columns, values), (fixed_starts, fixed, fixed_values) = rows, by_column
    for place in range(len(genes)):
        own = cosines[place, view]
        for gene in range(len(own)):
            own[gene] = 0
        for entry in range(starts[genes[place]], starts[genes[place] + 1]):
            first, end, value = (
                fixed_starts[columns[entry]],
                fixed_starts[columns[entry] + 1],
                values[entry],
            )
            for other in range(np.uint32(first), np.uint32(end)):
                own[np.uint32(fixed[other])] += value * fixed_values[other]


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


@njit(cache=True, nogil=True)
def fill_scores(
    duals: np.ndarray,
    terms: np.ndarray,
    first_root: int,
    roots: np.ndarray,
    kernels: np.ndarray,
    outputs: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> None:
    """The products of the `kernels` with the rows of `duals` for each term, for its root, which
    counts from `first_root`, and with the last. The `outputs` hold terms by variants, flat."""
    (ridge, root, total), count, variants = outputs, len(terms), len(kernels)
    rows = np.empty(count + len(duals) - first_root, np.int64)
    for place in range(len(rows)):
        rows[place] = terms[place] if place < count else first_root + place - count
    scores = _products(duals, rows, kernels)
    for place in range(count):
        for variant in range(variants):
            at = place * variants + variant
            ridge[at], total[at] = scores[place, variant], scores[-1, variant]
            root[at] = scores[count + roots[place], variant]


@njit(nogil=True, fastmath=True)
def _products(duals: np.ndarray, rows: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    """`duals[rows] @ kernels.T` without the copy. Blocks of three by three share their loads."""
    scores = np.empty((len(rows), len(kernels)), np.float32)
    for i in range(0, len(rows), 3):
        j, k = min(i + 1, len(rows) - 1), min(i + 2, len(rows) - 1)
        a, b, c = duals[rows[i]], duals[rows[j]], duals[rows[k]]
        for u in range(0, len(kernels), 3):
            v, w = min(u + 1, len(kernels) - 1), min(u + 2, len(kernels) - 1)
            x, y, z = kernels[u], kernels[v], kernels[w]
            ax = ay = az = bx = by = bz = cx = cy = cz = np.float32(0)
            for n in range(len(x)):
                ax, ay, az = ax + a[n] * x[n], ay + a[n] * y[n], az + a[n] * z[n]
                bx, by, bz = bx + b[n] * x[n], by + b[n] * y[n], bz + b[n] * z[n]
                cx, cy, cz = cx + c[n] * x[n], cy + c[n] * y[n], cz + c[n] * z[n]
            scores[i, u], scores[i, v], scores[i, w] = ax, ay, az
            scores[j, u], scores[j, v], scores[j, w] = bx, by, bz
            scores[k, u], scores[k, v], scores[k, w] = cx, cy, cz
    return scores


@njit(cache=True, nogil=True, fastmath=True)
def partial_profiles(
    members: Members,
    lengths: np.ndarray,
    terms: np.ndarray,
    ridge: np.ndarray,
    prior: np.ndarray,
    sizes: np.ndarray,
    own: int,
) -> np.ndarray:
    """The parts of the component `profile`, were a gene's `terms` its only ones: its squared
    surprise, the votes of all genes, and those of each term's. The gene is at `own`, or -1.

    The components, and each row of the result, hold terms by variants, flat.
    """
    (starts, genes), variants = members, len(ridge) // len(terms)
    votes = np.zeros((variants, len(lengths)), np.float32)
    parts = np.zeros((3, len(ridge)), np.float32)
    for variant in range(variants):
        cast, squared, of_all = votes[variant], np.float32(0), np.float32(0)
        for place in range(len(terms)):
            at = place * variants + variant
            surprise = max(ridge[at] - prior[at], np.float32(0)) / np.sqrt(sizes[at])
            squared, parts[0, at] = squared + surprise * surprise, surprise
            if surprise > 0:
                for entry in range(starts[terms[place]], starts[terms[place] + 1]):
                    gene = np.uint32(genes[np.uint32(entry)])
                    cast[gene] += lengths[gene] * surprise
        if own >= 0:
            cast[own] = 0
        for place in range(len(terms)):
            at, of_term, matches = place * variants + variant, np.float32(0), np.float32(0)
            for entry in range(starts[terms[place]], starts[terms[place] + 1]):
                gene = np.uint32(genes[np.uint32(entry)])
                of_term += cast[gene] * cast[gene]
                matches += cast[gene] * lengths[gene]
            # This adds up to all squared votes, without a pass over the genes that have none.
            of_all, parts[2, at] = of_all + matches * parts[0, at], of_term
        for at in range(variant, len(ridge), variants):
            parts[0, at], parts[1, at] = squared, of_all
    return parts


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
