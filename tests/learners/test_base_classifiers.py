import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from genefunc.errors import GenefuncError
from genefunc.learners import hard_margin
from genefunc.learners.choice import make_bagger

GENES = [f"G{number}" for number in range(150)]
TRAIN = np.arange(150) % 5 > 0


def problem(columns, seed=0):
    rng = np.random.default_rng(seed)
    X = np.hstack([rng.normal(size=(150, columns)), rng.random((150, 10 * columns)) < 0.03])
    labels = (X[:, 0] + rng.normal(size=150) > 1).astype(np.int8)
    labels[:7] = -1
    return X, labels


def first_round(X, labels, **choice):
    bagger = make_bagger(sparse.csr_array(X), GENES, TRAIN, rounds=3, **choice)
    counts = bagger.counts(labels)[0]
    linear = choice["classifier"] == "hard_margin"
    return counts, bagger.round_outputs(labels[None], range(1), weights=linear)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("most", [0, 1000], ids=["products as needed", "Gram matrix"])
def test_hard_margin_equals_libsvm(seed, most, monkeypatch):
    monkeypatch.setattr(hard_margin, "MOST_GENES_OF_A_GRAM_MATRIX", most)
    X, labels = problem(15, seed)
    counts, found = first_round(X, labels, classifier="hard_margin")
    oracle = SVC(kernel="linear", C=1e8, tol=1e-7).fit(X[counts > 0], labels[counts > 0])
    expected = np.where(counts, np.nan, oracle.decision_function(X))
    np.testing.assert_allclose(found.outputs[0, 0], expected, atol=1e-3)
    np.testing.assert_allclose(found.weights[0, 0, :-1], oracle.coef_[0], atol=1e-3)
    assert found.converged.all() and not counts[~TRAIN].any()


@pytest.mark.parametrize("seed", range(6))
def test_inseparable_classes_get_the_least_squared_shortfall(seed):
    X, labels = problem(2, seed)
    X = X[:, :2].round(seed % 2)
    counts, found = first_round(X, labels, classifier="hard_margin")

    def shortfall(plane):
        return counts @ np.maximum(1 - (2 * labels - 1) * (X @ plane[:-1] + plane[-1]), 0) ** 2

    least = optimize.minimize(shortfall, np.zeros(3)).fun
    assert shortfall(found.weights[0, 0]) == pytest.approx(least, rel=1e-4)
    assert not found.converged.any()


@pytest.mark.parametrize(
    ("choice", "oracle"),
    [
        ({"classifier": "logistic", "C": 0.1}, LogisticRegression(C=0.1)),
        ({"classifier": "rbf", "options": {"gamma": 0.2}}, SVC(gamma=0.2, class_weight="balanced")),
    ],
)
def test_a_named_classifier_is_fitted_to_the_bootstrap(choice, oracle):
    X, labels = problem(4)
    counts, found = first_round(X, labels, **choice)
    oracle.fit(X.repeat(counts, axis=0), labels.repeat(counts))
    expected = np.where(counts, np.nan, oracle.decision_function(X))
    np.testing.assert_allclose(found.outputs[0, 0], expected, atol=1e-3)


@pytest.mark.parametrize(
    "name",
    [
        "hard_margin",
        "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
        "sklearn.tree.ExtraTreeClassifier",
    ],
)
def test_scores_are_repeatable_and_blind_to_test_labels(name):
    X, labels = problem(4)
    both = np.stack([labels, np.where(TRAIN, labels, 1), np.zeros(150, np.int8)])
    scores = make_bagger(X, GENES, TRAIN, rounds=4, classifier=name, threads=2).scores(both).scores
    assert np.isfinite(scores[0]).all() and np.array_equal(scores[0], scores[1])
    assert scores[0, labels == 1].mean() > scores[0, labels == 0].mean()
    assert np.isnan(scores[2]).all()


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"classifier": "builtins.dict"}, "not linear, hard_margin"),
        ({"classifier": "sklearn.linear_model.Ridge"}, "not linear, hard_margin"),
        ({"classifier": "forest"}, "not linear, hard_margin"),
        ({"classifier": "rbf", "options": {"gama": 1}}, "gama"),
        ({"classifier": "rbf", "options": {"gamma": -1}}, "gamma"),
        ({"classifier": "linear", "options": {"gamma": 1}}, "do not apply"),
        ({"classifier": "hard_margin", "C": 1}, "does not apply"),
    ],
)
def test_a_wrong_choice_is_explained(choice, cause):
    with pytest.raises(GenefuncError, match=cause):
        first_round(*problem(2), **choice)


def test_draws_follow_a_terms_positives_and_not_the_order_of_genes():
    X, labels = problem(2)
    forwards, backwards = (
        make_bagger(X[::way], GENES[::way], TRAIN[::way], rounds=3, classifier="hard_margin")
        for way in (1, -1)
    )
    assert np.array_equal(forwards.counts(labels), backwards.counts(labels[::-1])[:, ::-1])
    wider = np.where(np.arange(150) == np.argmax(TRAIN & (labels == 0)), 1, labels)
    assert (forwards.counts(labels) != forwards.counts(wider))[:, TRAIN].mean() > 0.5
