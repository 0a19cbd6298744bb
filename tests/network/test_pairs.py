"""The gold standard, pair features, baselines and all-pairs scoring, against plain references."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit, logit
from sklearn.metrics import f1_score
from sklearn.naive_bayes import CategoricalNB

from genefunc.learners.boosted_trees import BoostedTrees
from genefunc.network.baselines import BinnedNaiveBayes
from genefunc.network.cytoscape import write_graphml
from genefunc.network.edges import best_partners, merge_partners
from genefunc.network.features import pair_values
from genefunc.network.gold import UNCONNECTED, PathwayGraph
from genefunc.network.measures import matrix_features, network_features, set_features
from genefunc.network.validation import accuracy, balanced_calibration, split_by_gene

GENES = 70
PAIRS = np.array(list(combinations(range(GENES), 2)))


def memberships(rng, sets, share):
    return sparse.csr_array(rng.random((GENES, sets)) < share)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(8, 30))
def test_distances_and_negatives_match_networkx(seed, pathways):
    rng = np.random.default_rng(seed)
    members = memberships(rng, pathways, 0.05)
    graph = PathwayGraph(members)
    links = nx.Graph([p for row in members.T.toarray() for p in combinations(row.nonzero()[0], 2)])
    steps = dict(nx.all_pairs_shortest_path_length(links))
    expected = np.array(
        [steps[a].get(b, UNCONNECTED) if a in steps and b in steps else 0 for a, b in PAIRS]
    )
    assert (graph.distances(PAIRS) == expected).all()
    assert sorted(graph.positives(10**6, rng).tolist()) == PAIRS[expected == 1].tolist()
    assert set(graph.distances(graph.positives_by_membership(200, rng))) == {1}

    connected = np.sort(expected[(expected > 1) & (expected < UNCONNECTED)])
    distant = graph.negatives("distant", 10**6, rng)
    assert len(np.unique(distant, axis=0)) == len(distant)
    assert sorted(graph.distances(distant)) == connected[-(expected == 1).sum() :].tolist()
    places = memberships(rng, 3, 0.4)
    for policy in ("unshared", "mixed", "compartments"):
        pairs = graph.negatives(policy, 50, rng, places)
        assert (graph.distances(pairs) > 1).all()
    first, second = places.toarray()[pairs.T]
    assert first.any(axis=1).all() and second.any(axis=1).all() and not (first & second).any()


def by_measure(features):
    return dict(zip([one.measure for one in features], pair_values(features, PAIRS).T, strict=True))


def assert_pairs(found, square, covered):
    expected = np.where(covered[PAIRS].all(axis=1), square[tuple(PAIRS.T)], np.nan)
    np.testing.assert_allclose(found, expected, atol=2e-4)


@pytest.mark.parametrize("missing", [0, 0.3])
def test_correlation_uses_the_columns_that_both_genes_have(missing):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(GENES, 7))).mask(rng.random((GENES, 7)) < missing)
    table.iloc[5] = np.nan
    found = by_measure(matrix_features("levels", table.to_numpy()))["correlation"]
    expected = ((table - table.mean()) / table.std(ddof=0)).T.corr(min_periods=3).to_numpy()
    assert_pairs(found, expected, np.ones(GENES, bool))


def test_set_and_network_features():
    members = memberships(np.random.default_rng(0), 25, 0.08)
    found, dense = by_measure(set_features("papers", members)), members.toarray()
    counts, sizes = dense.sum(axis=1), dense.sum(axis=0)
    covered = counts > 0
    assert not covered.all()
    weighted = dense * np.log((covered.sum() + 1) / sizes)
    unit = weighted / np.linalg.norm(weighted, axis=1, keepdims=True).clip(1e-9)
    assert_pairs(found["cosine"], unit @ unit.T, covered)
    assert_pairs(found["overlap"], (dense / sizes) @ dense.T, covered)
    assert_pairs(found["smallest set"], (weighted[:, None] * dense).max(axis=2), covered)
    assert_pairs(found["lesser count"], np.minimum.outer(counts, counts), covered)
    companions = np.sqrt((dense / sizes) @ dense.T * (1 - np.eye(GENES)))
    companions /= np.sqrt(companions.sum(axis=0).clip(1e-9))
    unit = companions / np.linalg.norm(companions, axis=1, keepdims=True).clip(1e-9)
    assert_pairs(found["context"], unit @ unit.T, companions.any(axis=1))

    edges = (dense @ dense.T) * (1 - np.eye(GENES))
    found = by_measure(network_features("links", sparse.csr_array(edges), sparse.csr_array(unit)))
    degrees = edges.sum(axis=1)
    assert_pairs(found["edge"], edges, degrees > 0)
    assert_pairs(found["diffusion"], unit @ unit.T, degrees > 0)
    assert_pairs(found["shared partners"], (edges / degrees.clip(1)) @ edges, degrees > 0)


@pytest.mark.parametrize("parts", [1, 2, 4])
def test_blocks_keep_what_sorting_all_pairs_would(parts):
    features = set_features("papers", memberships(np.random.default_rng(1), 25, 0.08))

    def score(X):
        return np.nan_to_num(X[:, 0]).round(1)

    found = merge_partners((best_partners(features, score, 4, n, parts) for n in range(parts)), 4)
    square, values = np.full((GENES, GENES), -np.inf), pair_values(features, PAIRS)
    square[tuple(PAIRS.T)] = np.where(np.isnan(values).all(axis=1), -np.inf, score(values))
    square = np.maximum(square, square.T)
    best = np.argsort(-square, kind="stable")[:, :4]
    expected = {(min(a, b), max(a, b)) for a in range(GENES) for b in best[a] if square[a, b] >= 0}
    assert sorted(zip(found["first"], found["second"], strict=True)) == sorted(expected)


def test_naive_bayes_matches_scikit_learn_and_ignores_what_is_missing():
    rng = np.random.default_rng(0)
    y = rng.random(400) < 0.3
    X = rng.integers(3, size=(400, 2)) + y[:, None] * rng.integers(2, size=(400, 2))
    model = BinnedNaiveBayes().fit(X, y)
    both, first = (CategoricalNB(fit_prior=False).fit(X[:, :n], y) for n in (2, 1))
    np.testing.assert_allclose(model.predict_proba(X), both.predict_proba(X))
    found = model.predict_proba(X * [1, np.nan])
    np.testing.assert_allclose(found, first.predict_proba(X[:, :1]))


def test_trees_learn_from_what_is_missing():
    """Fitting itself compares our sums of trees with scikit-learn's."""
    rng = np.random.default_rng(0)
    X = np.where(rng.random((1300, 3)) < [0.3, 0.3, 1], np.nan, rng.normal(size=(1300, 3)))
    y = np.isnan(X[:, 0]) ^ (X[:, 1] > 0)
    assert BoostedTrees(40, random_state=0).fit(X[:700], y[:700]).score(X[700:], y[700:]) > 0.97


