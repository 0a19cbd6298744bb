"""Sparse Bayesian logistic regression by fast marginal-likelihood maximisation.

Tipping and Faul (2003) add, re-estimate or delete one basis function at a time, and find the
posterior mode again after each step. Two changes save most of that work and keep its fixed points:
steps are taken among a working set of promising functions, and several share one Laplace
approximation. A pass over all functions renews the working set, and says when no step is left.

Priors are held as variances, 1 / alpha, so that a function outside the model simply has zero.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.linalg import lapack
from scipy.special import expit

TOLERANCE = 1e-3
MAX_PASSES = 100
CANDIDATES = 48
MAX_NEWTON_STEPS = 50
REFITS_PER_PASS = 3
GAIN_PER_REFIT = 8.0
# Functions have unit length. One with less sparsity than this lies within the model's span.
LEAST_SPARSITY = 1e-9
# Separable classes would drive a variance up without end.
MOST_VARIANCE = 1e8


class SparseFit(NamedTuple):
    """The chosen basis functions, with their weights' posterior mode and prior precisions."""

    chosen: np.ndarray
    weights: np.ndarray
    precisions: np.ndarray
    passes: int
    converged: bool


class _Mode(NamedTuple):
    """The posterior mode. `factor` is the lower Cholesky factor of the Hessian there."""

    weights: np.ndarray
    outputs: np.ndarray
    residuals: np.ndarray
    curvature: np.ndarray
    factor: np.ndarray


def fit_sparse(
    basis: np.ndarray,
    y: np.ndarray,
    counts: np.ndarray,
    tol: float = TOLERANCE,
    max_passes: int = MAX_PASSES,
) -> SparseFit:
    """Choose among the rows of `basis`, functions by examples, to explain the zeros and ones `y`.

    An example stands for `counts` equal ones. The fit has converged when no step would add `tol`
    to the log marginal likelihood.
    """
    squares = basis * basis
    lengths = np.sqrt(squares @ counts.astype(basis.dtype), dtype=np.float64)
    scales = 1 / np.where(lengths > 0, lengths, np.inf)
    chosen, variances, model = np.zeros(0, np.intp), np.zeros(0), np.zeros((0, len(y)))
    mode = _find_mode(model, y, counts, variances, np.zeros(0))
    settled = True
    for passes in range(1, max_passes + 1):
        gains = _gains_of_adding(basis, squares, scales, model, mode)
        gains[chosen] = 0
        # Laplace's approximation moves with the model, so that two steps can undo each other for
        # ever. A slowly rising bar ends such cycles.
        bar = tol * 1.5 ** max(passes - 12, 0)
        if settled and gains.max() <= bar:
            break
        working = np.concatenate([chosen, _promising(gains, bar)])
        design = basis[working] * scales[working, None]
        variances = np.concatenate([variances, np.zeros(len(working) - len(chosen))])
        active = np.arange(len(chosen))
        for _ in range(REFITS_PER_PASS):
            rooted = design * np.sqrt(mode.curvature)
            quality = design @ (mode.curvature * mode.outputs + mode.residuals)
            if settled := not _take_steps(rooted @ rooted.T, quality, variances, bar):
                break
            active = np.flatnonzero(variances)
            start = variances[active] * quality[active]
            mode = _find_mode(design[active], y, counts, variances[active], start)
        chosen, variances, model = working[active], variances[active], design[active]
    else:
        settled = False
    order, scale = np.argsort(chosen), scales[chosen]
    weights, precisions = mode.weights * scale, 1 / (variances * scale**2)
    return SparseFit(chosen[order], weights[order], precisions[order], passes, settled)


