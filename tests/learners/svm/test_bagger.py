import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import binom
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from genefunc.learners.svm import dual, layout, newton
from genefunc.learners.svm.bagging import Bagger
from genefunc.learners.svm.median import median_of_rounds

SHAPES = ["narrow", "wide", "skewed", "sets", "mixed"]


def unit_rows(X):
    return X / np.maximum(np.linalg.norm(X, axis=1, keepdims=True), 1e-9)


def features(shape, n_genes, seed=0):
    random = np.random.default_rng(seed)
    if shape in ("narrow", "wide"):
        return unit_rows(random.normal(size=(n_genes, 8 if shape == "narrow" else 90)))
    if shape == "skewed":
        # A common level and a few long axes, as in expression data.
        return unit_rows(
            (random.normal(size=(n_genes, 70)) / range(1, 71)) @ random.random((70, 70)) ** 4
        )
    if shape == "sets":
        return unit_rows(random.random((n_genes, 120)) < 0.015)
    # Unequal values in columns of unequal density, so that a value in the wrong column shows.
    rare = random.random((n_genes, 150))
    rare *= random.random(rare.shape) < random.uniform(0.01, 0.15, 150)
    return np.hstack([unit_rows(rare), unit_rows(random.normal(size=(n_genes, 5)))])


def labels_for(X, n_positives, noise=1.0, seed=0):
    random = np.random.default_rng(seed)
    signal = X @ random.normal(size=X.shape[1])
    labels = np.zeros(len(X), np.int8)
    labels[
        np.argsort(signal + noise * signal.std() * random.normal(size=len(X)))[-n_positives:]
    ] = 1
    return labels


def bagger_of(X, train=None, **options):
    train = np.ones(len(X), bool) if train is None else train
    return Bagger(X, [f"gene{k}" for k in range(len(X))], train, **options)


def liblinear_scores(X, labels, counts, C):
    class_weights = np.where(labels == 1, (labels == 0).sum() / (labels == 1).sum(), 1)
    outputs = []
    for draws in counts:
        model = LinearSVC(loss="hinge", C=C, tol=1e-3, max_iter=10**6, random_state=0)
        bag = draws > 0
        model.fit(sparse.csr_matrix(X[bag]), labels[bag], (draws * class_weights)[bag])
        outputs.append(np.where(bag, np.nan, model.decision_function(X)))
    return np.nanmedian(outputs, axis=0)


def assert_like_liblinear(X, labels, rounds=5, **options):
    bagger = bagger_of(X, rounds=rounds, **options)
    scores, converged, _ = bagger.scores(labels[None])
    expected = liblinear_scores(X, labels, bagger.counts(labels), bagger.C)
    assert converged.all()
    # An error of this size leaves a correlation of 0.997.
    assert np.sqrt(np.mean((scores[0] - expected) ** 2)) <= 0.08 * max(expected.std(), 0.05)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n_positives", [3, 30, 200])
def test_scores_match_liblinear(shape, n_positives):
    X = features(shape, 400)
    assert_like_liblinear(X, labels_for(X, n_positives))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("case", ["zero rows", "twins", "separable", "unlabelled", "small C"])
def test_awkward_data(shape, case):
    X = features(shape, 300)
    labels = labels_for(X, 20, noise=0 if case == "separable" else 1)
    if case == "zero rows":
        X[::3] = 0
    if case == "twins":
        X[np.flatnonzero(labels == 0)[:100]] = np.tile(X[labels == 1], (5, 1))
    if case == "unlabelled":
        labels[::2] = -1
    assert_like_liblinear(X, labels, C={"separable": 100, "small C": 0.01}.get(case))


@pytest.mark.parametrize("shape", ["narrow", "mixed"])
@pytest.mark.parametrize("n_positives", [40, 2000])
def test_thousands_of_genes(shape, n_positives):
    X = features(shape, 5000)
    assert_like_liblinear(X, labels_for(X, n_positives), rounds=2, C=0.1)


