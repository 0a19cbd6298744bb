"""The relevance vector machine as a scikit-learn classifier."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from genefunc.learners.binary import BinaryClassifier
from genefunc.learners.rvm.evidence import MAX_PASSES, TOLERANCE, fit_sparse
from genefunc.learners.rvm.kernels import radial_kernel

MAX_EXAMPLES = 20_000


class RelevanceVectorClassifier(BinaryClassifier):
    """A sparse Bayesian kernel classifier.

    Parameters
    ----------
    kernel
        `rbf`, `linear`, `precomputed`, or a function of two arrays of examples.
    gamma
        Of the radial kernel. By default 1 / (features * variance of X), as in scikit-learn's SVC.
    tol
        Fitting ends when no step would add this much to the log marginal likelihood.
    max_iter
        The most passes over all examples.

    Attributes
    ----------
    relevance_, relevance_vectors_
        The training rows that the model keeps, by number and by value.
    dual_coef_, alpha_
        Their weights, and the precisions of the weights' priors.
    intercept_
        The bias, which is pruned to zero like any other weight.

    References
    ----------
    Tipping and Faul (2003), Fast marginal likelihood maximisation for sparse Bayesian models.

    Examples
    --------
    >>> X, y = [[0.0], [0.2], [0.4], [1.6], [1.8], [2.0]], [0, 0, 0, 1, 1, 1]
    >>> RelevanceVectorClassifier().fit(X, y).predict([[0.1], [1.9]])
    array([0, 1])
    """

    def __init__(
        self,
        kernel: str | Callable[[np.ndarray, np.ndarray], np.ndarray] = "rbf",
        gamma: float | None = None,
        tol: float = TOLERANCE,
        max_iter: int = MAX_PASSES,
    ) -> None:
        self.kernel, self.gamma, self.tol, self.max_iter = kernel, gamma, tol, max_iter

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        y = self._encode(y)
        if not (callable(self.kernel) or self.kernel in ("rbf", "linear", "precomputed")):
            raise ValueError("kernel should be rbf, linear, precomputed or a function")
        if self.max_iter < 1 or self.tol <= 0 or (self.gamma is not None and self.gamma <= 0):
            raise ValueError("gamma, tol and max_iter should be positive")
        if self.kernel == "precomputed" and X.shape[0] != X.shape[1]:
            raise ValueError("a precomputed kernel should be square")
        if len(X) > MAX_EXAMPLES:
            raise ValueError(f"one RVM takes {MAX_EXAMPLES:,} examples at most; use BoostedRVM")
        self.gamma_ = self.gamma or 1 / (X.shape[1] * (X.var() or 1))
        kernel = X.T if self.kernel == "precomputed" else self._kernel(X, X)
        basis = np.vstack([kernel, np.ones(len(X), kernel.dtype)])
        fit = fit_sparse(basis, y, np.ones(len(X)), self.tol, self.max_iter)
        if not fit.converged:
            warnings.warn("The RVM did not converge; raise max_iter.", ConvergenceWarning, 2)
        is_vector = fit.chosen < len(X)
        self.relevance_, self.n_iter_ = fit.chosen[is_vector], fit.passes
        self.relevance_vectors_ = X[self.relevance_]
        self.dual_coef_, self.alpha_ = fit.weights[is_vector], fit.precisions[is_vector]
        self.intercept_ = fit.weights[~is_vector].sum()
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        if not len(self.relevance_):
            return np.full(len(X), self.intercept_)
        if self.kernel == "precomputed":
            return X[:, self.relevance_] @ self.dual_coef_ + self.intercept_
        return self.dual_coef_ @ self._kernel(self.relevance_vectors_, X) + self.intercept_

    def _kernel(self, centres: np.ndarray, X: np.ndarray) -> np.ndarray:
        if callable(self.kernel):
            return np.asarray(self.kernel(centres, X), np.float64)
        return radial_kernel(centres, X, self.gamma_) if self.kernel == "rbf" else centres @ X.T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags
