"""Plain float64 solvers that share no code with the package and stop on a small duality gap.

Both minimise |w|^2 / 2 + sum of cost * max(0, 1 - z.w), where a row z is a gene's features and a
one, times its label's sign. liblinear cannot be the reference: it rarely converges on these data.
"""

import numpy as np
from numba import njit
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

GAP = 1e-4
MOST_DENSE_COLUMNS = 100


def objective(Z, costs, w):
    return w @ w / 2 + costs @ np.maximum(0, 1 - Z @ w)


def is_solved(Z, costs, w, alpha, gap):
    v, primal = Z.T @ alpha, objective(Z, costs, w)
    return primal - (alpha.sum() - v @ v / 2) <= gap * primal


def interior_point(Z, costs):
    """Mehrotra's method on the dual, whose Newton system has the size of a row."""
    alpha, below, above = costs / 2, np.ones(len(costs)), np.ones(len(costs))
    w = np.zeros(Z.shape[1])
    for _ in range(200):
        if is_solved(Z, costs, w, alpha, GAP / 100):
            return w
        room = costs - alpha
        mobility = 1 / (below / alpha + above / room)
        scaled = Z * np.sqrt(mobility)[:, None]
        factor = cho_factor(scaled.T @ scaled + np.eye(len(w)))
        low = high = 0
        for is_corrector in (False, True):
            pull = 1 - Z @ w + low / alpha - high / room
            d_w = cho_solve(factor, Z.T @ (alpha + mobility * pull) - w)
            d_alpha = mobility * (pull - Z @ d_w)
            d_below = (low - below * d_alpha) / alpha - below
            d_above = (high + above * d_alpha) / room - above
            shrinkage = (-d_alpha / alpha, d_alpha / room, -d_below / below, -d_above / above)
            length = 0.99 / max(0.99, *map(np.max, shrinkage))
            if not is_corrector:
                centre = (1 - length) ** 2 * (alpha @ below + room @ above) / (2 * len(costs))
                low, high = centre - length * d_alpha * d_below, centre + length * d_alpha * d_above
        w, alpha = w + length * d_w, alpha + length * d_alpha
        below, above = below + length * d_below, above + length * d_above
    raise RuntimeError("the reference did not converge")


@njit(fastmath=True)
def descend(starts, columns, values, norms, costs, visits, alpha, w):
    for row in visits:
        margin = 0.0
        for at in range(starts[row], starts[row + 1]):
            margin += values[at] * w[columns[at]]
        change = min(max(1.5 * (1 - margin) / norms[row], -alpha[row]), costs[row] - alpha[row])
        if change:
            alpha[row] += change
            for at in range(starts[row], starts[row + 1]):
                w[columns[at]] += change * values[at]


def coordinate_descent(Z, costs):
    """Dual coordinate descent on the rows that are near the margin, costly rows more often."""
    random, norms = np.random.default_rng(0), Z.power(2).sum(axis=1)
    arrays = Z.indptr.astype(np.uint32), Z.indices.astype(np.uint32), Z.data, norms, costs
    alpha, w = np.zeros(len(costs)), np.zeros(Z.shape[1])
    for number in range(2000):
        if is_solved(Z, costs, w, alpha, GAP):
            return w
        margins = Z @ w
        near = np.flatnonzero(
            ((alpha > 0) | (margins < 1.02)) & ((alpha < costs) | (margins > 0.98))
        )
        costly = near[costs[near] > 2 * costs.mean()]
        pool = np.concatenate([near, np.resize(costly, len(near) // 3 if len(costly) else 0)])
        descend(*arrays, random.choice(pool, len(pool) * min(1 + 5 * number, 100)), alpha, w)
    raise RuntimeError("the reference did not converge")


def signed_rows(X, labels):
    """The distinct rows Z, and the one that each gene has."""
    Z = sparse.hstack([sparse.csr_array(X), np.ones((len(labels), 1))], format="csr")
    Z = sparse.diags_array(np.where(labels == 1, 1.0, -1.0)) @ Z
    fingerprints = Z @ np.random.default_rng(0).normal(size=Z.shape[1])
    _, first, row_of_gene = np.unique(fingerprints, return_index=True, return_inverse=True)
    return Z[first], row_of_gene


def solve(Z, costs):
    """The weights, with the bias last."""
    Z, costs = Z[costs > 0], costs[costs > 0]
    if Z.shape[1] <= MOST_DENSE_COLUMNS or Z.nnz > np.prod(Z.shape) / 2:
        return interior_point(Z.toarray(), costs)
    return coordinate_descent(Z, costs)
