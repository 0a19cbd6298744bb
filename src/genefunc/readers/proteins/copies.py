"""The proteins of a reference that may be a curated study's own, under whatever ID.

Their labels would give away those that the study hides: of its test genes, of each gene while it is
cross-fitted, and of the time after a cut. Every gene is hidden at some point, so all such proteins
are left out, of the search and of the model alike. No label has a say in which they are.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit

from genefunc.readers.proteins.taxa import species_of, within
from genefunc.sequences.taxonomy import lineage

WORD = 10
NEARLY_IDENTICAL = 0.8
"""The share of its words that a protein keeps at 98% identity."""


def possible_copies(reference: pd.DataFrame, own: pd.DataFrame) -> pd.Series:
    """Marks the reference's proteins. Both tables have the columns `taxon` and `sequence`.

    These are the proteins of the same species or its strains; those whose taxon is unknown, or so
    wide that it holds the species; those of any taxon whose sequence the study has; and all of a
    taxon whose proteins are mostly nearly identical to the study's, which is the same organism
    under another name.
    """
    species = {species_of(taxon) for taxon in own["taxon"].unique().tolist() if taxon}
    wider = {node for taxon in species for node in lineage(taxon)}
    taxa = reference["taxon"]
    by_taxon = within(taxa, species) | taxa.isin(wider) | ~taxa.map(lineage).astype(bool)
    shares = shared_words(reference["sequence"].tolist(), own["sequence"].tolist())
    usual = pd.Series(shares, reference.index).groupby(taxa).transform("median")
    return by_taxon | (shares == 1) | (usual >= NEARLY_IDENTICAL)


def shared_words(sequences: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """For each sequence, the share of its stretches of `WORD` letters that the others have too."""
    known = pd.Index(pd.unique(_words(*_letters(others))))
    shares = [np.zeros(0)]
    for start in range(0, len(sequences), 5000):
        letters, lengths = _letters(sequences[start : start + 5000])
        counts = np.maximum(lengths - WORD + 1, 1)
        found = known.get_indexer(_words(letters, lengths)) >= 0
        shares.append(np.add.reduceat(found, counts.cumsum() - counts, dtype=int) / counts)
    return np.concatenate(shares)


def _letters(sequences: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    return np.frombuffer("".join(sequences).encode(), np.uint8), np.array([*map(len, sequences)])


@njit(cache=True, nogil=True)
def _words(letters: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Five bits a letter. A sequence that is shorter than a word counts as one."""
    words, count, start = np.empty(len(letters), np.int64), 0, 0
    for length in lengths:
        word = 0
        for at in range(length):
            word = (word << 5 | letters[start + at] & 31) & (2 ** (5 * WORD) - 1)
            if at + 1 >= min(WORD, length):
                words[count] = word
                count += 1
        start += length
    return words[:count]
