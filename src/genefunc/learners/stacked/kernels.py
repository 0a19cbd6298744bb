"""Kernels made of the views' cosines, and their weights."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse
from scipy.linalg import lapack

from genefunc.learners.products import dense_product, unit_rows
from genefunc.learners.stacked.cosines import Cosines
from genefunc.learners.stacked.sizes import WEIGHING_GENES
from genefunc.learners.stacked.views import POWERS, View

VIEW_POWERS = (1, 2, 4, 8)
WEIGHING_ROUNDS = (8, 4)
FEWEST_TO_WEIGH = 30
SIZE_POWER = 0.5
EXTRA_PENALTY = 0.15
ROWS_PER_BLOCK = 256


@njit(inline="always")
def of_one_view(cosine: float, w1: float, w2: float, w4: float, w8: float) -> float | np.float32:
    square = cosine * cosine
    # The offset keeps high powers from becoming denormal numbers, which are slow.
    fourth = square * square + np.float32(1e-12)
    return w1 * cosine + w2 * square + fourth * (w4 + w8 * fourth)


@njit(inline="always")
def of_all_views(mean: float, constant: float, w2: float, w3: float) -> float:
    return constant + mean * mean * (w2 + w3 * mean)


@njit(cache=True, nogil=True)
def _mix(cosines: np.ndarray, weights: np.ndarray) -> np.ndarray:
    kernel, total = np.zeros(cosines.shape[1], np.float32), np.zeros(cosines.shape[1], np.float32)
    for view in range(len(cosines)):
        w1, w2, w4, w8 = weights[view, 0], weights[view, 1], weights[view, 2], weights[view, 3]
        plane = cosines[view]
        for pair in range(len(kernel)):
            kernel[pair] += of_one_view(plane[pair], w1, w2, w4, w8)
            total[pair] += plane[pair]
    constant, w2, w3 = weights[-1, 0], weights[-1, 1], weights[-1, 2]
    scale = np.float32(2 / len(cosines))
    for pair in range(len(kernel)):
        kernel[pair] += of_all_views(total[pair] * scale, constant, w2, w3)
    return kernel


def kernel(cosines: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of kernels.

    `weights` has a row for each view, with a column for each of `VIEW_POWERS`. Its last row weighs
    1, m², m³ and the noise, where m is twice the mean cosine. Powers of m multiply the views, so
    they reward genes that are alike in several at once.
    """
    return _mix(cosines.reshape(len(cosines), -1), weights).reshape(cosines.shape[1:])


def learn_weights(views: Sequence[View], genes: np.ndarray, labels: sparse.csr_array) -> np.ndarray:
    """The weights under which a Gaussian process finds the labels of all terms most likely.

    `labels` has a row for each of `genes`, of which the first few are used.
    """
    genes, labels = genes[:WEIGHING_GENES], labels[:WEIGHING_GENES]
    used = np.array([*(np.isin(VIEW_POWERS, POWERS[view.kind]) for view in views), [True] * 4])
    weights = (used / used.sum()).astype(np.float32)
    if len(genes) >= FEWEST_TO_WEIGH:
        rarity = sparse.diags_array(np.maximum(labels.sum(axis=0), 1) ** -SIZE_POWER)
        profiles = unit_rows(labels @ rarity)
        target = dense_product(profiles, profiles.T)
        weights[used] = _most_likely(_kernels(views, genes), target)
    # The likelihood lets sharp kernels stand in for noise, which suits prediction less well.
    weights[-1, -1] += EXTRA_PENALTY
    return weights


def weight_table(halves: Sequence[np.ndarray], views: Sequence[tuple[str, View]]) -> pd.DataFrame:
    """The weights of each half of the genes, for views given with their datasets' names."""
    names = [(name, f"{view.kind}^{power}") for name, view in views for power in VIEW_POWERS]
    names += [("", kernel) for kernel in ("constant", "mean^2", "mean^3", "noise")]
    rows = [
        (half, *name, weight)
        for half, weights in enumerate(halves)
        for name, weight in zip(names, weights.ravel(), strict=True)
        if weight > 0
    ]
    return pd.DataFrame(rows, columns=["half", "dataset", "kernel", "weight"])


def _kernels(views: Sequence[View], genes: np.ndarray) -> np.ndarray:
    """Each kernel's lower triangle as a row, which starts with the triangle of the first genes."""
    below = np.tri(len(genes), dtype=bool)
    kernels = np.empty((sum(len(POWERS[view.kind]) for view in views) + 4, below.sum()), np.float32)
    rows, mean = iter(kernels), np.float32(0)
    for view in views:
        cosines = Cosines([view], genes)(genes)[0][below]
        mean = mean + cosines * (2 / len(views))
        # High powers of small values would be denormal numbers, which are slow.
        cosines *= np.abs(cosines) > 1e-4
        for power in VIEW_POWERS:
            if power in POWERS[view.kind]:
                next(rows)[:] = cosines
            cosines = cosines * cosines if power < VIEW_POWERS[-1] else cosines
    kernels[-4], kernels[-3], kernels[-2] = 1, mean * mean, mean * mean * mean
    kernels[-1] = np.eye(len(genes), dtype=bool)[below]
    return kernels


def _most_likely(kernels: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Multiplicative steps for variance components: w ← w · tr(G T G K) / tr(G K), G = (Σ wK)⁻¹.

    The first steps take only half of the genes, at an eighth of the cost.
    """
    weights = np.full(len(kernels), 1 / len(kernels), np.float32)
    for count, rounds in zip((len(target) // 2, len(target)), WEIGHING_ROUNDS, strict=True):
        below, mixed = np.tri(count, dtype=bool), np.zeros((count, count), np.float32)
        own = kernels[:, : below.sum()]
        # An entry below the diagonal also stands for its mirror image.
        times = (2 - np.eye(count, dtype=np.float32))[below]
        for _ in range(rounds):
            mixed[below] = weights @ own
            inverse = invert(mixed, 0.01)
            explained = own @ ((inverse @ target[:count, :count] @ inverse)[below] * times)
            weights *= np.clip(
                explained / np.maximum(own @ (inverse[below] * times), 1e-9), 0.1, 10
            )
    return weights


def invert(matrix: np.ndarray, penalty: float) -> np.ndarray:
    """(matrix + penalty · I)⁻¹, in place and from the lower triangle alone."""
    matrix[np.diag_indices_from(matrix)] += penalty
    factor, failed = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The kernel is not positive definite.")
    return mirrored(lapack.spotri(factor, overwrite_c=True)[0].T)


def mirrored(matrix: np.ndarray) -> np.ndarray:
    """Copy the lower triangle into the upper one, in place."""
    for start in range(0, len(matrix), ROWS_PER_BLOCK):
        end = start + ROWS_PER_BLOCK
        rows, rest = slice(start, end), slice(end, None)
        matrix[rows, rest] = matrix[rest, rows].T
        matrix[rows, rows] = np.tril(matrix[rows, rows]) + np.tril(matrix[rows, rows], -1).T
    return matrix
