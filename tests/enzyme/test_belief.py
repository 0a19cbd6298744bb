from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from enzymes import go
from handmade import refused
from hypothesis import given, settings
from hypothesis import strategies as st

from genefunc import build_enzyme_model
from genefunc.enzyme import intervals
from genefunc.enzyme.assembly import count_facts, model_of
from genefunc.enzyme.counts import Smoothing
from genefunc.enzyme.holdout import Holdout, choose_smoothing
from genefunc.papers.brenda_bayes.validation import cross_validate

FEATURES = [("substrate", "ethanol"), ("substrate", "ATP"), ("cofactor", "FAD"), ("metal", "zinc")]
REPORTS = st.tuples(st.sampled_from(FEATURES), st.booleans(), st.sampled_from([0.5, 0.7, 0.99]))


def chances(model, factor, name):
    having, lacking = model.beta(model.feature(factor, name))
    return having / (having + lacking)


def test_chances_are_counts_smoothed_down_the_classes(files):
    model = build_enzyme_model(*files, level=2, smoothing=(1, 2))
    anywhere = (2 + 0.5) / (7 + 1)
    expected = [(2 + (2 + 2 * anywhere) / 6) / 5, (2 * anywhere / 4) / 3, (2 * anywhere / 3) / 2]
    np.testing.assert_allclose(chances(model, "cofactor", "FAD"), expected)
    np.testing.assert_allclose(model.belief().probabilities, [4 / 7, 2 / 7, 1 / 7])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(REPORTS, max_size=5), st.dictionaries(st.sampled_from(FEATURES), st.booleans()))
def test_posteriors_equal_pgmpy(model, reports, certain):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

    net, seen, belief = DiscreteBayesianNetwork(), {}, model.belief()
    net.add_node("function")
    net.add_cpds(TabularCPD("function", 7, model.counts.prior[:, None]))

    def add_child(parent, child, if_true):
        net.add_edge(parent, child)
        if_true = np.array(if_true)
        net.add_cpds(TabularCPD(child, 2, [1 - if_true, if_true], [parent], [len(if_true)]))

    for factor, name in FEATURES:
        add_child("function", name, chances(model, factor, name))
    for i, ((factor, name), present, reliability) in enumerate(reports):
        add_child(name, f"report {i}", [1 - reliability, reliability])
        seen[f"report {i}"] = int(present)
        belief = belief.observe(factor, name, present, reliability)
    for (factor, name), present in certain.items():
        seen[name] = int(present)
        belief = belief.observe(factor, name, present)
    belief = belief.weigh({"EC 1.1.-.-": 0.5, go("1.1.1.2"): 0.2, "2.7": 0, "other": 0.1})
    docking = TabularCPD("function", 7, np.array([[0.5, 0.2, 0.5, 0.5, 0, 0, 0.1]]).T)
    expected = VariableElimination(net).query(
        ["function"], seen, virtual_evidence=[docking], show_progress=False
    )
    np.testing.assert_allclose(belief.probabilities, expected.values, atol=1e-12)


def test_the_order_of_evidence_changes_neither_posterior_nor_intervals(model):
    pieces = [
        lambda b: b.observe("metal", "Zn2+", reliability=0.8),
        lambda b: b.no_other("metal"),
        lambda b: b.observe("substrate", "ATP", False),
        lambda b: b.weigh({"1": 3, "other": 1}),
    ]
    found = []
    for order in permutations(pieces):
        belief = model.belief()
        for add in order:
            belief = add(belief)
        found.append(belief.posterior())
        pd.testing.assert_frame_equal(found[-1], found[0])


def test_no_other_rules_out_what_was_not_reported(model):
    zinc = model.belief().observe("metal", "zinc")
    by_hand = zinc.observe("metal", "copper", False).observe("metal", "magnesium", False)
    np.testing.assert_allclose(zinc.no_other("metals").probabilities, by_hand.probabilities)


def test_the_draws_centre_on_the_posterior(model, monkeypatch):
    monkeypatch.setattr(intervals, "DRAWS", 40_000)
    belief = model.belief().observe("cofactor", "FAD").observe("metal", "zinc", True, 0.9)
    np.testing.assert_allclose(belief.draws.mean(axis=0), belief.probabilities, atol=0.006)


