"""Choose the columns of a sparse matrix, where some of those wanted may be absent."""

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse


def picking(positions: np.ndarray, size: int, dtype: DTypeLike = np.float32) -> sparse.csc_array:
    """`matrix @ picking(...)` has those of the `size` columns, and an empty one for each -1."""
    known = np.flatnonzero(positions >= 0)
    cells = np.ones(len(known), dtype), (positions[known], known)
    return sparse.csc_array(cells, shape=(size, len(positions)))
