"""Vectors in the shared cache, by model, arithmetic and sequence, so that none is made twice.

An entry holds the vectors of some seconds' work, which is all that a killed run can lose.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.progress import Step
from genefunc.sequences.embedding.windows import DEFINITION
from genefunc.store import cache
from genefunc.store.digests import digest

RESIDUES_PER_ENTRY = 250_000


def embed_once(
    sequences: Sequence[str],
    model: str,
    way: str,
    width: int,
    embed: Callable[[list[str]], np.ndarray],
) -> np.ndarray:
    """A row for each sequence. `embed` is called on those that the cache lacks, if any.

    `model` is a digest of the model's files, `way` the arithmetic of `embed`, and `width` the
    length of its vectors.
    """
    positions, distinct = pd.factorize(np.array(sequences, object))
    keys, family = _keys(distinct), f"embeddings{DEFINITION}-{model}-{way}"
    vectors, missing = _recall(family, keys, width)
    lengths = np.array([len(sequence) for sequence in distinct[missing]], int)
    cuts = np.flatnonzero(np.diff(lengths.cumsum() // RESIDUES_PER_ENTRY)) + 1
    with Step("Embedding proteins", int(lengths.sum()), "residues") as step:
        for rows in filter(len, np.split(missing, cuts)):
            vectors[rows] = embed(list(distinct[rows]))
            cache.add(
                f"{family}-{digest(keys[rows])}", partial(_save, keys[rows], vectors[rows]), {}
            )
            step.advance(sum(map(len, distinct[rows])))
    return vectors[positions]


def _keys(sequences: np.ndarray) -> np.ndarray:
    return np.array([hashlib.sha256(s.encode()).hexdigest()[:32] for s in sequences], "S32")


def _save(keys: np.ndarray, vectors: np.ndarray, folder: Path) -> None:
    np.save(folder / "sequences.npy", keys)
    np.save(folder / "vectors.npy", vectors)


def _recall(family: str, keys: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The vectors, and the positions of those that are yet to be made."""
    vectors, missing = np.zeros((len(keys), width), np.float16), np.ones(len(keys), bool)
    index = pd.Index(keys.astype(object))

    def places(entry: Path) -> np.ndarray:
        return index.get_indexer(np.load(entry / "sequences.npy").astype(object))

    def helps(entry: Path) -> bool:
        with suppress(OSError, ValueError, EOFError):
            rows = places(entry)
            return bool(missing[rows[rows >= 0]].any())
        # A damaged entry is passed over, and replaced when its sequences are embedded again.
        return False

    for entry in cache.entries(f"{family}-*", helps):
        rows = places(entry)
        new = (rows >= 0) & missing[rows]
        vectors[rows[new]], missing[rows[new]] = np.load(entry / "vectors.npy")[new], False
    return vectors, np.flatnonzero(missing)
