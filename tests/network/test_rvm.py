"""The relevance vector machine and its ensembles."""

import numpy as np
import pytest
from fastrvm import RVC
from scipy.special import expit
from sklearn.datasets import make_classification, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.estimator_checks import check_estimator

from genefunc.learners.levels import MISSING, Levels
from genefunc.learners.rvm.boosting import BoostedRVM
from genefunc.learners.rvm.classifier import RelevanceVectorClassifier
from genefunc.learners.rvm.evidence import fit_sparse
from genefunc.learners.rvm.kernels import JointKernel, SummedKernel, standard_ranks


def test_follows_scikit_learns_conventions():
    check_estimator(RelevanceVectorClassifier(), on_skip=None)


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_fastrvm(seed):
    X, y = make_moons(1200, noise=0.3, random_state=seed)
    ours = RelevanceVectorClassifier(gamma=1).fit(X[:200], y[:200])
    theirs = RVC(gamma=1.0, fit_intercept=True).fit(X[:200], y[:200])
    assert abs(len(ours.relevance_) - len(theirs.relevance_)) <= 2
    difference = ours.predict_proba(X)[:, 1] - expit(theirs.decision_function(X))
    assert np.abs(difference).mean() < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_ends_where_tipping_and_faul_stop(seed):
    """By their equations with dense inverses: the mode is found, and no alpha can do better."""
    X, y = make_classification(120, 5, flip_y=0.1, random_state=seed)
    basis, counts = rbf_kernel(X, gamma=0.3), np.random.default_rng(seed).integers(1, 3, len(y))
    fit = fit_sparse(basis, y, counts.astype(float))
    design, y = basis.T.repeat(counts, axis=0), y.repeat(counts)
    model = design[:, fit.chosen]
    outputs = model @ fit.weights
    chances = expit(outputs)
    np.testing.assert_allclose(model.T @ (y - chances), fit.precisions * fit.weights, atol=2e-3)

    noise = 1 / (chances * (1 - chances))
    targets = outputs + noise * (y - chances)

    def evidence(variances):
        covariance = np.diag(noise) + (design * variances) @ design.T
        fitted = targets @ np.linalg.solve(covariance, targets)
        return -(np.linalg.slogdet(covariance)[1] + fitted) / 2

    variances = np.zeros(len(basis))
    variances[fit.chosen] = 1 / fit.precisions
    reached = evidence(variances)
    for function, column in enumerate(design.T):
        others = np.where(np.arange(len(basis)) == function, 0, variances)
        solved = np.linalg.solve(np.diag(noise) + (design * others) @ design.T, column)
        s, q = column @ solved, targets @ solved
        others[function] = max(q * q - s, 0) / s**2
        assert evidence(others) < reached + 5e-3


def test_kernels_are_those_of_the_paper():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((40, 3)) < 0.3, np.nan, rng.normal(size=(40, 3)))
    codes = Levels(X).codes(X)
    assert ((codes == MISSING) == np.isnan(X.T)).all()
    ranks = standard_ranks(codes)
    points = np.take_along_axis(ranks, codes, axis=1)
    known = np.where(codes == MISSING, np.nan, points)
    np.testing.assert_allclose([np.nanmean(known, 1) + 1, np.nanstd(known, 1)], 1)

    def summed(values):
        return np.nansum(np.exp(-2 * (values[:, :, None] - values[:, None]) ** 2), axis=0)

    weights = rng.normal(size=(5, 2)).astype(np.float32)
    for kernel, expected in [
        (SummedKernel(ranks, 2, impute=False), summed(known)),
        (SummedKernel(ranks, 2, impute=True), summed(points)),
        (JointKernel(ranks, 2), rbf_kernel(points.T, gamma=2 / 3)),
    ]:
        np.testing.assert_allclose(kernel.among(codes), expected, atol=1e-5)
        found = kernel.weighted(codes[:, :5], weights, codes)
        np.testing.assert_allclose(found, expected[:, :5] @ weights, atol=1e-4)


def test_boosting_improves_on_one_small_machine():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 6))
    y = X.sum(axis=1) > 0
    one, many = (
        BoostedRVM(sample_size=40, rounds=rounds, random_state=0).fit(X[:3000], y[:3000])
        for rounds in (1, 20)
    )
    assert many.score(X[3000:], y[3000:]) > one.score(X[3000:], y[3000:]) + 0.03


def test_fourteen_features_give_the_papers_double_ensemble():
    X, y = make_classification(100, 14, random_state=0)
    X[:, 0] = np.nan
    model = BoostedRVM(features_per_model="log2", sample_size=30, rounds=1, random_state=0)
    assert [len(set(subset)) for subset in model.fit(X, y).subsets_] == [4] * 14
    assert np.isfinite(model.decision_function(X)).all()
    single = model.set_params(features_per_model=1).fit(X, y).subsets_
    assert np.concatenate(single).tolist() == list(range(14))
