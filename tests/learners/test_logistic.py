import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from genefunc.learners.logistic import fit_logistic


def problem(seed):
    rng = np.random.default_rng(seed)
    design = np.vstack([np.ones(300), rng.normal(size=(4, 300)) + rng.normal(size=300)])
    labels = rng.normal(size=5) @ design + rng.logistic(size=300) > 0
    return rng, design, labels, rng.integers(1, 9, 300)


def test_it_agrees_with_scikit_learn():
    _, design, labels, weights = problem(0)
    found = fit_logistic(design, labels, weights, precision=np.array([1e-8, 4, 4, 4, 4]))
    oracle = LogisticRegression(C=0.25, tol=1e-8).fit(design[1:].T, labels, weights)
    np.testing.assert_allclose(found, [*oracle.intercept_, *oracle.coef_[0]], atol=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_offsets_bounds_and_prior_agree_with_scipy(seed):
    rng, design, labels, weights = problem(seed)
    offsets, prior, least = rng.normal(size=300), rng.normal(size=5), [-np.inf, *[0.1] * 4]

    def loss(point):
        margins = np.where(labels, -1, 1) * (point @ design + offsets)
        return weights @ np.logaddexp(0, margins) + np.sum((point - prior) ** 2)

    expected = minimize(loss, np.ones(5), bounds=[(low, None) for low in least], tol=1e-12).x
    found = fit_logistic(design, labels, weights, offsets, prior, 2.0, np.array(least))
    np.testing.assert_allclose(found, expected, atol=1e-3)
