"""Kernels made of the views' cosines, their weights, and ridge regression on them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse
from scipy.linalg import lapack

from genefunc.learners.products import dense_product, multiply, unit_rows
from genefunc.learners.stacked.sizes import WEIGHING_GENES
from genefunc.learners.stacked.views import POWERS, View

VIEW_POWERS = (1, 2, 4, 8)
WEIGHING_ROUNDS = 12
FEWEST_TO_WEIGH = 30
SIZE_POWER = 0.5
EXTRA_PENALTY = 0.15
SMOOTH_PENALTY = 3.0


class Cosines:
    """Compares any genes with a fixed list of them, in each view."""

    def __init__(self, views: Sequence[View], fixed: np.ndarray) -> None:
        self.views = views
        self.fixed = [view.rows[fixed] for view in views]

    def __call__(self, genes: np.ndarray) -> np.ndarray:
        """Views by fixed genes by `genes`."""
        cosines = np.empty((len(self.views), self.fixed[0].shape[0], len(genes)), np.float32)
        for plane, view, fixed in zip(cosines, self.views, self.fixed, strict=True):
            plane[:] = dense_product(fixed, view.rows[genes].T)
        return cosines


@njit(cache=True, nogil=True)
def _mix(cosines: np.ndarray, weights: np.ndarray) -> np.ndarray:
    kernel, total = np.zeros(cosines.shape[1], np.float32), np.zeros(cosines.shape[1], np.float32)
    for view in range(len(cosines)):
        w1, w2, w4, w8 = weights[view, 0], weights[view, 1], weights[view, 2], weights[view, 3]
        plane = cosines[view]
        for pair in range(len(kernel)):
            cosine = plane[pair]
            square = cosine * cosine
            # The offset keeps high powers from becoming denormal numbers, which are slow.
            fourth = square * square + np.float32(1e-12)
            kernel[pair] += w1 * cosine + w2 * square + fourth * (w4 + w8 * fourth)
            total[pair] += cosine
    constant, w2, w3 = weights[-1, 0], weights[-1, 1], weights[-1, 2]
    scale = np.float32(2 / len(cosines))
    for pair in range(len(kernel)):
        mean = total[pair] * scale
        kernel[pair] += constant + mean * mean * (w2 + w3 * mean)
    return kernel


def kernel(cosines: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of kernels.

    `weights` has a row for each view, with a column for each of `VIEW_POWERS`. Its last row weighs
    1, m², m³ and the noise, where m is twice the mean cosine. Powers of m multiply the views, so
    they reward genes that are alike in several at once.
    """
    return _mix(cosines.reshape(len(cosines), -1), weights).reshape(cosines.shape[1:])


def smooth_weights(views: int) -> np.ndarray:
    """A broad kernel under a heavy penalty, which finds trends rather than neighbours."""
    weights = np.zeros((views + 1, len(VIEW_POWERS)), np.float32)
    weights[-1] = 0, 1, 0, SMOOTH_PENALTY
    return weights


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
        cosines = Cosines(views, genes)(genes)
        mean = 2 * cosines.mean(axis=0)
        powers = (
            _power(plane, power)
            for plane, view in zip(cosines, views, strict=True)
            for power in POWERS[view.kind]
        )
        shared = [np.ones_like(mean), _power(mean, 2), _power(mean, 3), np.eye(len(genes))]
        kernels = np.fromiter(chain(powers, shared), (np.float32, mean.shape), used.sum())
        weights[used] = _most_likely(kernels, target)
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


def _power(values: np.ndarray, power: int) -> np.ndarray:
    """Without the denormal numbers that high powers of small values would give."""
    return np.where(np.abs(values) > 1e-30 ** (1 / power), values, 0) ** power


def _most_likely(kernels: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Multiplicative steps for variance components: w ← w · tr(G T G K) / tr(G K), G = (Σ wK)⁻¹."""
    flat = kernels.reshape(len(kernels), -1)
    weights = np.full(len(kernels), 1 / len(kernels), np.float32)
    for _ in range(WEIGHING_ROUNDS):
        inverse = invert((weights @ flat).reshape(target.shape), 0.01)
        explained, expected = flat @ (inverse @ target @ inverse).ravel(), flat @ inverse.ravel()
        weights *= np.clip(explained / np.maximum(expected, 1e-9), 0.1, 10)
    return weights


def invert(matrix: np.ndarray, penalty: float) -> np.ndarray:
    """(matrix + penalty · I)⁻¹, in place and from the lower triangle alone."""
    matrix[np.diag_indices_from(matrix)] += penalty
    factor, failed = lapack.spotrf(matrix.T, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The kernel is not positive definite.")
    inverse: np.ndarray = lapack.spotri(factor, overwrite_c=True)[0].T
    for start in range(0, len(inverse), 256):
        rows, rest = slice(start, start + 256), slice(start + 256, None)
        inverse[rows, rest] = inverse[rest, rows].T
        inverse[rows, rows] = np.tril(inverse[rows, rows]) + np.tril(inverse[rows, rows], -1).T
    return inverse


def withdraw(weights: np.ndarray, places: np.ndarray, stand_ins: np.ndarray) -> None:
    """Take away each gene's vote on itself. `weights` ends in reference genes by scored genes.

    The labels at each of `places` get the weight of its stand-in, or none if it is its own.
    """
    columns = np.arange(len(places))
    weights[..., places, columns] = 0
    weights[..., places, columns] = weights[..., stand_ins, columns]


class Ridge:
    """Kernel ridge regression on reference genes, whose labels are `members`: terms by genes.

    Both methods return the scores, terms by genes, and a list with each gene's predictive variance.
    Without the variance the list is empty, and a new gene costs terms times reference genes, not
    the square of the latter.
    """

    def __init__(
        self, gram: np.ndarray, weights: np.ndarray, members: sparse.csr_array, variance: bool
    ) -> None:
        self.weights, self.penalty, self.members = weights, float(weights[-1, -1]), members
        self.inverse = invert(gram, self.penalty)
        self.duals = None if variance else multiply(members, self.inverse)

    def leaving_out(
        self, places: np.ndarray, stand_ins: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """For reference genes: exactly what `of_new` would give, were each not among them.

        To that, `withdraw` adds the vote of the stand-in.
        """
        variances = 1 / self.inverse[places, places]
        votes = np.ascontiguousarray(self.inverse[places].T) * -variances
        withdraw(votes, places, stand_ins)
        return multiply(self.members, votes), [variances] if self.duals is None else []

    def of_new(
        self, cosines: np.ndarray, covered: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """`covered` is views by genes, and is each gene's cosine with itself."""
        similar = kernel(cosines, self.weights)
        if self.duals is not None:
            return self.duals @ similar, []
        votes = self.inverse @ similar
        unexplained = kernel(covered, self.weights) - np.einsum("ij,ij->j", similar, votes)
        return multiply(self.members, votes), [np.maximum(unexplained, 0) + self.penalty]
