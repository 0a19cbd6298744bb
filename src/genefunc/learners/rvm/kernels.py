"""Kernels between examples."""

import numpy as np


def radial_kernel(centres: np.ndarray, X: np.ndarray, gamma: float) -> np.ndarray:
    """exp(-gamma * squared distance), centres by examples, in float32."""
    origin = centres.mean(axis=0)
    a, b = (centres - origin) * np.sqrt(gamma), (X - origin) * np.sqrt(gamma)
    # With the squared lengths as two more columns, one product gives the whole exponent.
    left = np.column_stack([2 * a, -np.square(a).sum(axis=1), -np.ones(len(a))])
    right = np.column_stack([b, np.ones(len(b)), np.square(b).sum(axis=1)])
    exponents = (left @ right.T).astype(np.float32)
    # Products of smaller values would be subnormal, which processors handle very slowly.
    return np.exp(exponents.clip(-30, 0, out=exponents), out=exponents)
