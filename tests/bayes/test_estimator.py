import doctest
import pickle

import numpy as np
import pandas as pd
import pytest
from graphs import parent_lists
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV

from genefunc import HierarchicalCorrector
from genefunc.bayes import estimator
from genefunc.bayes.calibration import Calibration

PARENTS = {0: [], 1: [0], 2: [0], 3: [1], 4: [1, 2], 5: [2], 6: [3], 7: [4]}


def sample(n_genes, seed=0, parents=PARENTS):
    rng = np.random.default_rng(seed)
    labels = rng.random((n_genes, len(parents))) < 0.06
    for _ in parents:
        for child, above in parents.items():
            labels[:, above] |= labels[:, [child]]
    return 1.2 * labels + rng.normal(size=labels.shape), labels


@pytest.mark.parametrize("method", ["blend", "net", "isotonic"])
def test_probabilities_are_calibrated_on_new_genes(method):
    scores, labels = sample(20_000, 1)
    chances = HierarchicalCorrector(PARENTS, method=method).fit(*sample(4000)).predict_proba(scores)
    pairs = pd.DataFrame({"p": chances.ravel(), "y": labels.ravel()})
    bins = pairs.groupby(pd.qcut(pairs["p"], 10)).mean()
    assert (bins["p"] - bins["y"]).abs().max() < (0.03 if method == "blend" else 0.1)


def test_the_default_beats_every_repair():
    scores, labels = sample(5000, 1)
    fits = {
        m: HierarchicalCorrector(PARENTS, method=m).fit(*sample(1500)) for m in estimator.METHODS
    }
    aucs = {m: roc_auc_score(labels, fit.predict_proba(scores)) for m, fit in fits.items()}
    for repair in ("isotonic", "max", "cap"):
        assert aucs["blend"] > aucs[repair] > roc_auc_score(labels, scores)
        assert fits["blend"].score(scores, labels) > fits[repair].score(scores, labels)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    parent_lists(6),
    st.sampled_from(estimator.METHODS),
    st.sampled_from(["children", "parents"]),
    st.sampled_from(["gaussian", "plain_gaussian", "binary"]),
    st.sampled_from([0, 1e-20, 1, -1, 1e20]),
    st.sampled_from([0, 0.5, 1]),
)
def test_no_output_breaks_the_hierarchy(parents, method, direction, outputs, scale, missing):
    hierarchy, rng = dict(enumerate(parents)), np.random.default_rng(0)
    scores, labels = sample(60, parents=hierarchy)
    scores = np.where(rng.random(scores.shape) < missing, np.nan, scale * scores)
    labels = np.where(rng.random(labels.shape) < 0.2, -1, labels)
    labels[0], labels[1] = 0, 1
    model = HierarchicalCorrector(hierarchy, method=method, condition_on=direction, outputs=outputs)
    scores[-3:] = [[np.nan], [1e30], [-1e30]]
    chances, calls = (
        model.fit(scores[:40], labels[:40]).predict_proba(scores),
        model.predict(scores),
    )
    assert ((chances >= 0) & (chances <= 1)).all()
    for child, above in hierarchy.items():
        for found in (chances, calls):
            assert (found[:, [child]] <= found[:, above]).all()


@pytest.mark.parametrize("method", ["blend", "isotonic"])
@pytest.mark.parametrize("value", [0.3, np.nan])
def test_scores_that_say_nothing_give_each_terms_frequency(method, value):
    scores, labels = sample(2000)
    chances = HierarchicalCorrector(PARENTS, method=method).fit_transform(
        0 * scores + value, labels
    )
    np.testing.assert_allclose(chances, np.tile(labels.mean(axis=0), (2000, 1)), atol=0.01)


def test_a_term_without_scores_is_ranked_by_its_relatives():
    scores, labels = sample(2000)
    scores[:, 1] = np.nan
    chances = HierarchicalCorrector(PARENTS).fit_transform(scores, labels)
    assert roc_auc_score(labels[:, 1], chances[:, 1]) > 0.75


@pytest.mark.parametrize("scale", ["shared", "own", "skewed"])
def test_calibration_recovers_the_true_chances_on_any_scale(scale):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(30, 3000))
    truth = expit(1.5 * scores + rng.normal(-3, 1, (30, 1)))
    labels = (rng.random(scores.shape) < truth).astype(np.int8)
    own = (scores + rng.normal(0, 9, (30, 1))) * 10 ** rng.uniform(-3, 3, (30, 1))
    given = {"shared": scores, "own": own, "skewed": np.exp(3 * scores)}[scale]
    log_odds = Calibration.fit(given, labels).log_odds(given)
    assert np.abs(expit(log_odds) - truth).mean() < 0.012
    assert (np.diff(np.take_along_axis(log_odds, scores.argsort(), 1)) >= 0).all()


def test_tables_are_matched_by_name_and_unscored_terms_still_link():
    scores, labels = (pd.DataFrame(part).rename(columns=str) for part in sample(300))
    hierarchy = {str(term): list(map(str, above)) for term, above in PARENTS.items()}
    model = HierarchicalCorrector(hierarchy).set_output(transform="pandas")
    chances = model.fit_transform(scores[["6", "0"]], labels)
    assert (chances["6"] <= chances["0"]).all()
    assert chances.equals(model.fit_transform(scores[["6", "0"]], labels.iloc[::-1, ::-1]))


def test_it_follows_scikit_learns_conventions():
    scores, labels = sample(900)
    search = GridSearchCV(HierarchicalCorrector(PARENTS), {"method": ["cap", "blend"]}, cv=2)
    best = search.fit(scores, labels).best_estimator_
    assert best.method == "blend"
    assert np.array_equal(
        pickle.loads(pickle.dumps(best)).transform(scores), best.transform(scores)
    )
    assert doctest.testmod(estimator) == (0, 5)


@pytest.mark.parametrize(
    ("hierarchy", "change", "cause"),
    [
        ({0: []}, lambda y: y, "lacks 7 of X's columns"),
        (PARENTS | {0: [7]}, lambda y: y, "cycle"),
        (PARENTS, lambda y: 0 * y, "both a positive and a negative"),
        (PARENTS, lambda y: 2 * y, "must hold 1, 0"),
        (PARENTS, lambda y: y[:, :3], "shape"),
    ],
)
def test_bad_input_is_explained(hierarchy, change, cause):
    scores, labels = sample(50)
    with pytest.raises(ValueError, match=cause):
        HierarchicalCorrector(hierarchy).fit(scores, change(labels))
