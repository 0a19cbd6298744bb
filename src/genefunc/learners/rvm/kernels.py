"""Kernels between examples."""

import numpy as np

from genefunc.learners.levels import MISSING, level_counts


def radial_kernel(centres: np.ndarray, X: np.ndarray, gamma: float) -> np.ndarray:
    """exp(-gamma * squared distance), centres by examples, in float32."""
    origin = centres.mean(axis=0)
    root = float(np.sqrt(gamma))
    a, b = (centres - origin) * root, (X - origin) * root
    # With the squared lengths as two more columns, one product gives the whole exponent.
    left = np.column_stack([2 * a, -np.square(a).sum(axis=1), -np.ones(len(a), a.dtype)])
    right = np.column_stack([b, np.ones(len(b), b.dtype), np.square(b).sum(axis=1)])
    exponents = (left @ right.T).astype(np.float32, copy=False)
    # Products of smaller values would be subnormal, which processors handle very slowly.
    return np.exp(exponents.clip(-30, 0, out=exponents), out=exponents)


def standard_ranks(codes: np.ndarray) -> np.ndarray:
    """Features by levels: each level's mean rank, standardised. Missing stands at the mean, 0."""
    counts = level_counts(codes)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    ranks = np.cumsum(shares, axis=1) - shares / 2 - 0.5
    spreads = np.sqrt((shares * ranks**2).sum(axis=1, keepdims=True))
    ranks[:, MISSING] = 0
    return ranks / np.where(spreads > 0, spreads, 1)


class SummedKernel:
    """The sum of each feature's radial kernel, on levels. Codes are features by examples.

    Unless it is imputed, a missing value is similar to nothing.
    """

    def __init__(self, ranks: np.ndarray, gamma: float, impute: bool) -> None:
        self.tables = np.array([radial_kernel(row, row, gamma) for row in ranks[:, :, None]])
        if not impute:
            self.tables[:, MISSING, :] = self.tables[:, :, MISSING] = 0

    def weighted(self, centres: np.ndarray, weights: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Examples by machines, for `weights` of centres by machines.

        A machine is a sum of one table for each feature, however many centres it has.
        """
        outputs = np.zeros((codes.shape[1], weights.shape[1]), np.float32)
        for table, own, levels in zip(self.tables, centres, codes, strict=True):
            outputs += (table[own].T @ weights).take(levels, axis=0)
        return outputs

    def among(self, codes: np.ndarray) -> np.ndarray:
        kernel = np.zeros((codes.shape[1],) * 2, np.float32)
        for table, levels in zip(self.tables, codes, strict=True):
            kernel += table.take(levels, axis=1).take(levels, axis=0)
        return kernel


class JointKernel:
    """One radial kernel on all features side by side, with the mean for a missing value."""

    def __init__(self, ranks: np.ndarray, gamma: float) -> None:
        self.ranks, self.gamma = ranks.astype(np.float32), gamma / len(ranks)

    def weighted(self, centres: np.ndarray, weights: np.ndarray, codes: np.ndarray) -> np.ndarray:
        if not len(weights):
            return np.zeros((codes.shape[1], weights.shape[1]), np.float32)
        return radial_kernel(self._points(centres), self._points(codes), self.gamma).T @ weights

    def among(self, codes: np.ndarray) -> np.ndarray:
        return radial_kernel(self._points(codes), self._points(codes), self.gamma)

    def _points(self, codes: np.ndarray) -> np.ndarray:
        return np.array([row.take(own) for row, own in zip(self.ranks, codes, strict=True)]).T
