import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from genefunc.learners.svm import newton
from genefunc.learners.svm.bagging import Bagger
from genefunc.learners.svm.estimator import BaggedSVC

X = np.random.default_rng(0).normal(size=(120, 4))
Y = X[:, 0] + X[:, 1] ** 2 > 1.5


@parametrize_with_checks([BaggedSVC(rounds=5)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_it_is_the_bagger():
    scores = Bagger(X, range(120), np.arange(120) < 100, seed=3).scores([Y]).scores[0]
    model = BaggedSVC(random_state=3).fit(X[:100], Y[:100])
    np.testing.assert_allclose(model.oob_decision_function_, scores[:100], atol=1e-5)
    np.testing.assert_allclose(model.decision_function(X[100:]), scores[100:], atol=1e-5)


def test_it_warns_if_it_does_not_converge(monkeypatch):
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        assert not BaggedSVC().fit(X, Y).converged_
