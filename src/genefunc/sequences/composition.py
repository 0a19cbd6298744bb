"""What a sequence shows with no homolog: its length, its residues, and its signals and helices."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from scipy import linalg, sparse

from genefunc.sequences.reference import Reference

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
HYDROPATHY = (
    1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8,
    1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3,
)  # fmt: skip
"""Kyte and Doolittle's scale (1982), in the order of `RESIDUES`."""
CLASSES = ("ILMV", "FWY", "KR", "DE", "ST", "NQH", "AG", "P", "C")
DIMENSIONS = 32
FEWEST_TO_LEARN_FROM = 2000

_CODES = np.full(256, len(RESIDUES), np.uint8)
_CODES[list(RESIDUES.encode())] = range(len(RESIDUES))
_CLASS_OF = np.array([next(i for i, c in enumerate(CLASSES) if r in c) for r in RESIDUES])
_HELIX, _HELIX_HYDROPATHY = 19, 1.6


def describe(sequences: Sequence[str]) -> np.ndarray:
    """A row of numbers for each sequence. Letters other than `RESIDUES` are skipped."""
    text = np.frombuffer("".join(sequences).encode("ascii", "replace"), np.uint8)
    starts = np.cumsum([0, *map(len, sequences)])
    return _describe(_CODES[text], starts, np.array(HYDROPATHY), _CLASS_OF)


@njit(cache=True, nogil=True)
def _describe(
    codes: np.ndarray, starts: np.ndarray, hydropathy: np.ndarray, class_of: np.ndarray
) -> np.ndarray:
    n = class_of.max() + 1
    rows = np.zeros((len(starts) - 1, 3 * 20 + 2 * n + n * n + 8), np.float32)
    for protein, row in enumerate(rows):
        residues = codes[starts[protein] : starts[protein + 1]]
        residues = residues[residues < 20]
        length = len(residues)
        whole, head, neck = row[:20], row[20:40], row[40:60]
        tail, richest = row[60 : 60 + n], row[60 + n : 60 + 2 * n]
        neighbours, others = row[60 + 2 * n : -8], row[-8:]
        in_window, greasy, next_helix = np.zeros(n), 0.0, 0
        for at in range(length):
            residue, kind = residues[at], class_of[residues[at]]
            whole[residue] += 1 / length
            if at < 60:
                (head if at < 25 else neck)[residue] += 1 / 30
            if at >= length - 15:
                tail[kind] += 1 / 15
            if at >= 1:
                neighbours[class_of[residues[at - 1]] * n + kind] += 1 / length
            in_window[kind] += 1 / _HELIX
            greasy += hydropathy[residue] / _HELIX
            if at >= _HELIX:
                in_window[class_of[residues[at - _HELIX]]] -= 1 / _HELIX
                greasy -= hydropathy[residues[at - _HELIX]] / _HELIX
            richest[kind] = max(richest[kind], in_window[kind])
            place = 0 if at < 32 else 1 if at < 70 else 2 if at < length - 30 else 3
            others[place] = max(others[place], max(greasy, 0.0) ** 4)
            if greasy > _HELIX_HYDROPATHY and at >= next_helix:
                others[4 if at < 40 else 5] += 1
                next_helix = at + _HELIX
        others[5] = min(others[5], 12)
        others[6], others[7] = np.log1p(length) ** 2, min(length, 200)
    return np.sqrt(rows)


def fit_projection(reference: Reference, described: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The directions that best tell the labels of the given proteins: reduced-rank regression.

    With too few proteins, they are the directions in which the whole reference varies most.
    """
    scale = 1 / described.std(axis=0).clip(1e-3)
    inputs = described[rows] * scale
    if len(rows) >= FEWEST_TO_LEARN_FROM and (explained := _explained(reference, inputs, rows)):
        covariance = np.cov(inputs, rowvar=False) + 0.05 * np.eye(inputs.shape[1])
        strengths, axes = linalg.eigh(sum(explained), covariance)
        directions = axes[:, -DIMENSIONS:] * strengths[-DIMENSIONS:].clip(0) ** 0.25
    else:
        axes = linalg.eigh(np.cov(described * scale, rowvar=False, bias=True))[1]
        directions = axes[:, -DIMENSIONS:]
    projection = scale[:, None] * directions
    spread = np.sqrt((described @ projection).var(axis=0).sum())
    return (projection / max(spread, 1e-6)).astype(np.float32)


def _explained(reference: Reference, inputs: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """For each aspect whose proteins differ within a species, the covariance that it explains."""
    explained = []
    for aspect in reference.aspects:
        known = aspect.known[rows]
        # Differences between species are not what is sought, so each is centred by itself.
        species = np.unique(reference.taxon_of[rows][known], return_inverse=True)[1]
        if np.bincount(species).max(initial=0) < 2:
            continue
        members = sparse.csr_array((np.ones(len(species)), (species, np.arange(len(species)))))
        centred = inputs[known] - (members @ inputs[known] / members.sum(axis=1)[:, None])[species]
        part = aspect.held[rows[known]].T @ centred
        if size := np.square(part).sum():
            explained.append(part.T @ part / size)
    return explained
