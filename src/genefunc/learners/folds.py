"""Folds that follow from a gene's ID, so that other genes and their order change nothing."""

import numpy as np
import pandas as pd


def gene_folds(genes: pd.Index, count: int, seed: int) -> np.ndarray:
    hashes = pd.util.hash_array(genes.to_numpy(object), hash_key=f"{seed:016d}")
    return (hashes % np.uint64(count)).astype(np.int64)
