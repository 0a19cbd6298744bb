"""Choosing, folding and grouping predictions, on made-up scores."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from families import ontology_from, random_ontology
from scipy import sparse, stats

from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels, Negations
from genefunc.model.preprocess import preprocess
from genefunc.readers.losses import Losses
from genefunc.report.accuracy import paired_tests, wilson_bound
from genefunc.report.candidates import PER_GENE, PER_TERM, Candidates
from genefunc.report.changes import changes
from genefunc.report.families import families
from genefunc.report.folding import folded_into
from genefunc.report.outcomes import outcomes

TREE = ontology_from(
    {"F": [], "enzyme": ["F"], "kinase": ["enzyme"], "tyrosine": ["kinase"], "P": [], "x": ["P"]}
)
GENES = pd.Index(list("abcde"))


def labels_of(pairs, negated=(), genes=GENES, ontology=TREE):
    def rows(given):
        return pd.DataFrame(
            [(*row, "IDA")[:3] for row in given], None, ["gene", "term", "evidence"]
        )

    negations = Negations.of(ontology, rows(negated))
    return Labels(genes, ontology, rows(pairs).assign(date=pd.NaT, tool=""), negations)


class Unchanged:
    is_known = True

    def __call__(self, term, values):
        return values


def listed_from(chances, labels):
    candidates = Candidates(SimpleNamespace(sparse_terms=[], columns={}), labels, Unchanged())
    for term, column in enumerate(chances.T):
        candidates.add(term, column.copy())
    return candidates.listed()


@pytest.fixture(scope="module")
def scored():
    rng, genes = np.random.default_rng(0), pd.Index([f"g{n:03}" for n in range(400)])
    ontology = random_ontology(rng, 60)
    known = zip(rng.choice(genes, 300), rng.choice(ontology.ids, 300), strict=True)
    chances = rng.beta(0.4, 4, (len(genes), len(ontology.ids))).astype("f4")
    return chances, labels_of(known, genes=genes, ontology=ontology)


def test_one_pass_lists_what_sorting_the_whole_table_would(scored):
    chances, labels = scored
    listed, known = listed_from(chances, labels), labels.matrix.toarray()
    new = pd.DataFrame(chances).mask(known)
    ranks = new.rank(method="min", ascending=False)
    gains = (new * np.log2(new / new.mean())).where(new > 1.2 * new.mean()).fillna(0)
    best = gains.max(axis=1)
    is_best = gains.gt(0.1 * best.clip(best.median()), axis=0) | gains.eq(best, axis=0)
    is_best &= gains.rank(axis=1, ascending=False) <= PER_GENE

    rows = listed[~listed["known"]]
    places = rows["gene"].to_numpy(), rows["term"].to_numpy()
    wanted = (is_best | (ranks <= PER_TERM)).to_numpy()
    assert wanted[places].all() and len(rows) == wanted.sum()
    assert rows["rank"].tolist() == ranks.to_numpy()[places].tolist()
    assert rows["informativeness"].to_numpy() == pytest.approx(
        (gains * is_best).to_numpy()[places], rel=1e-4
    )
    order = ["term", "known", "probability"]
    assert listed.equals(listed.sort_values(order, ascending=[True, True, False]))


def test_lower_probabilities_change_no_list(scored):
    chances, labels = scored
    high, low = (listed_from(chances / scale, labels) for scale in (1, 16))
    assert high[["gene", "term", "rank"]].equals(low[["gene", "term", "rank"]])
    assert (folded_into(high, labels.ontology) == folded_into(low, labels.ontology)).all()


def test_a_pair_is_folded_into_the_likeliest_claim_below_it_that_has_half_its_probability(scored):
    chances, labels = scored
    rows = listed_from(chances, labels).query("informativeness > 0")
    rows = rows.assign(into=folded_into(rows, labels.ontology))
    above = labels.ontology.ancestors.toarray()
    for _, own in rows[rows["gene"] < 60].groupby("gene"):
        claims = own[own["into"] < 0].sort_values("probability")
        for row in own.itertuples():
            below = above[claims["term"], row.term] & (claims["term"] != row.term)
            takers = claims["term"][below & (claims["probability"] >= row.probability / 2)]
            assert row.into == [-1, *takers][-1]
    assert 0.1 < (rows["into"] >= 0).mean() < 0.9


@pytest.mark.parametrize(
    ("chances", "gains", "into"),
    [
        ([0.9, 0.8, 0.7], [1, 1, 1], ["tyrosine", "tyrosine", ""]),
        ([0.9, 0.5, 0.3], [1, 1, 1], ["", "tyrosine", ""]),
        ([0.9, 0.8, 0.7], [0, 1, 0], ["kinase", "", ""]),
        ([np.nan] * 3, [1, 1, 1], ["tyrosine", "tyrosine", ""]),
    ],
)
def test_folding_hides_no_likely_term_behind_a_guess_or_a_mere_lead(chances, gains, into):
    terms = TREE.ids.get_indexer(["enzyme", "kinase", "tyrosine"])
    rows = pd.DataFrame(
        {"gene": 0, "term": terms, "probability": chances, "informativeness": gains, "rank": 1}
    )
    assert [[*TREE.ids, ""][term] for term in folded_into(rows, TREE)] == into


def test_a_family_shares_a_feature_that_few_other_genes_have():
    members = np.zeros((100, 3), bool)
    members[:, 0] = members[:6, 1] = members[[7, 50], 2] = True
    listed = pd.DataFrame({"term": [0] * 8 + [1] * 2, "gene": [*range(8), 0, 7]})
    found = families(listed, sparse.csr_array(members), pd.Index(["all", "V1R", "rare"]))
    assert found.tolist() == ["V1R"] * 6 + [""] * 4


@pytest.mark.parametrize(("by_aspect", "of_c"), [(False, "studied without it"), (True, None)])
def test_outcomes(by_aspect, of_c):
    now = labels_of([("d", "x"), ("e", "kinase")])
    gains = [("a", "tyrosine"), ("b", "x"), ("c", "x"), ("d", "x", "IMP"), ("d", "F")]
    later = labels_of([*gains, ("e", "kinase")], negated=[("b", "enzyme")])
    pairs = pd.DataFrame({"gene": range(5), "term": TREE.ids.get_loc("kinase")})
    found = outcomes(pairs.assign(known=GENES == "e"), now, later, by_aspect)
    assert list(found) == ["confirmed", "refuted", of_c or "not yet studied", "not yet studied", ""]


def test_a_gained_annotation_has_all_its_codes_and_is_confirmed_once():
    now = labels_of([("a", "kinase", "IBA"), ("a", "kinase", "IMP")])
    top = pd.DataFrame({"gene": ["a", "a", "b"], "term": ["kinase", "enzyme", "kinase"], "rank": 1})
    found = changes(labels_of([("e", "x")]), now, top, top[:0].assign(probability=0.0))
    assert found["annotations"].query("change == 'gained'")["evidence"].tolist() == ["IBA IMP"]
    assert found["confirmed"].set_index("term")["most_specific"].to_dict() == {
        "enzyme": False,
        "kinase": True,
    }
    assert found["confirmation"].iloc[0].tolist() == ["1-10", 3, 1, pytest.approx(2 / 5)]


def test_the_losses_are_what_preprocessing_loses():
    rng, names = np.random.default_rng(0), pd.Index([f"n{n:02}" for n in range(30)])
    dense = np.c_[np.ones(30), rng.normal(size=(30, 29))]
    dense[0, 1:] = np.nan
    sets = sparse.csr_array(rng.random((30, 30)) < 0.07, dtype="f4")
    for dataset in (Dataset("sets", names, names, sets), Dataset("matrix", names, names, dense)):
        losses, kept = Losses(dataset, 3), preprocess(dataset, 3)
        lost = [*names.difference(kept.genes), *names.difference(kept.features)]
        assert losses.items()["item"].tolist() == lost and len(kept.genes) < 30
        assert f"leaves {len(kept.genes)} genes and {len(kept.features)} " in losses.in_words()


@pytest.mark.parametrize(("hits", "count"), [(1, 1), (90, 100), (0, 4)])
def test_the_bound_is_wilsons(hits, count):
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson").low
    bound = wilson_bound(pd.Series([hits / count]), pd.Series([count])).item()
    assert bound == pytest.approx(expected, abs=1e-4)


def test_a_paired_test_marks_the_method_that_is_optimistic():
    test = {"set": "training", "method": "ensemble", "baseline": "svm"}
    tables = {
        "comparisons": pd.DataFrame([test]).assign(difference=0.2, low=0.1, high=0.4),
        "summary": pd.DataFrame({"method": ["ensemble", "svm"], "optimistic": [True, False]}),
    }
    results = SimpleNamespace(read=lambda _, name: tables[name].assign(set="training"))
    both = paired_tests(results)[["method", "low", "method_optimistic", "baseline_optimistic"]]
    assert both.to_numpy().tolist() == [["ensemble", 0.1, True, False], ["svm", -0.4, False, True]]
