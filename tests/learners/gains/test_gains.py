"""The probabilities come true in a simulated future, and give no known label away."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.learners.calibration import KNOTS, Calibration
from genefunc.learners.gains import horizon, known
from genefunc.learners.gains.back_test import Cut, back_test
from genefunc.learners.gains.history import History, direct_within
from genefunc.learners.gains.inputs import NetInputs
from genefunc.learners.gains.model import Gains
from genefunc.learners.stacked.model import fit_stacked
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.stacked.views import views_of
from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.readers.inputs import read_inputs
from genefunc.report import checks
from genefunc.report.answers import Answers
from genefunc.report.checks import trust_in_words
from genefunc.results import Results
from genefunc.study.load import load_study

TODAY = pd.Timestamp("2020-01-01")


def labels_of(rows, genes, parents=None):
    """`rows` have a gene and a term as numbers, and the years from today."""
    rows = pd.DataFrame(rows, columns=["gene", "term", "years"])
    parents = parents or dict.fromkeys(rows["term"], 0)
    edges = pd.DataFrame([map(term, edge) for edge in parents.items()], columns=["child", "parent"])
    terms = pd.DataFrame({"aspect": "BP"}, [term(0), *edges["child"]])
    dates = TODAY + pd.to_timedelta((365.25 * rows["years"]).round(), "D")
    rows = rows.assign(gene=rows["gene"].map(gene), term=rows["term"].map(term))
    ids = pd.Index([gene(number) for number in range(genes)])
    return Labels.of(
        ids, Ontology.from_edges(terms, edges), rows.assign(evidence="TAS", date=dates)
    )


def fitted(labels, values):
    data = Dataset("matrix", labels.genes, pd.RangeIndex(values.shape[1]), values.astype("f4"))
    return fit_stacked(views_of(data, labels.genes), labels, labels.ontology.ids[1:])


def predicted(labels, values, years=5):
    """The chances of all genes, terms by genes, as new and as gains."""
    model = fitted(labels, values)
    history, genes = History.of(labels), np.arange(len(values))
    nets, small, tally = back_test(model, history, 3)
    gains = Gains(nets, horizon.Horizon.fit(tally, history, years).calibration, small)
    inputs, as_new = NetInputs(history, model.modelled, model.roles.folds), model.table(genes)
    return expit(as_new), expit(gains.table(inputs, genes, as_new))


def mean_auc(scores, labels):
    truth = labels.matrix.T.toarray()[1:]
    return np.mean([roc_auc_score(*pair) for pair in zip(truth, scores, strict=True)])


@pytest.mark.parametrize("years", [1, 5])
def test_probabilities_come_true_where_papers_annotate_whole_complexes(years):
    """Each complex of five genes has six functions, which papers find one at a time."""
    rng = np.random.default_rng(0)
    traits = rng.normal(size=(400, 5))
    fit = traits @ rng.normal(size=(5, 40)) + rng.gumbel(size=(400, 40))
    papers = [(c, t + 1, rng.uniform(-20, 25)) for c in range(400) for t in np.argsort(-fit[c])[:6]]
    rows = [(5 * c + member, t, when) for c, t, when in papers for member in range(5)]
    everything = labels_of(rows, 2000)
    ages = (everything.annotations["date"] - TODAY).dt.days / 365.25
    now, later = everything.where(ages <= 0), everything.where(ages <= years)
    _, chances = predicted(now, traits.repeat(5, 0) + rng.normal(size=(2000, 5)) / 5, years)

    had, has = (some.columns(now.ontology.ids[1:]).T.toarray() for some in (now, later))
    judged = ~had & (has > had).any(axis=0) & (chances >= 0.1)
    assert judged.sum() > 100
    assert 0.7 < has[judged].mean() / chances[judged].mean() < 1.4


def test_a_campaign_stands_out_in_the_cut_that_holds_it():
    """Half a year ago, the first term was given to half of the genes at random."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1500, 5))
    fit = values @ rng.normal(size=(5, 30)) + rng.gumbel(size=(1500, 30))
    rows = [(g, t + 1, rng.uniform(-15, 0)) for g in range(1500) for t in np.argsort(-fit[g])[:4]]
    labels = labels_of([*rows, *((g, 1, -2) for g in range(750))], 1500)
    model, history = fitted(labels, values), History.of(labels)
    after, before = (Cut.of(model, history, years, 3, map).campaigns() for years in (1, 2.5))
    assert before[0] > 1.5 and before[1:].max() < 0.5 and after.max() < 0.5


