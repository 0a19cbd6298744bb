"""Which gene has a name, where several may."""

from enum import IntEnum

import numpy as np
import pandas as pd
import pyarrow as pa

from genefunc.readers.genes.faults import AMBIGUOUS, UNKNOWN


class Rank(IntEnum):
    """Where two genes share a name, the one for which it ranks first has it."""

    ID = 0
    CROSS_REFERENCE = 1
    SYMBOL = 2
    MAPPED = 3
    SYNONYM = 4
    NONE = 5


class NameIndex:
    """For each key, its best rank and the one gene that has it at that rank."""

    def __init__(self, keys: pa.Array, genes: np.ndarray, ranks: np.ndarray) -> None:
        encoded = keys.dictionary_encode()
        codes, count = encoded.indices.to_numpy(), len(encoded.dictionary)
        self.ranks = np.full(count + 1, Rank.NONE.value)
        np.minimum.at(self.ranks, codes, ranks)
        best = ranks == self.ranks[codes]
        self.genes = np.full(count + 1, UNKNOWN)
        self.genes[codes[best]] = genes[best]
        self.genes[codes[best & (genes != self.genes[codes])]] = AMBIGUOUS
        self.places = pd.Index(encoded.dictionary.to_numpy(zero_copy_only=False), dtype=object)

    def find(self, keys: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        places = self.places.get_indexer(
            pd.Index(keys.to_numpy(zero_copy_only=False), dtype=object)
        )
        return self.genes[places], self.ranks[places]