def test_the_priors_interval_is_that_of_its_beta(files, monkeypatch):
    from scipy.stats import beta

    monkeypatch.setattr(intervals, "DRAWS", 20_000)
    first = build_enzyme_model(*files, level=1).belief().posterior(1)[["low", "high"]]
    np.testing.assert_allclose(first.iloc[0], beta(4, 3).ppf([0.05, 0.95]), atol=0.01)


def test_sums_go_up_the_classes_and_their_terms(model):
    belief = model.belief().observe("substrate", "ethanol")
    own, sums = belief.posterior(None)["probability"], belief.summed(0)["probability"]
    assert sums["1.1.1"] == sums[go("1.1.1")] == pytest.approx(own["1.1.1.1"] + own["1.1.1.2"])
    assert sums[["1", "2", "3"]].sum() == pytest.approx(1)


def test_suggestions_lower_the_expected_entropy_most(model, monkeypatch):
    monkeypatch.setattr("genefunc.enzyme.questions.BLOCK", 2)
    belief, gains = model.belief().observe("substrate", "ethanol"), {}
    for factor, name in set(model.features.itertuples(index=False)) - {("substrate", "ethanol")}:
        chance = belief.probabilities @ chances(model, factor, name)
        yes, no = (belief.observe(factor, name, present).entropy for present in (True, False))
        gains[factor, name] = belief.entropy - chance * yes - (1 - chance) * no
    found = belief.suggest(4).set_index(["factor", "name"])["bits"]
    np.testing.assert_allclose(found, sorted(gains.values(), reverse=True)[:4])
    np.testing.assert_allclose(found, [gains[key] for key in found.index])
    assert set(belief.suggest(factor="metal")["factor"]) == {"metal"}


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda b: b.observe("substrate", "etanol"), "Nearest: substrate=ethanol"),
        (lambda b: b.observe("cofactor", "Zn2+"), "Nearest: metal=zinc"),
        (lambda b: b.observe("colour", "red"), "no factor"),
        (lambda b: b.observe("metal", "zinc", reliability=90), "from 0.5"),
        (lambda b: b.observe("metal", "zinc").observe("metal", "Zn", False), "present and absent"),
        (lambda b: b.weigh({"1": 0.9}), "3 hypotheses fall under none"),
        (lambda b: b.weigh({"9.9": 2, "other": 1}), "No hypothesis implies '9.9'"),
        (lambda b: b.weigh({"1": -3, "other": 1}), "no logarithm"),
        (lambda b: b.weigh({"1": 1, "other": 0}).weigh({"1": 0, "other": 1}), "rule out every"),
    ],
)
def test_unusable_evidence_is_never_ignored(model, add, message):
    with refused(message):
        add(model.belief())


def random_facts(signal):
    rng, rows = np.random.default_rng(0), []
    for n in range(60):
        ec = f"{n % 2 + 1}.1.{n % 6}.{n}"
        names = {f"class {n % 6}" if rng.random() < signal else "water", f"any {rng.integers(8)}"}
        rows += [(ec, "name", ec), *((ec, "substrate", name) for name in names)]
    return pd.DataFrame(rows, columns=["ec", "factor", "name"])


def test_held_out_posteriors_are_those_that_a_user_would_get():
    facts = random_facts(0.7)
    counts = count_facts(facts, 3)[0]
    held = counts.enzymes == "1.1.2.8"
    mapping = pd.DataFrame({"ec": ["1"], "term": [go("1")], "name": ["one"]})
    model = model_of(facts[facts["ec"] != "1.1.2.8"], mapping, 3, smoothing=(3, 10))
    belief = model.belief().no_other("substrate")
    for name in facts.query("ec == '1.1.2.8' and factor == 'substrate'")["name"]:
        belief = belief.observe("substrate", name)
    np.testing.assert_allclose(
        Holdout(counts, held).smoothed(Smoothing(3, 10))[0], belief.probabilities
    )


def test_cross_validation_finds_signal_and_invents_none(monkeypatch):
    noise, signal = random_facts(0), random_facts(1)
    assert (
        choose_smoothing(count_facts(noise, 3)[0]).own
        > choose_smoothing(count_facts(signal, 3)[0]).own
    )
    monkeypatch.setattr("genefunc.enzyme.holdout.HELD_OUT", 5)
    for facts, level, low, high in ((noise, 4, 0, 0.3), (signal, 3, 0.95, 1)):
        folds = cross_validate(facts, level)
        assert low <= (folds.query("method == 'bayes'")["rank"] == 1).mean() <= high
