"""What each dataset says about a list of genes.

A scorer is linear in the list, so the scores for any union of folds are the sum of the folds' own.
Nothing here is compiled: a first call must answer as quickly as any other.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genefunc.evidence.sources import ANNOTATIONS
from genefunc.learners.products import Matrix, compact, unit_rows
from genefunc.learners.stacked.views import View, rare_first
from genefunc.model.labels import Labels

PENALTY = 6.0
STEPS = 8
WIDEST_TO_INVERT = 512
LARGEST_TERM = 500


@dataclass(frozen=True)
class Scorer:
    """One way to score genes from one dataset.

    Attributes
    ----------
    scores
        From lists, as a matrix of genes by lists, to scores of the same shape.
    amounts
        How many partners, sets or terms each gene has; None for measurements.
    sets
        Boolean, genes by sets, if the dataset is of that kind.
    """

    dataset: str
    kind: str
    scores: Callable[[np.ndarray], np.ndarray]
    amounts: np.ndarray | None = None
    sets: Matrix | None = None


class Ridge:
    """Ridge regression with an intercept, of each list on the rows. Gives the centred fit."""

    def __init__(self, rows: Matrix) -> None:
        self.rows, self.inverse = rows, None
        self.means = np.asarray(rows.mean(axis=0), np.float32)
        if isinstance(rows, np.ndarray) and rows.shape[1] <= WIDEST_TO_INVERT:
            centred = rows - self.means
            self.inverse = np.linalg.inv(centred.T @ centred + PENALTY * np.eye(rows.shape[1]))

    def __call__(self, lists: np.ndarray) -> np.ndarray:
        members = np.flatnonzero(lists.any(axis=1))
        target = self.rows[members].T @ lists[members] - np.outer(self.means, lists.sum(axis=0))
        weights = self._solve(target) if self.inverse is None else self.inverse @ target
        return self._fitted(weights.astype(np.float32))

    def _fitted(self, weights: np.ndarray) -> np.ndarray:
        return self.rows @ weights - self.means @ weights

    def _solve(self, residual: np.ndarray) -> np.ndarray:
        """Conjugate gradients. Each list takes its own steps, so none learns of another's genes."""
        weights, direction = np.zeros_like(residual), residual
        length = _dots(residual, residual)
        for _ in range(STEPS):
            change = self.rows.T @ self._fitted(direction) + PENALTY * direction
            step = length / _dots(direction, change)
            weights, residual = weights + step * direction, residual - step * change
            before, length = length, _dots(residual, residual)
            direction = residual + length / before * direction
        return weights


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of each pair of columns; never quite zero, so that a solved list can be divided by it."""
    return np.einsum("ij,ij->j", first, second) + np.float32(1e-20)


def view_scorer(dataset: str, view: View) -> Scorer:
    if view.kind in ("levels", "modules"):
        return Scorer(dataset, view.kind, Ridge(view.rows))
    # At unit length, a hub would count for no more than a gene with one partner.
    present = view.rows != 0
    amounts = np.asarray(present.sum(axis=1))
    squares = np.sqrt(amounts)
    lengths = np.sqrt(squares * np.count_nonzero(amounts) / max(squares.sum(), 1))
    rows = sparse.diags_array(lengths.astype(np.float32)) @ view.rows
    rows = rows if isinstance(rows, np.ndarray) else compact(rows)
    return Scorer(
        dataset, view.kind, Ridge(rows), amounts, present if view.kind == "sets" else None
    )


def neighbour_scorer(dataset: str, graph: sparse.csr_array) -> Scorer:
    """One and two steps on a graph of nearest neighbours, which finds what no linear fit can."""
    return Scorer(dataset, "neighbours", lambda lists: graph @ (lists + 2 * (graph @ lists)))


def annotation_scorer(labels: Labels) -> Scorer:
    """Broad terms are left out: they add time and no accuracy."""
    kept = labels.sizes.between(2, LARGEST_TERM).to_numpy() & ~labels.ontology.is_root
    terms = labels.matrix[:, kept].tocsr().astype(np.float32)
    return view_scorer(ANNOTATIONS, View("annotations", unit_rows(rare_first(terms))))
