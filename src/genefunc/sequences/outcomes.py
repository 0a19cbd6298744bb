"""How each hidden protein was predicted, from which Fmax follows for any mixture of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genefunc.sequences.pairs import rows_of

FEWEST_TO_JUDGE = 40
DISTANCES = np.array([0, 1, 2, 3, 4, 4, 4, 4, 6])
"""A place for each closeness. Within a class, nearer relatives add little."""
STEP = 0.02
THRESHOLDS = np.round(STEP * np.arange(1, 41), 2)


@dataclass(frozen=True)
class Outcomes:
    """A row for each protein of each trial, in one aspect.

    Attributes
    ----------
    taxon
        The protein's.
    nearest
        How close the visible reference was, as `ReferenceView.nearest` gives it.
    promise
        What `promise` gives, which needs no truth.
    precision, recall
        At each of `THRESHOLDS`. Precision is NaN where nothing is predicted.
    """

    taxon: np.ndarray
    nearest: np.ndarray
    promise: np.ndarray
    precision: np.ndarray
    recall: np.ndarray

    @classmethod
    def of(
        cls, predicted: sparse.csr_array, truth: sparse.csr_array, taxon: int, nearest: int
    ) -> "Outcomes":
        counts, right = _above(predicted), _above(predicted.multiply(truth).tocsr())
        return cls(
            np.full(len(counts), taxon),
            np.full(len(counts), nearest, np.int8),
            promise(predicted).astype(np.float32),
            np.where(counts > 0, right / counts.clip(1), np.nan).astype(np.float16),
            (right / truth.sum(axis=1)[:, None]).astype(np.float16),
        )

    @classmethod
    def joined(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def reach(self, nearest: int) -> bool:
        """Whether enough trials were as far from the reference as this, or farther."""
        as_far = np.count_nonzero(DISTANCES[self.nearest] <= DISTANCES[nearest])
        return as_far >= np.clip(len(self.nearest) / 10, 1, FEWEST_TO_JUDGE)

    def curves(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """CAFA's F, precision and recall at each threshold, for each row of weights."""
        made, precision = ~np.isnan(self.precision), np.nan_to_num(self.precision.astype(float))
        precision = weights @ precision / (weights @ made).clip(1e-12)
        recall = weights @ self.recall / weights.sum(axis=-1, keepdims=True).clip(1e-12)
        return 2 * precision * recall / (precision + recall).clip(1e-12), precision, recall


def promise(predicted: sparse.csr_array) -> np.ndarray:
    """For each protein, the best F that its own probabilities lead one to expect."""
    sizes = _above(predicted) + predicted.sum(axis=1)[:, None]
    return (2 * _above(predicted, predicted.data) / sizes.clip(1e-12)).max(axis=1)


def _above(predicted: sparse.csr_array, weights: np.ndarray | None = None) -> np.ndarray:
    """Proteins by `THRESHOLDS`: how many pairs reach each."""
    width = len(THRESHOLDS) + 1
    cells = rows_of(predicted) * width + (predicted.data / STEP).astype(int).clip(max=width - 1)
    counts = np.bincount(cells, weights, predicted.shape[0] * width).reshape(-1, width)
    return counts[:, :0:-1].cumsum(axis=1)[:, ::-1]