def _find_mode(
    model: np.ndarray, y: np.ndarray, counts: np.ndarray, variances: np.ndarray, weights: np.ndarray
) -> _Mode:
    """Newton's method, halving a step that overshoots."""

    def loss(weights: np.ndarray) -> float:
        outputs = weights @ model
        return counts @ (np.logaddexp(0, outputs) - y * outputs) + weights**2 @ (0.5 / variances)

    for _ in range(MAX_NEWTON_STEPS):
        outputs = weights @ model
        chances = expit(outputs)
        residuals, curvature = counts * (y - chances), counts * chances * (1 - chances)
        hessian = (model * curvature) @ model.T
        if not len(weights):
            return _Mode(weights, outputs, residuals, curvature, hessian)
        hessian.flat[:: len(weights) + 1] += 1 / variances
        gradient = model @ residuals - weights / variances
        factor, step, _ = lapack.dposv(hessian, gradient, lower=True)
        mode = _Mode(weights, outputs, residuals, curvature, factor)
        if (decrement := step @ gradient) < 1e-6:
            break
        if decrement > 1:
            before = loss(weights)
            while loss(weights + step) > before:
                step /= 2
        weights = weights + step
    return mode


def _gains_of_adding(
    basis: np.ndarray, squares: np.ndarray, scales: np.ndarray, model: np.ndarray, mode: _Mode
) -> np.ndarray:
    """What each function would add to the log marginal likelihood, if it is not in the model."""
    whitened = model * mode.curvature
    if len(model):
        whitened = np.tril(lapack.dtrtri(mode.factor, lower=True)[0]) @ whitened
    products = basis @ np.vstack([mode.residuals, whitened], dtype=basis.dtype).T
    quality, shared = products[:, 0] * scales, products[:, 1:]
    own = squares @ mode.curvature.astype(basis.dtype)
    sparsity = (own - np.einsum("ij,ij->i", shared, shared)) * scales**2
    # The difference is no more exact than its terms.
    floor = LEAST_SPARSITY + 4 * np.finfo(basis.dtype).eps * own * scales**2
    ratio = np.maximum(quality**2 / np.maximum(sparsity, floor), 1)
    return (ratio - 1 - np.log(ratio)) / 2


def _promising(gains: np.ndarray, bar: float) -> np.ndarray:
    """The best functions resemble each other, so lesser ones are taken too, ever more thinly."""
    ranked = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > bar)]
    if len(ranked) <= CANDIDATES:
        return ranked
    places = np.arange(CANDIDATES)
    return ranked[places + (len(ranked) - CANDIDATES) * places**3 // CANDIDATES**3]


@njit(cache=True, nogil=True, error_model="numpy")
def _take_steps(gram: np.ndarray, quality: np.ndarray, variances: np.ndarray, bar: float) -> int:
    """Take the best step, again and again, under one Laplace approximation, and count them.

    `gram` and `quality` come in as Phi' C^-1 Phi and Phi' C^-1 t of the empty model, and are kept
    up to date. The paper's S is then the diagonal of `gram`, and its Q is `quality`.
    """
    for function in range(len(variances)):
        if variances[function]:
            _widen(gram, quality, function, variances[function])
    steps, gained = 0, 0.0
    while gained < GAIN_PER_REFIT and steps < 1000:
        best, best_gain, best_variance = -1, bar if steps == 0 else bar / 4, 0.0
        for function in range(len(variances)):
            now = variances[function]
            without = 1 - now * gram[function, function]
            s, q = gram[function, function] / without, quality[function] / without
            if not s > LEAST_SPARSITY:
                continue
            then = min(max(q * q - s, 0.0) / (s * s), MOST_VARIANCE)
            if then == now:
                continue
            fit = q * q * (then / (1 + then * s) - now / (1 + now * s))
            gain = (fit - np.log((1 + then * s) / (1 + now * s))) / 2
            if then == 0:  # Deletions go first, however little they gain.
                best, best_gain, best_variance = function, gain, then
                break
            if gain > best_gain:
                best, best_gain, best_variance = function, gain, then
        if best < 0:
            break
        _widen(gram, quality, best, best_variance - variances[best])
        variances[best] = best_variance
        steps, gained = steps + 1, gained + best_gain
    return steps


@njit(cache=True, nogil=True, error_model="numpy")
def _widen(gram: np.ndarray, quality: np.ndarray, function: int, change: float) -> None:
    """Sherman and Morrison's update of C^-1 when one function's prior variance changes."""
    column = gram[function].copy()
    kappa, own = change / (1 + change * column[function]), quality[function]
    for row in range(len(column)):
        share = kappa * column[row]
        quality[row] -= share * own
        for other in range(len(column)):
            gram[row, other] -= share * column[other]