def test_tempering_lowers_only_the_high_log_odds():
    plain = Calibration(np.array([0.5, *np.ones(len(KNOTS) + 1)], np.float32))
    found = plain.tempered(-1, 0.8)(np.array([-20, -3, -1.5, 0, 9.5]))
    np.testing.assert_allclose(found, [-19.5, -2.5, -1, 0.2, 7.8], atol=1e-5)


@pytest.mark.parametrize("positives", [4, 25])
def test_random_labels_give_an_auc_of_one_half(positives):
    rng = np.random.default_rng(positives)
    terms = range(1, 1600 // positives)
    rows = [(g, t, -15 * rng.random()) for t in terms for g in rng.choice(250, positives, False)]
    labels = labels_of(rows, 250)
    _, chances = predicted(labels, rng.normal(size=(250, 10)))
    assert mean_auc(chances, labels) == pytest.approx(0.5, abs=0.06)


def test_known_terms_predict_their_coannotation_where_the_data_cannot():
    rng = np.random.default_rng(0)
    rows = [(g, 1 + 4 * (g % 10) + t, 0) for g in range(400) for t in rng.choice(4, 3, False)]
    labels, values = labels_of(rows, 400), rng.normal(size=(400, 5))
    as_new, chances = predicted(labels, values)
    assert mean_auc(as_new, labels) < 0.56 and mean_auc(chances, labels) > 0.9


def test_known_annotations_do_not_give_a_term_away(tmp_path):
    labels = read_inputs(load_study(write_study(tmp_path))).training_labels
    rows, ontology = labels.annotations, labels.ontology

    def inputs(kept, row, column):
        terms = Terms(Labels(labels.genes, ontology, rows[kept]))
        direct = terms.direct[[row]]
        found = known.Coannotation(terms, np.array([column]), direct, True).tile(direct)
        return [values[0, 0] for values in vars(found).values()]

    used = 0
    for row in np.flatnonzero(labels.direct.sum(axis=1) > 1)[:6]:
        for column in labels.matrix.tocsr()[[row]].indices[1:]:
            below = ontology.ids[ontology.ancestors[:, [column]].nonzero()[0]]
            rest = (rows["gene"] != labels.genes[row]) | ~rows["term"].isin(below)
            with_term = inputs(rest | True, row, column)
            np.testing.assert_allclose(with_term, inputs(rest, row, column), atol=0.02, rtol=0.1)
            used += with_term[0] > 0
    assert used > 5


def test_a_cut_is_at_one_date_for_all_genes():
    rows = [(0, 2, -9), (0, 3, -2), (1, 2, -4), (1, 1, -1), (2, 3, -6), (2, 3, 0)]
    labels = labels_of(rows, 3, {1: 0, 2: 1, 3: 1})
    history = History(labels, np.array([9, 2, 1, 4, 6, 0.0]), "dates")
    assert history.before(5).labels.direct.toarray().tolist() == [
        [0, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 1]
    ]  # fmt: skip
    assert history.gains(5).to_numpy().tolist() == [[0, 3, 3], [1, 1, 1], [1, 2, 1]]
    assert history.first_gains(5).tolist() == [3, 1, np.inf]


def test_a_mistyped_year_and_electronic_dates_move_no_cut():
    rng = np.random.default_rng(0)
    rows = [(g, t, -15 * rng.random()) for g in range(500) for t in rng.choice(9, 3, False) + 1]
    labels = labels_of([*rows, (0, 10, 70), *((g, 11, 30) for g in range(500))], 500)
    is_electronic = labels.annotations["term"] == term(11)
    labels.annotations.loc[is_electronic, "evidence"] = "IEA"
    history = History.of(labels)
    assert history.basis == "dates" and history.cuts == [1, 2.5, 5]
    assert np.isinf(history.ages[is_electronic]).all()


def test_without_dates_a_reference_is_hidden_whole(tmp_path):
    study = write_study(tmp_path)
    assert History.of(read_inputs(load_study(study)).labels).basis == "chance"
    _, *pairs = read_rows(tmp_path / "annotations.tsv")
    rows = [(*pair, f"PMID:{number // 4}") for number, pair in enumerate(pairs)]
    write_rows(tmp_path / "annotations.tsv", [("gene", "term", "source"), *rows])
    history = History.of(read_inputs(load_study(study)).labels)
    ages = pd.Series(history.ages).groupby(history.labels.annotations["reference"])
    assert history.basis == "references" and (ages.nunique() == 1).all() and ages.ngroups > 20


def test_rows_that_cite_nothing_share_no_reference_under_pandas_2():
    labels = labels_of([(0, 1, 0), (1, 1, 0)], 2)
    rows = labels.annotations.assign(reference=["PMID:1", np.nan])
    with pd.option_context("future.infer_string", False):
        found = Labels.of(labels.genes, labels.ontology, rows)
    assert found.annotations["reference"].tolist() == ["PMID:1", ""]


def test_a_term_that_only_test_genes_have_counts_for_its_parent():
    labels = labels_of([(0, 2, 0), (1, 3, 0), (2, 1, 0), (2, 2, 0)], 3, {1: 0, 2: 1, 3: 1})
    found = direct_within(labels, labels.hiding([gene(1)]))
    assert found.toarray().tolist() == [[0, 0, 1], [0, 1, 0], [0, 1, 1]]


def test_genes_in_parts_get_the_same_inputs(monkeypatch):
    rng = np.random.default_rng(0)
    labels = labels_of([(g, t + 1, 0) for g in range(60) for t in rng.choice(9, 2, False)], 60)
    inputs, genes = (
        NetInputs(History.of(labels), np.arange(1, 10), np.arange(60) % 4),
        np.arange(60),
    )

    def by_gene():
        pieces = inputs.over_tiles(lambda *given: given, genes, np.zeros((9, 60), "f4"))
        return {g: tile[..., n].tolist() for places, tile in pieces for n, g in enumerate(places)}

    whole = by_gene()
    monkeypatch.setattr(known, "MOST_VOTES", 50)
    assert by_gene() == whole and len(whole) == 60


def test_only_the_lists_use_the_labels_of_test_genes(tmp_path):
    study = write_study(tmp_path, methods=["stacked"])
    first = run_study(study, tmp_path / "first")
    is_test = first.genes["is_test"].to_numpy()
    rows = read_rows(tmp_path / "annotations.tsv")
    write_rows(
        tmp_path / "annotations.tsv", [*rows, *((g, term(8)) for g in first.genes.index[is_test])]
    )
    second = run_study(study, tmp_path / "second")
    pd.testing.assert_frame_equal(first.scores(), second.scores())
    before, after = (run.listed_table().read(first.training.terms).T for run in (first, second))
    np.testing.assert_array_equal(before[~is_test], first.scores()[~is_test])
    np.testing.assert_array_equal(after[~is_test], before[~is_test])
    assert (after[is_test] != before[is_test]).any()
    assert "could not be checked against time" in trust_in_words(Answers(first))[0]


@pytest.mark.parametrize(
    ("years", "words"), [(1, "within a year,"), (0.01, "within a month,"), (np.nan, "later,")]
)
def test_the_time_of_the_later_annotations_is_put_in_words(monkeypatch, years, words):
    found = {"check": checks.LATER, "genes": "all", "years": years, "pairs": 99}
    bins = pd.DataFrame([found | {"predicted": 0.4, "observed": 0.2}])
    monkeypatch.setattr(checks, "checks", lambda _: bins)
    (sentence,) = trust_in_words(Answers(Results(Path(), {"svm": []}, {})))
    assert f"gained a term {words}" in sentence and "0.5 times" in sentence
