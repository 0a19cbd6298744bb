from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from genefunc import RuleClassifier
from genefunc.learners.rules.templates import NAMES, Templates, intervals
from genefunc.learners.rules.voting import Inducer, balanced_threshold, inducer_of

SERIES = [""] * 8


def walks(genes, seed=0):
    return np.random.default_rng(seed).normal(0, 0.5, (genes, len(SERIES))).cumsum(axis=1)


def template(tenths):
    """The paper's wording, in whole tenths of a log2 unit."""
    if None in tenths:
        return "no match"
    for sign, name in ((1, "increasing"), (-1, "decreasing")):
        v = [sign * t for t in tenths]
        if v[-1] - v[0] >= 6 and v[1] > v[0] and v[-1] > v[-2]:
            return name
    n = len(tenths)
    is_constant = n >= 4 and all(abs(n * t - sum(tenths)) <= 2 * n for t in tenths)
    return "constant" if is_constant else "no match"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([None, *range(-5, 6), 0, 1, 2]), min_size=3, max_size=7))
def test_templates_follow_the_paper_even_on_a_threshold(tenths):
    series = [""] * len(tenths)
    profile = (np.array([tenths], float) / 10).astype(np.float32)
    found = [NAMES[code] for code in Templates(smooth=False).match(profile, series)[0]]
    spans = [(a, b) for a, b in combinations(range(len(tenths)), 2) if b - a >= 2]
    assert found == [template(tenths[a : b + 1]) for a, b in spans]


def test_neither_smoothing_nor_an_interval_crosses_series():
    series = ["a"] * 3 + ["b"] * 4
    assert intervals(series).tolist() == [[0, 2], [3, 5], [3, 6], [4, 6]]
    smoothed = Templates().smoothed([[0, 2, 4, 10, np.nan, 20, 30]], series)
    np.testing.assert_equal(smoothed, [[0, 1, 3, 10, np.nan, 20, 25]])


@pytest.mark.parametrize(("genes", "discerned"), [(64, 1.0), (65, 0.95), (150, 0.8)])
def test_rules_are_minimal_reducts_and_vote_their_support(genes, discerned):
    inducer = inducer_of(walks(genes), SERIES, discerned, searches=6, seed=0)
    codes, members = inducer.codes, np.arange(genes) % 9 == 0
    others = ~members & (np.arange(genes) % 7 > 0)
    rules = inducer.rules(members, others)

    def matching(conditions):
        return np.all([np.ones(genes, bool), *(codes[:, c // 4] == c % 4 for c in conditions)], 0)

    def allowed(gene):
        alike = (matching([4 * j + c for j, c in enumerate(codes[gene]) if c]) & others).sum()
        return alike + int((1 - discerned) * (others.sum() - alike) + 1e-9)

    votes, covered = np.zeros(genes), np.zeros(genes, bool)
    for padded, support, errors in zip(*rules, strict=True):
        rule = set(padded[padded > 0].tolist())
        matches = matching(rule)
        assert (support, errors) == ((matches & members).sum(), (matches & others).sum())
        shorter = min((matching(rule - {c}) & others).sum() for c in rule)
        assert any(errors <= allowed(g) < shorter for g in np.flatnonzero(matches & members))
        votes, covered = votes + support * matches, covered | matches
    assert covered[members & codes.any(axis=1)].all()
    np.testing.assert_allclose(inducer.votes(rules), votes / rules.support.sum())


def test_the_searches_find_every_reduct_of_a_small_table():
    codes = np.array([[1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 2, 2]], np.int8)
    member = np.arange(4) == 0
    rules = Inducer(codes, np.arange(4, dtype=np.uint64), 1, 64).rules(member, ~member)
    assert {tuple(row[row > 0]) for row in rules.conditions} == {(1, 5), (9,)}


def test_a_share_never_sees_its_own_label_nor_the_order_of_the_rows():
    profiles, states = walks(120), np.resize(np.int8([1, 0, 0, 0, 0, -1]), 120)
    inducer = inducer_of(profiles, SERIES, 0.95, 8, 0)
    shares = inducer.cross_fitted(states)
    for gene in (0, 1, 6, 7):
        flipped = np.where(np.arange(120) == gene, 1 - states, states)
        changed = inducer.cross_fitted(flipped)
        assert changed[gene] == shares[gene] and (changed != shares).any()
    backwards = inducer_of(profiles[::-1], SERIES, 0.95, 8, 0).cross_fitted(states[::-1])
    np.testing.assert_array_equal(backwards[::-1], shares)


def test_the_threshold_balances_sensitivity_and_specificity():
    rng = np.random.default_rng(0)
    members = rng.random(80) < 0.3
    shares = (rng.random(80) + 0.3 * members).round(1)

    def gap(cut):
        return abs((shares[members] > cut).mean() - (shares[~members] <= cut).mean())

    assert gap(balanced_threshold(shares, members)) == pytest.approx(min(map(gap, shares)))


def test_a_process_may_hold_opposite_profiles_and_a_gene_several_processes():
    profiles = walks(400) / 3
    early, late = np.arange(400) % 4 == 0, np.arange(400) % 5 == 0
    signs = np.where(np.arange(400) % 8 == 0, 1, -1)[:, None]
    profiles += early[:, None] * signs * [0, 1, 2, 3, 3, 3, 3, 3]
    profiles += late[:, None] * [0, 0, 0, 0, 0, 1, 2, 3]
    X = pd.DataFrame(profiles, columns=[f"{hour} h" for hour in range(8)])
    y = pd.DataFrame({"early": early, "late": late})
    model = RuleClassifier().fit(X[:300], y[:300], groups=np.arange(300) // 2)
    assert roc_auc_score(y[300:], model.vote_shares(X[300:]), average=None).min() > 0.95
    assert (model.predict(X[300:]) == y[300:]).mean(axis=None) > 0.9
    assert model.predict(X[300:]).all(axis=1).any()
    rules = model.describe().query("process == 'early'")["rule"]
    assert {"increasing from 0 h to 3 h", "decreasing from 0 h to 3 h"} <= set(rules)


def test_it_is_a_scikit_learn_estimator():
    check_estimator(RuleClassifier(searches=2), on_skip=None)
