"""What sets and networks share: a sparse table made from its cells."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.preprocess import MIN_NONZEROS
from genefunc.readers.log import FileLog


def check_columns(values: sparse.csr_array, has: str, log: FileLog) -> None:
    """A column needs a few genes to be of use. `has` says how it holds them."""
    if ((values != 0).sum(axis=0) < MIN_NONZEROS).all():
        raise log.error(
            f"is empty, or nearly: no {has} {MIN_NONZEROS} or more of the study's genes"
        )


def used_names(numbers: np.ndarray, names: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The names that occur, sorted, and each number's place among them."""
    used = np.flatnonzero(np.bincount(numbers, minlength=len(names)))
    used = used[names[used].argsort()]
    places = np.zeros(len(names), np.int32)
    places[used] = np.arange(len(used))
    return names[used], places[numbers]


def strongest(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """A cell that is given several times takes its largest value."""
    # Positive floats order as their bits do, so one sort orders each row by column and value.
    packed = columns.astype(np.uint64) << np.uint64(32) | values.astype(np.float32).view(np.uint32)
    by_row = sparse.csr_array(
        (packed, (rows, np.arange(len(rows), dtype=np.int32))), (shape[0], len(rows))
    )
    packed, starts = by_row.data, by_row.indptr
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        packed[start:end].sort()
    columns = (packed >> np.uint64(32)).astype(np.int32)
    last = np.ones(len(packed), bool)
    last[:-1] = columns[1:] != columns[:-1]
    last[starts[1:] - 1] = True
    ends = np.concatenate([[0], np.cumsum(last, dtype=np.int32)[starts[1:] - 1]]).astype(np.int32)
    return sparse.csr_array(
        (packed[last].astype(np.uint32).view(np.float32), columns[last], ends), shape
    )
