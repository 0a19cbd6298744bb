"""A linear head on the vectors, which all of an aspect's common terms share.

It is a ridge regression, kept as sums over the reference's proteins. So it is refitted without any
of them exactly and at once, and a trial never meets a label of the species that it hides.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from genefunc.sequences.reference import Aspect

PENALTY = 10.0
FEWEST_HOLDERS = 5
RAREST = 0.001


@dataclass(frozen=True)
class Head:
    """X is the proteins' places with a last column of ones, and Y their labels.

    Attributes
    ----------
    terms
        The aspect's terms that are Y's columns.
    gram, products
        X'X and X'Y.
    """

    terms: np.ndarray
    gram: np.ndarray
    products: np.ndarray

    @classmethod
    def fit(cls, aspect: Aspect, places: np.ndarray) -> "Head":
        terms = np.flatnonzero(aspect.held.sum(axis=0) >= _fewest(aspect))
        return cls(terms, *_sums(aspect, terms, places, aspect.known))

    def without(self, aspect: Aspect, places: np.ndarray, hidden: np.ndarray) -> "Head":
        """As if the marked proteins had never been studied."""
        gram, products = _sums(aspect, self.terms, places, aspect.known & hidden)
        products = self.products - products
        # That a term is common only among the hidden proteins would tell of their labels.
        common = products[-1] >= _fewest(aspect)
        return Head(self.terms[common], self.gram - gram, products[:, common])

    @cached_property
    def _factor(self) -> tuple[np.ndarray, bool]:
        penalties = np.append(np.full(len(self.gram) - 1, PENALTY), 1e-2)
        return linalg.cho_factor(self.gram + np.diag(penalties), check_finite=False)

    def __call__(
        self, places: np.ndarray, aspect: Aspect, copies: sparse.csr_array, known: np.ndarray
    ) -> np.ndarray:
        """Proteins by `terms`: roughly the chance of each.

        `copies` marks what each protein must not learn from, among the proteins that the head has
        seen, whose places are `known`. Woodbury's identity takes them out again.
        """
        solved = self._solve(_with_ones(places))
        weights = copies.multiply(aspect.known).astype(np.float32).tocsr()
        weights.eliminate_zeros()
        distinct, rows = np.unique(weights.indices, return_inverse=True)
        theirs = self._solve(design := _with_ones(known[distinct]))
        for protein in np.flatnonzero(np.diff(weights.indptr)):
            own = rows[part := slice(*weights.indptr[protein : protein + 2])]
            left = np.eye(len(own)) - design[own] @ theirs[own].T
            weights.data[part] = np.linalg.solve(left, design[own] @ solved[protein])
            solved[protein] += weights.data[part] @ theirs[own]
        removed = (weights @ aspect.held)[:, self.terms].toarray()
        return solved.astype(np.float32) @ self.products - removed

    def _solve(self, design: np.ndarray) -> np.ndarray:
        return linalg.cho_solve(self._factor, design.T, check_finite=False).T

    @property
    def frequencies(self) -> np.ndarray:
        return self.products[-1] / max(self.gram[-1, -1], 1)


def _fewest(aspect: Aspect) -> float:
    return max(FEWEST_HOLDERS, RAREST * aspect.known.sum())


def _with_ones(places: np.ndarray) -> np.ndarray:
    return np.column_stack([places, np.ones(len(places), np.float32)])


def _sums(
    aspect: Aspect, terms: np.ndarray, places: np.ndarray, marked: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.flatnonzero(marked)
    design = _with_ones(places[rows])
    return (design.T @ design).astype(float), (aspect.held[rows][:, terms].T @ design).T
