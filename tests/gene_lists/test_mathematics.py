import numpy as np
import pytest
from scipy import sparse
from scipy.stats import hypergeom
from sklearn import linear_model, metrics

from genefunc.gene_lists import scorers
from genefunc.gene_lists.accuracy import measures, rivals_ahead
from genefunc.gene_lists.similar import tail_chances


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_ridge_agrees_with_scikit_learn(form):
    rng = np.random.default_rng(0)
    rows = (rng.random((200, 30)) < 0.1).astype(np.float32)
    lists = (rng.random((200, 3)) < [0.1, 0.3, 0]).astype(np.float32)
    expected = linear_model.Ridge(scorers.PENALTY).fit(rows, lists).predict(rows) - lists.mean(
        axis=0
    )
    assert np.allclose(scorers.Ridge(form(rows))(lists), expected, atol=1e-3)


@pytest.mark.parametrize("levels", [1, 5, 60, 10**6])
def test_measures_agree_with_scikit_learn(levels):
    rng = np.random.default_rng(levels)
    listed = np.arange(300) < 40
    scores = np.floor(rng.random(300) ** np.where(listed, 0.2, 1) * levels)
    # A list's genes that tie with each other and with no rival are counted one by one.
    scores += 1e-3 * rng.random(300) * ~np.isin(scores, scores[~listed])
    found = measures(rivals_ahead(np.where(listed, np.arange(300) % 5, -1), lambda _: scores), 260)
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(listed, scores))
    expected = metrics.average_precision_score(listed, scores)
    assert found["average_precision"] == pytest.approx(expected)


def test_tail_chances_agree_with_scipy():
    shared, sizes = np.array([0, 1, 5, 30, 25, 2]), np.array([9, 9, 9, 40, 490, 2])
    expected = hypergeom.sf(shared - 1, 500, sizes, 30)
    assert np.allclose(tail_chances(shared, sizes, 30, 500), expected, rtol=1e-8, atol=0)
