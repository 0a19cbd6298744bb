"""Hard-margin linear SVMs (Barutcuoglu et al. 2006, section 3.1), solved by an active set.

The SVM minimises |w|^2 / 2 + sum of slack^2 / (2 ridge), with a free bias. The ridge is so small
that this is the hard margin where the classes can be separated. Where they cannot, it is the
plane with the least squared shortfall from the margin.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from genefunc.errors import GenefuncError
from genefunc.learners.bagged import Fit, PlainBagger

RIDGE = 1e-7
"""As a share of a row's mean squared length."""
TOLERANCE = 1e-6
MOST_SUPPORT = 6000
MOST_GENES_OF_A_GRAM_MATRIX = 4000
_DENSE_SHARE = 0.1
_FEWEST_ADDED = 40


class Plane(NamedTuple):
    """w is the sum of the `support` rows times their `coefficients`, which have their signs."""

    support: np.ndarray
    coefficients: np.ndarray
    bias: float

    @property
    def dual(self) -> float:
        """Twice the dual objective, for a plane that is the best on its support."""
        return float(np.abs(self.coefficients).sum())


class Rows:
    """A matrix whose well-filled columns are kept dense."""

    def __init__(self, X: sparse.csr_array) -> None:
        self.filled = np.bincount(X.indices, minlength=X.shape[1]) > _DENSE_SHARE * X.shape[0]
        self.dense, self.rest = X[:, self.filled].toarray(), X[:, ~self.filled]
        self.ridge = RIDGE * (X.data @ X.data / X.shape[0] or 1)
        small = X.shape[0] <= MOST_GENES_OF_A_GRAM_MATRIX
        self._gram = self._products(np.arange(X.shape[0])) if small else None

    def gram(self, rows: np.ndarray) -> np.ndarray:
        return self._products(rows) if self._gram is None else self._gram[rows[:, None], rows]

    def weights(self, plane: Plane) -> np.ndarray:
        weights = np.empty(len(self.filled))
        weights[self.filled] = plane.coefficients @ self.dense[plane.support]
        weights[~self.filled] = plane.coefficients @ self.rest[plane.support]
        return weights

    def _products(self, rows: np.ndarray) -> np.ndarray:
        dense, rest = self.dense[rows], self.rest[rows]
        products = dense @ dense.T
        shared = (rest @ rest.T).tocoo()
        products[shared.row, shared.col] += shared.data
        return products


def solve(rows: Rows, signs: np.ndarray, counts: np.ndarray) -> Plane:
    """The optimum for the rows with a count.

    Each step adds the rows that most violate the margin, and drops all whose multiplier turns
    negative. If that gains nothing, steps become those of Lawson and Hanson, which always gain.
    """
    drawn = np.flatnonzero(counts)
    dense, rest = rows.dense[drawn], rows.rest[drawn]
    plane = Plane(drawn[:0], np.zeros(0), 0.0)
    added = np.concatenate([drawn[signs[drawn] == sign][:_FEWEST_ADDED] for sign in (-1, 1)])
    careful = False
    while len(added):
        trial = _improve(rows, signs, counts, plane, added, careful)
        if trial.dual > plane.dual or not len(plane.support):
            plane = trial
        elif careful:
            break  # Rounding hides whatever is left to gain.
        else:
            careful = True
        weights = rows.weights(plane)
        outputs = dense @ weights[rows.filled] + rest @ weights[~rows.filled] + plane.bias
        margins = signs[drawn] * outputs
        margins[np.searchsorted(drawn, plane.support)] = 1
        violators = np.flatnonzero(margins < 1 - TOLERANCE)
        worst = violators[np.argsort(margins[violators], kind="stable")]
        added = drawn[worst[: max(_FEWEST_ADDED, len(plane.support) // 2)]]
    return plane


def _improve(
    rows: Rows,
    signs: np.ndarray,
    counts: np.ndarray,
    plane: Plane,
    added: np.ndarray,
    careful: bool,
) -> Plane:
    support = np.concatenate([plane.support, added])
    if len(support) > MOST_SUPPORT:
        raise GenefuncError(
            f"A hard margin would rest on over {MOST_SUPPORT:,} genes: these data are far from "
            "separable. Use the soft margin, `svm: {classifier: linear}`."
        )
    gram = rows.gram(support)
    gram.flat[:: len(gram) + 1] += rows.ridge / counts[support]
    multipliers = np.concatenate([np.abs(plane.coefficients), np.zeros(len(added))])
    while True:
        # The support lies on the margin, and its coefficients sum to zero.
        factor = linalg.cho_factor(gram.T, lower=True, check_finite=False)
        sides = np.stack([signs[support], np.ones(len(support))])
        to_signs, to_ones = linalg.cho_solve(factor, sides.T, check_finite=False).T
        bias = to_signs.sum() / to_ones.sum()
        wanted = signs[support] * (to_signs - bias * to_ones)
        if not (dropped := wanted < 0).any() or len(set(signs[support])) < 2:
            return Plane(support, signs[support] * wanted, bias)
        if careful:
            reach = np.full(len(support), np.inf)
            reach[dropped] = multipliers[dropped] / (multipliers - wanted)[dropped]
            multipliers = np.maximum(multipliers + reach.min() * (wanted - multipliers), 0)
            dropped = reach == reach.min()
        kept = ~dropped
        support, multipliers, gram = support[kept], multipliers[kept], gram[kept][:, kept]


class HardMarginBagger(PlainBagger):
    """A round counts as converged if it separates the genes that it drew."""

    @cached_property
    def _all(self) -> Rows:
        return Rows(self.X[self.train])

    def fit_rounds(self, labels: np.ndarray, counts: np.ndarray) -> Iterator[Fit]:
        signs = np.where(labels[self.train] == 1, 1.0, -1.0)
        for drawn in counts[:, self.train]:
            plane = solve(self._all, signs, drawn)
            weights = self._all.weights(plane)
            outputs = self.X @ weights + plane.bias
            separated = (signs * outputs[self.train])[drawn > 0].min() > 0
            yield Fit(outputs, separated, np.append(weights, plane.bias))
