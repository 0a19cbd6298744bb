from itertools import product

import numpy as np
import pytest
from graphs import parent_lists
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse, stats
from scipy.special import expit

from genefunc.bayes.evidence import Confusion, PlainGaussians
from genefunc.bayes.repairs import Repairs
from genefunc.bayes.whole import WholeNet

DIRECTIONS = ["children", "parents"]


def matrix_of(parents):
    marks = [[node in above for node in range(len(parents))] for above in parents]
    return sparse.csr_array(np.array(marks))


def random_labels(parents, rng, n_genes=60, rate=0.15):
    direct = rng.random((len(parents), n_genes)) < rate
    return Repairs(matrix_of(parents)).raised(direct).astype(np.int8)


def wide_graph(rng, size=120):
    return [[]] + [sorted(set(rng.integers(node, size=2).tolist())) for node in range(1, size)]


def joint_log_chances(parents, labels, log_ratios, condition_on):
    """Every labelling with its log-probability, from tables that are counted here."""
    states = np.array(list(product([False, True], repeat=len(parents))))
    logs, known = states @ log_ratios, labels.T == 1
    for node, above in enumerate(parents):
        below = [child for child, others in enumerate(parents) if node in others]
        if condition_on == "children":
            free, free_genes = (~table[:, below].any(axis=1) for table in (states, known))
        else:
            free, free_genes = (table[:, above].all(axis=1) for table in (states, known))
        chance = (known[free_genes, node].sum() + 0.5) / (free_genes.sum() + 1)
        p_true = np.where(free, chance, condition_on == "children")
        with np.errstate(divide="ignore"):
            logs += np.log(np.where(states[:, node], p_true, 1 - p_true))[:, None]
    return states, logs


def is_consistent(parents, values):
    return all((values[c] <= values[p]).all() for c, above in enumerate(parents) for p in above)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(parent_lists(), st.sampled_from(DIRECTIONS), st.integers(0, 9))
def test_marginals_and_labellings_equal_brute_force(parents, condition_on, seed):
    rng = np.random.default_rng(seed)
    labels, log_ratios = random_labels(parents, rng), rng.normal(0, 3, (len(parents), 20))
    net = WholeNet(matrix_of(parents), labels, condition_on)
    states, logs = joint_log_chances(parents, labels, log_ratios, condition_on)
    chances = np.exp(logs - np.logaddexp.reduce(logs))
    log_odds = net.log_odds(log_ratios)
    np.testing.assert_allclose(expit(log_odds.astype(float)), states.T @ chances, atol=1e-6)
    assert np.array_equal(net.labelling(log_ratios), states[logs.argmax(axis=0)].T)
    assert is_consistent(parents, log_odds) and not net.approximated


@pytest.mark.parametrize("condition_on", DIRECTIONS)
@pytest.mark.parametrize("strength", [2, 40])
def test_a_wide_net_is_approximated_and_stays_consistent(condition_on, strength):
    rng = np.random.default_rng(0)
    parents = wide_graph(rng)
    labels = random_labels(parents, rng, 300, 0.01)
    net = WholeNet(matrix_of(parents), labels, condition_on, most_states=500)
    log_ratios = rng.choice([-strength, strength], (len(parents), 50)).astype(float)
    log_odds = net.log_odds(log_ratios)
    assert net.approximated == len(parents) and np.isfinite(log_odds).all()
    assert is_consistent(parents, log_odds) and is_consistent(parents, net.labelling(log_ratios))


@pytest.mark.parametrize("condition_on", DIRECTIONS)
def test_the_approximation_is_far_nearer_to_exact_than_ignoring_the_hierarchy(condition_on):
    rng = np.random.default_rng(1)
    parents = wide_graph(rng, 25)
    labels = random_labels(parents, rng, 2000, 0.02)
    log_ratios = 2 * (2 * labels + rng.normal(size=labels.shape)) - 2
    exact, rough, flat = (
        expit(WholeNet(matrix_of(graph), labels, condition_on, most).log_odds(log_ratios))
        for graph, most in [(parents, 2**16), (parents, 1), ([[]] * 25, 1)]
    )
    assert 0 < np.abs(rough - exact).mean() < np.abs(flat - exact).mean() / 2


@pytest.mark.parametrize("condition_on", DIRECTIONS)
def test_deep_conflict_between_certain_outputs_gives_finite_odds(condition_on):
    parents = [[]] + [[node] for node in range(59)]
    labels = random_labels(parents, np.random.default_rng(0), rate=0.01)
    log_ratios = np.repeat([-40.0, 40.0], 30)[:, None]
    log_odds = WholeNet(matrix_of(parents), labels, condition_on).log_odds(log_ratios)
    assert np.isfinite(log_odds).all()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(parent_lists())
def test_repairs_equal_their_definitions(parents):
    scores = np.random.default_rng(0).random((len(parents), 35)).astype(np.float32)
    repairs, steps = Repairs(matrix_of(parents)), matrix_of(parents).toarray()
    above = np.linalg.matrix_power(steps + np.eye(len(parents)), len(parents)) > 0
    assert np.array_equal(repairs.capped(scores), [scores[row].min(axis=0) for row in above])
    assert np.array_equal(repairs.raised(scores), [scores[row].max(axis=0) for row in above.T])
    found = repairs.isotonic(scores)
    assert is_consistent(parents, found)
    children, their_parents = np.nonzero(steps)
    flows = (np.eye(len(parents))[children] - np.eye(len(parents))[their_parents]).T
    for gene in (0, 34) if steps.any() else ():
        nearest = scores[:, gene] - flows @ optimize.nnls(flows, scores[:, gene])[0]
        np.testing.assert_allclose(found[:, gene], nearest, atol=1e-4)


def test_plain_gaussians_are_each_classs_normal_density():
    outputs, labels = np.array([-2, -1, 0.5, 0, 3, 1]), np.array([0, 0, 0, 1, 1, -1])
    lacking, having = (stats.norm(*stats.norm.fit(outputs[labels == k])) for k in (0, 1))
    found = PlainGaussians.fit(outputs, labels).log_ratio(outputs)
    assert found == pytest.approx(having.logpdf(outputs) - lacking.logpdf(outputs))


def test_binary_outputs_use_the_confusion_matrix():
    labels = np.repeat([0, 1, -1], [90, 10, 5])
    outputs = np.repeat([-1, 1, -1, 1, 1], [86, 4, 4, 6, 5])
    ratios = np.exp(Confusion.fit(outputs, labels).log_ratio(np.array([-3, 2])))
    assert ratios == pytest.approx([(4.9 / 11) / (86.9 / 91), (6.1 / 11) / (4.1 / 91)])
    assert not Confusion.fit(-np.ones(105), labels).log_ratio(outputs).any()