def test_probabilities_hold_at_the_true_prior():
    rng = np.random.default_rng(0)
    y = rng.random(200_000) < 0.03
    scores = 5 * (rng.normal(size=len(y)) + 2 * y) + 7
    balanced = np.concatenate([np.flatnonzero(y), np.flatnonzero(~y)[: y.sum()]])
    chances = expit(balanced_calibration(y[balanced], scores[balanced])(scores) + logit(0.03))
    for kept in (chances > 0.5, chances < 0.1):
        assert chances[kept].mean() == pytest.approx(y[kept].mean(), rel=0.08)


def test_measures():
    y, scores = np.array([1, 1, 1, 0, 0], bool), np.array([2, 1, -1, 3, -2])
    found = accuracy(y, scores)
    assert found["f_measure"] == pytest.approx(f1_score(y, scores > 0))
    assert found["g_mean"] == pytest.approx(np.sqrt(2 / 3 * 1 / 2))


def test_a_split_by_gene_shares_no_gene():
    for train, test in split_by_gene(np.arange(GENES) % 3, PAIRS, PAIRS):
        assert train.any() and test.any() and not set(PAIRS[train].flat) & set(PAIRS[test].flat)


def test_names_stay_text_in_graphml(tmp_path):
    symbols = pd.Series({'a"<b': "</data>&", "c": ""})
    edge = {"source": 'a"<b', "target": "c", "probability": 0.5, "shares_pathway": True}
    write_graphml(tmp_path / "one.graphml", pd.DataFrame([edge]), symbols)
    graph = nx.read_graphml(tmp_path / "one.graphml")
    assert dict(graph.nodes(data="name")) == {'a"<b': "</data>&", "c": "c"}
    assert graph["c"]['a"<b'] == {"probability": 0.5, "shares_pathway": True}
