import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from genefunc.bayes.evidence import Gaussians
from genefunc.bayes.naive import Bins
from genefunc.model.coded import Coded

outputs = st.lists(st.floats(-3, 3, width=32), min_size=1, max_size=30)
GRID = np.linspace(-6, 6, 400, dtype=np.float32)


def labelled(negatives, positives):
    labels = np.repeat([0, 1], [len(negatives), len(positives)])
    return np.concatenate([negatives, positives]).astype(np.float32), labels


def ten_bins(scores, labels):
    return Bins.fit(Coded.of(scores), labels, 10)


def test_the_ratio_is_that_of_the_two_normal_densities():
    rng = np.random.default_rng(0)
    negatives, positives = rng.normal(-1, 0.4, 500), rng.normal(0.5, 0.9, 40)
    fit, x = Gaussians.fit(*labelled(negatives, positives)), np.linspace(-0.9, 1, 20)
    expected = norm(*norm.fit(positives)).logpdf(x) - norm(*norm.fit(negatives)).logpdf(x)
    np.testing.assert_allclose(fit.log_ratio(x), expected, atol=1e-5)


@settings(derandomize=True, deadline=None)
@given(outputs, outputs)
@pytest.mark.parametrize("fit", [Gaussians.fit, ten_bins])
def test_a_higher_output_is_never_weaker_evidence(fit, negatives, positives):
    logs = fit(*labelled(negatives, positives)).log_ratio(GRID)
    assert np.isfinite(logs).all()
    assert (np.diff(logs) >= -1e-12).all()


@pytest.mark.parametrize("fit", [Gaussians.fit, ten_bins])
def test_unlabelled_genes_change_no_fit(fit):
    scores, labels = labelled(np.linspace(-2, 0, 50), np.linspace(-1, 1, 9))
    more = np.append(scores, np.float32([5, -9])), np.append(labels, [-1, -1])
    np.testing.assert_array_equal(fit(scores, labels).log_ratio(GRID), fit(*more).log_ratio(GRID))


def test_bins_approach_the_true_ratio_and_keep_the_ranking():
    rng = np.random.default_rng(0)
    scores, labels = labelled(rng.normal(0, 1, 50_000), rng.normal(1, 1, 20_000))
    bins = ten_bins(scores, labels)
    edges = np.array([-np.inf, *bins.edges, np.inf])
    truth = np.log(np.diff(norm(1).cdf(edges)) / np.diff(norm(0).cdf(edges)))
    np.testing.assert_allclose(bins.log_ratios, truth, atol=0.08)
    assert roc_auc_score(labels, bins.log_ratio(scores)) > roc_auc_score(labels, scores) - 0.01


def test_constant_outputs_say_nothing():
    bins = ten_bins(*labelled([0.5] * 30, [0.5] * 5))
    np.testing.assert_allclose(bins.log_ratio(GRID), 0, atol=1e-12)
