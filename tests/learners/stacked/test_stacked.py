"""Above all, that no score has seen the label that it predicts."""

import gc
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.learners.stacked import coannotation, sizes
from genefunc.learners.stacked.components import BaseLearners, Components
from genefunc.learners.stacked.model import Stacked
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.stacked.views import views_of
from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.readers.inputs import read_inputs
from genefunc.store.scores import ScoreTable
from genefunc.study.load import load_study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), methods=["stacked"])


@pytest.fixture(scope="module")
def results(study):
    return run_study(study)


@pytest.fixture(scope="module")
def problem(study):
    inputs = read_inputs(load_study(study))
    views = [v for data in inputs.datasets.values() for v in views_of(data, inputs.genes.index)]
    return views, inputs.training_labels, inputs.terms


def scores_of(model, genes):
    as_new, informed = np.full((2, len(model.modelled_), genes), np.nan)
    for block in model.predict(np.arange(genes)):
        as_new[:, block.genes], informed[:, block.genes] = block.as_new, block.informed
    return as_new, informed


def without(labels, kept):
    """Some annotations, over the same ontology."""
    return Labels(labels.genes, labels.ontology, labels.annotations[kept])


def flat_problem(pairs, values, dates=pd.NaT):
    """Gene-term pairs as numbers, under one root, and one matrix of measurements."""
    genes = pd.Index([gene(number) for number in range(len(values))])
    leaves = sorted({term(t + 1) for _, t in pairs})
    table = pd.DataFrame({"aspect": "BP"}, [term(0), *leaves])
    ontology = Ontology.from_edges(table, pd.DataFrame({"child": leaves, "parent": term(0)}))
    rows = pd.DataFrame([(gene(g), term(t + 1)) for g, t in pairs], columns=["gene", "term"])
    labels = Labels.of(genes, ontology, rows.assign(evidence="", date=dates))
    data = Dataset("matrix", genes, pd.RangeIndex(values.shape[1]), values.astype(np.float32))
    return views_of(data, genes), labels, pd.Index(leaves)


def mean_auc(scores, labels):
    return np.mean([roc_auc_score(*pair) for pair in zip(labels, scores, strict=True)])


def test_it_finds_held_out_genes_and_obeys_the_ontology(results):
    assert results.metrics().query("set == 'held_out'")["auc"].mean() > 0.85
    scores = results.scores()
    assert ((scores > 0) & (scores < 1)).all(axis=None)
    for child, parent in results.training.labels.ontology.among(scores.columns).edges.to_numpy():
        assert (scores[child] <= scores[parent]).all()


def test_the_two_tables_differ_for_annotated_genes_alone(results):
    table = ScoreTable([results.folder / shard for shard in results.parts["stacked_as_new"]])
    differs = (results.scores() != table.read(table.terms).T).any(axis=1)
    annotated = results.training.labels.annotated
    assert differs[annotated].any() and not differs[~annotated].any()


def test_neither_test_labels_nor_threads_change_a_score(results, tmp_path):
    study = write_study(tmp_path, methods=["stacked"])
    held = {row[0] for row in read_rows(tmp_path / "test_genes.txt")}
    rows = [row for row in read_rows(tmp_path / "annotations.tsv") if row[0] not in held]
    write_rows(tmp_path / "annotations.tsv", [*rows, *((name, term(8)) for name in sorted(held))])
    assert run_study(study, threads=3).scores().equals(results.scores())


def test_a_training_genes_inputs_are_those_that_it_would_have_as_a_new_gene(problem):
    views, labels, _ = problem
    weights = np.full((len(views) + 1, 4), 0.2, np.float32)

    def inputs(some, row):
        learners = BaseLearners(views, Terms(some), np.flatnonzero(some.annotated), [weights])
        components = learners.components(np.array([row]), 0).at(slice(None))
        return np.array([components.guess, *chain(*components.inputs().values())])

    for row in np.flatnonzero(labels.annotated)[::15]:
        rest = without(labels, labels.annotations["gene"] != labels.genes[row])
        np.testing.assert_allclose(inputs(labels, row), inputs(rest, row), atol=5e-3)


def test_kernel_weights_come_from_the_other_half_of_the_genes(problem):
    views, labels, terms = problem
    model = Stacked().fit(views, labels, terms)
    kept = labels.annotations["gene"].isin(labels.genes[model.folds_ % 2 == 1])
    moved = labels.annotations.assign(term=labels.annotations["term"].where(kept, term(8)))
    other = Stacked().fit(views, Labels(labels.genes, labels.ontology, moved), terms)
    np.testing.assert_array_equal(model.weights_[0], other.weights_[0])
    assert (model.weights_[1] != other.weights_[1]).any()


def test_known_annotations_do_not_give_a_term_away(problem):
    _, labels, _ = problem
    rows, ontology = labels.annotations, labels.ontology

    def inputs(some, row, column):
        terms = Terms(some)
        found = coannotation.Coannotation(terms, np.array([column])).inputs(
            [row], terms.direct[[row]]
        )
        return np.ravel(found)

    used = 0
    for row in np.flatnonzero(labels.direct.sum(axis=1) > 1)[:6]:
        for column in labels.matrix.tocsr()[[row]].indices[1:]:
            below = ontology.ids[ontology.ancestors[:, [column]].nonzero()[0]]
            rest = without(labels, (rows["gene"] != labels.genes[row]) | ~rows["term"].isin(below))
            with_term = inputs(labels, row, column)
            np.testing.assert_allclose(with_term, inputs(rest, row, column), atol=0.02)
            used += with_term[0] > 0
    assert used > 5


