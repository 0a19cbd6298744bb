"""Sparse features whose products approximate a network's diffusion kernel."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Diffusion(NamedTuple):
    features: sparse.csr_array
    error: float


def diffusion_features(adjacency: sparse.csr_array) -> Diffusion:
    scale = sparse.diags_array(1 / np.sqrt(np.maximum(adjacency.sum(axis=1), 1e-12)))
    features = sparse.eye_array(adjacency.shape[0]) + scale @ adjacency @ scale
    features = sparse.diags_array(1 / np.sqrt(features.power(2).sum(axis=1))) @ features
    return Diffusion(sparse.csr_array(features, dtype=np.float32), np.nan)