@pytest.mark.parametrize("n_columns", [1, 31, 32, 63, 64, 65])
def test_columns_around_the_width_of_a_vector(n_columns):
    X = np.random.default_rng(0).normal(size=(500, n_columns)) / np.sqrt(n_columns)
    assert_like_liblinear(X, labels_for(X, 60), rounds=3)


@pytest.mark.parametrize("shape", ["narrow", "wide"])
def test_features_that_are_tiny_beside_the_bias(shape):
    X = features(shape, 60) / 30
    assert_like_liblinear(X, labels_for(X, 10), rounds=2)


@pytest.mark.parametrize("n_columns", [20, 80])
def test_rows_of_very_unequal_lengths(n_columns):
    random = np.random.default_rng(0)
    X = random.normal(size=(500, n_columns)) * random.lognormal(size=(500, 1))
    assert_like_liblinear(X, labels_for(X, 100), rounds=2)


def test_columns_too_many_to_rotate(monkeypatch):
    monkeypatch.setattr(layout, "_MOST_ROTATED", 0)
    X = features("skewed", 300)
    assert_like_liblinear(X, labels_for(X, 20))


def test_three_positives_under_a_hard_margin():
    X = features("narrow", 400)
    assert_like_liblinear(X, labels_for(X, 3, noise=0), C=1000)


@pytest.mark.parametrize("X", [np.zeros((30, 4)), np.zeros((30, 0)), np.ones((30, 100))])
def test_rows_that_are_all_alike_score_zero(X):
    scores, converged, _ = bagger_of(X).scores([np.arange(30) < 5])
    assert converged.all()
    assert abs(scores).max() < 1e-3


def test_default_c_counts_empty_rows_and_only_training_genes():
    X = np.array([[3.0, 4], [0, 0], [1, 0], [100, 100]])
    assert pytest.approx(1 / 4) == bagger_of(X, np.array([True, True, True, False])).C


@pytest.mark.parametrize("shape", SHAPES)
def test_results_are_the_same_to_the_bit(shape):
    X, train = features(shape, 300), np.arange(300) % 7 > 0
    labels = np.array([labels_for(X, size, seed=size) for size in (5, 40, 12, 100)])
    bagger = bagger_of(X, train, rounds=40)
    scores = bagger.scores(labels).scores

    assert np.array_equal(bagger.scores(labels[::-2]).scores, scores[::-2])
    assert np.array_equal(bagger_of(X, train, rounds=40, threads=3).scores(labels).scores, scores)
    parts = [bagger.round_outputs(labels, part).outputs for part in (range(1), range(1, 35))]
    parts.append(bagger_of(X, train, rounds=40).round_outputs(labels, range(35, 40)).outputs)
    assert np.array_equal(median_of_rounds(np.concatenate(parts, axis=1)), scores)
    assert np.array_equal(bagger.scores(np.where(train, labels, 1 - labels)).scores, scores)

    order = np.random.default_rng(0).permutation(300)
    genes = [f"gene{k}" for k in order]
    shuffled = Bagger(sparse.csr_array(X[order]), genes, train[order], rounds=40)
    assert np.array_equal(shuffled.scores(labels[:, order]).scores, scores[:, order])
    assert not np.array_equal(bagger_of(X, train, rounds=40, seed=1).scores(labels).scores, scores)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_genes_own_label_does_not_reach_its_score(shape):
    random, labels = np.random.default_rng(0), np.zeros((200, 500), np.int8)
    for term in labels:
        term[random.choice(500, random.integers(3, 11), replace=False)] = 1
    scores = bagger_of(features(shape, 500)).scores(labels).scores
    assert np.mean([roc_auc_score(*pair) for pair in zip(labels, scores, strict=True)]) <= 0.53


