import numpy as np
import pytest
from graphs import ancestor_bits, enumerated_log_odds, parent_lists, random_net
from hypothesis import given, settings
from hypothesis import strategies as st
from pgmpy.factors.discrete import TabularCPD
from pgmpy.inference import VariableElimination

from genefunc.bayes.correction import as_log_odds
from genefunc.bayes.export import STATES, to_pgmpy
from genefunc.bayes.inference import posterior_odds
from genefunc.bayes.net import Net, bit_set
from genefunc.bayes.trellis import TooWideError, build_trellis

DIAMONDS = [[], [0], [0], [1, 2], [1, 2], [3, 4], [2], [0, 5]]
STAR = [[]] + [[0]] * 29


def random_ratios(rng, shape, strength):
    return np.exp(rng.uniform(-strength, strength, shape)).astype(np.float32)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(parent_lists(), st.sampled_from([1, 10, 40]), st.sampled_from([1, 7, 300]))
def test_marginals_equal_enumeration(parents, strength, n_genes):
    rng = np.random.default_rng(strength)
    net, ratios = random_net(parents, rng), random_ratios(rng, (len(parents), n_genes), strength)
    expected = enumerated_log_odds(parents, net.leak, np.log(ratios, dtype=float))
    np.testing.assert_allclose(np.log(posterior_odds(net, ratios)), expected, atol=1e-9)


@pytest.mark.parametrize("parents", [DIAMONDS, STAR], ids=["diamonds", "29 children"])
def test_marginals_equal_pgmpy(parents):
    rng = np.random.default_rng(0)
    net, ratios = random_net(parents, rng), random_ratios(rng, (len(parents), 2), 4)
    names = [f"T{node}" for node in range(len(parents))]
    odds = posterior_odds(net, ratios)
    for gene, column in enumerate(ratios.T.astype(float)):
        evidence = [
            TabularCPD(name, 2, [[1 / (1 + r)], [r / (1 + r)]], state_names={name: STATES})
            for name, r in zip(names, column, strict=True)
        ]
        oracle = VariableElimination(to_pgmpy(net, names))
        found = oracle.query(names[:8], virtual_evidence=evidence, joint=False)
        expected = [found[name].values[1] for name in names[:8]]
        np.testing.assert_allclose((odds / (1 + odds))[:8, gene], expected, atol=1e-9)


@pytest.mark.parametrize("parents", [STAR, [[]] + [[node] for node in range(29)]])
def test_extreme_evidence_keeps_parents_above_children(parents):
    rng = np.random.default_rng(1)
    ratios = np.exp(rng.choice([-40, 40], (30, 500), p=[0.5, 0.5]))
    ratios[:, :2] = np.exp([-40, 40])
    log_odds = as_log_odds(posterior_odds(Net(ancestor_bits(parents), (1e-5,) * 30), ratios))
    assert np.isfinite(log_odds).all()
    for child, (parent,) in enumerate(parents[1:], 1):
        assert (log_odds[child] <= log_odds[parent] + 1e-5).all()


def test_many_children_cost_linear_time():
    assert build_trellis(random_net(STAR, np.random.default_rng(0))).first_state[-1] <= 2 * 30


def test_a_net_that_is_too_wide_is_refused():
    rng = np.random.default_rng(0)
    parents = [[]] * 15 + [rng.choice(15, 2, replace=False).tolist() for _ in range(60)]
    with pytest.raises(TooWideError):
        build_trellis(random_net(parents, rng), most_states=200)


def test_a_leak_counts_only_genes_that_no_child_explains():
    genes = np.arange(20)
    positive, labelled = [bit_set(genes < 7), bit_set(genes < 4)], [bit_set(genes < 18)] * 2
    net = Net.fit(ancestor_bits([[], [0]]), positive, labelled)
    assert net.leak == pytest.approx((3.5 / 15, 4.5 / 19))