@pytest.mark.parametrize("positives", [4, 25])
def test_random_labels_give_an_auc_of_one_half(positives):
    rng = np.random.default_rng(positives)
    pairs = [(g, t) for t in range(1600 // positives) for g in rng.choice(250, positives, False)]
    views, labels, terms = flat_problem(pairs, rng.normal(size=(250, 10)))
    for scores in scores_of(Stacked().fit(views, labels, terms), 250):
        assert mean_auc(scores, labels.columns(terms).T.toarray()) == pytest.approx(0.5, abs=0.06)


def test_known_terms_predict_their_coannotation_where_the_data_cannot():
    rng = np.random.default_rng(0)
    pairs = [(g, 4 * (g % 10) + t) for g in range(400) for t in rng.choice(4, 3, replace=False)]
    views, labels, terms = flat_problem(pairs, rng.normal(size=(400, 5)))
    as_new, informed = scores_of(Stacked().fit(views, labels, terms), 400)
    truth = labels.columns(terms).T.toarray()
    assert mean_auc(as_new, truth) < 0.56 and mean_auc(informed, truth) > 0.9


def test_probabilities_of_unannotated_genes_match_frequencies():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1200, 4))
    truth = rng.random((1200, 30)) < 1 / (1 + np.exp(2 - values @ rng.normal(size=(4, 30))))
    model = Stacked().fit(*flat_problem(np.argwhere(truth[:600]), values))
    chances = 1 / (1 + np.exp(-scores_of(model, 1200)[1].T[600:]))
    pairs = pd.DataFrame({"chance": chances.ravel(), "found": truth[600:].ravel()})
    bins = pairs.groupby(pairs["chance"] // 0.2).mean()
    assert len(bins) == 5
    np.testing.assert_allclose(bins["found"], bins["chance"], atol=0.06)


def test_the_back_test_cuts_at_a_date(monkeypatch):
    monkeypatch.setattr(coannotation, "FEWEST_DATED_GENES", 1)
    dates = pd.to_datetime(["2001-01-01", "2003-01-01", "2003-01-01", "2002-01-01"])
    _, labels, _ = flat_problem([(0, 0), (0, 1), (0, 2), (1, 0)], np.eye(2), dates)
    earlier, gained = coannotation.back_test(labels, np.random.default_rng(0))
    assert earlier.toarray().tolist() == [[0, 1, 0, 0], [0, 0, 0, 0]]
    assert gained.toarray().tolist() == [[0, 0, 1, 1], [0, 0, 0, 0]]


@pytest.mark.parametrize(("most", "count"), [(60, 2), (30, 4)])
def test_regions_score_every_gene_about_as_well(problem, monkeypatch, most, count):
    views, labels, terms = problem
    monkeypatch.setattr(sizes, "MOST_REFERENCE_GENES", most)
    model = Stacked().fit(views, labels, terms)
    as_new, informed = scores_of(model, len(labels.genes))
    assert len(model.regions_) == count and np.isfinite(informed).all()
    rows = labels.annotated
    assert mean_auc(as_new[:, rows], labels.columns(terms).T.toarray()[:, rows]) > 0.8 - 0.03 * (
        count - 2
    )


def test_leaving_out_the_variance_changes_no_other_input(problem):
    views, labels, _ = problem
    given = views, Terms(labels), np.flatnonzero(labels.annotated)
    weights = [np.full((len(views) + 1, 4), 0.2, np.float32)]
    for genes in (np.flatnonzero(labels.annotated), np.flatnonzero(~labels.annotated)):
        full, short = (
            BaseLearners(*given, weights, with_variance=wanted).components(genes, 0)
            for wanted in (True, False)
        )
        assert (len(full.variance), len(short.variance)) == (1, 0)
        for name in ("ridge", "smooth", "profile"):
            np.testing.assert_allclose(getattr(short, name), getattr(full, name), atol=1e-4)


def test_votes_that_are_not_kept_change_no_score(problem, monkeypatch):
    genes = len(problem[1].genes)
    expected = scores_of(Stacked().fit(*problem), genes)
    monkeypatch.setattr(coannotation, "MOST_KEPT_VOTES", 3 * len(problem[2]))
    model = Stacked().fit(*problem)
    assert len(model.coannotation_.kept) == 3
    np.testing.assert_array_equal(scores_of(model, genes), expected)


@pytest.mark.parametrize("annotated", [1, 3, 20])
def test_with_one_term_and_no_negatives_similar_genes_still_lead(annotated):
    values = np.random.default_rng(0).normal(size=(100, 6))
    values[:40] += 3
    values[50, 2] = values[51] = np.nan
    model = Stacked().fit(*flat_problem([(g, 0) for g in range(annotated)], values))
    _, scores = scores_of(model, 100)
    assert np.isfinite(scores).all()
    assert roc_auc_score(np.arange(20, 100) < 40, scores[0, 20:]) > 0.9


def test_blocks_are_freed_without_the_cycle_collector(problem):
    gc.collect()
    gc.disable()
    try:
        scores_of(Stacked().fit(*problem), len(problem[1].genes))
        assert not [found for found in gc.get_objects() if type(found) is Components]
    finally:
        gc.enable()
