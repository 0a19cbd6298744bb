import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

from genefunc.evaluation.ranking import auc, measures, measures_among


def reference(scores, labels):
    truth, scores = labels[labels >= 0], np.nan_to_num(scores[labels >= 0], nan=-1e30)
    precision, recall, _ = precision_recall_curve(truth, scores)
    at_20 = precision[np.flatnonzero(recall >= 0.2 - 1e-12)[-1]]
    return roc_auc_score(truth, scores), average_precision_score(truth, scores), at_20


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    seed=st.integers(0, 2**32 - 1),
    positives=st.sampled_from([1, 2, 5, 15, 48, 49, 63, 64, 65, 128, 300]),
    decimals=st.sampled_from([0, 1, 6]),
    missing=st.sampled_from([0, 0.2]),
)
def test_measures_equal_scikit_learn(seed, positives, decimals, missing):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.int8([1, 0, -1]), [positives, 200, 50]))
    scores = np.round(rng.normal(labels == 1), decimals).astype(np.float32)
    scores[rng.random(len(scores)) < missing] = np.nan
    expected = reference(scores, labels)
    assert measures(scores[None], labels[None])[0] == pytest.approx(expected)
    assert auc(scores, labels) == pytest.approx(expected[0])
    genes = rng.permutation(len(labels))
    states, bounds = sparse.csr_array(labels[None, genes]), np.array([0, 100, len(genes)])
    found = measures_among(scores[None], genes, states, bounds)[0]
    assert found[0] == pytest.approx(expected)
    if (labels[genes[100:]] == 1).any():
        assert found[1] == pytest.approx(reference(scores[genes[100:]], labels[genes[100:]]))


def test_equal_scores_give_chance():
    labels = np.int8([[1, 0, 0, 0]])
    assert measures(np.ones((1, 4), np.float32), labels).tolist() == [[0.5, 0.25, 0.25]]


@pytest.mark.parametrize(
    ("scores", "labels"), [([1, 2], [0, -1]), ([1, 2], [1, 1]), ([np.nan, np.nan], [1, 0])]
)
def test_a_term_that_cannot_be_judged_gives_nan(scores, labels):
    assert np.isnan(measures(np.float32([scores]), np.int8([labels]))).all()