@pytest.mark.parametrize("shape", ["narrow", "skewed", "mixed"])
def test_weights_give_the_outputs(shape):
    X = np.hstack([np.zeros((200, 1)), features(shape, 200)])
    bagger, labels = bagger_of(X, np.arange(200) < 150), labels_for(X, 30)[None]
    outputs, _, weights = bagger.round_outputs(labels, range(25), weights=True)
    expected = weights[0, :, :-1] @ X.T + weights[0, :, -1:]
    expected[bagger.counts(labels[0]) > 0] = np.nan
    np.testing.assert_allclose(outputs[0], expected, atol=1e-4)
    np.testing.assert_allclose(bagger.scores(labels, weights=True).weights, weights.mean(axis=1))


@pytest.mark.parametrize("shape", ["narrow", "wide"])
def test_failure_to_converge_is_reported(shape, monkeypatch):
    monkeypatch.setattr(dual, "MAX_SWEEPS", 2)
    monkeypatch.setattr(newton, "MAX_STEPS", 2)
    X = features(shape, 300)
    scores, converged, _ = bagger_of(X).scores(labels_for(X, 30)[None])
    assert not converged[0]
    assert np.isfinite(scores).all()


def test_a_term_that_lacks_a_class_has_no_scores():
    X = features("narrow", 50)
    labels = np.array([np.zeros(50), labels_for(X, 1), np.ones(50), -np.ones(50)], np.int8)
    scores = bagger_of(X).scores(labels).scores
    assert np.isnan(scores[[0, 2, 3]]).all()
    assert np.isfinite(scores[1]).all()
    assert np.isnan(bagger_of(X, np.zeros(50, bool)).scores(labels).scores).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": [[np.nan], [1]]}, "NaN"),
        ({"gene_ids": "aa"}, "distinct"),
        ({"train": [True]}, "every gene"),
        ({"rounds": 1}, "at least 2"),
        ({"C": 0}, "positive"),
        ({"labels": [[0, 2]]}, "integers"),
        ({"labels": [0, 1]}, "terms by 2 genes"),
    ],
)
def test_bad_arguments_are_named(changes, message):
    arguments = {"X": [[0], [1]], "gene_ids": "ab", "train": [True, True]} | changes
    labels = arguments.pop("labels", [[0, 1]])
    with pytest.raises(ValueError, match=message):
        Bagger(**arguments).scores(labels)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([-1, 0, 0, 1]), min_size=1, max_size=80), st.integers(2, 70))
def test_bootstraps_are_stratified_and_leave_every_gene_out(labels, rounds):
    labels = np.array(labels)
    counts = bagger_of(np.ones((len(labels), 1)), rounds=rounds).counts(labels)
    assert (counts == 0).any(axis=0).all()
    assert not counts[:, labels < 0].any()
    for members in (labels == 0, labels == 1):
        # A class of one must sit out a round.
        totals = counts[:, members].sum(axis=1)[int(members.sum() == 1) :]
        assert (totals == members.sum()).all()


@pytest.mark.parametrize("size", [4, 400])
def test_draws_are_binomial(size):
    counts = bagger_of(np.ones((size, 1)), rounds=1000).counts(np.ones(size, int))
    shares = np.bincount(counts.ravel(), minlength=5)[:5] / counts.size
    np.testing.assert_allclose(shares, binom.pmf(range(5), size, 1 / size), atol=0.02)
    np.testing.assert_allclose(counts.mean(axis=0), 1, atol=0.15)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 70), st.integers(1, 70), st.floats(0, 1))
@pytest.mark.filterwarnings("ignore:All-NaN")
def test_median_of_rounds(rounds, n_genes, missing):
    random = np.random.default_rng(rounds)
    outputs = random.normal(size=(2, rounds, n_genes)).astype(np.float32).round(1)
    outputs[random.random(outputs.shape) < missing] = np.nan
    np.testing.assert_allclose(median_of_rounds(outputs), np.nanmedian(outputs, axis=1))


def test_jobs_do_not_pay_for_slow_imports():
    code = (
        "import sys, genefunc.learners.svm.bagging; print({'sklearn', 'pandas'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
