"""Above all, that no score has seen the label that it predicts."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.fitted.stacked import read_stacked
from genefunc.learners.stacked import sizes, voters
from genefunc.learners.stacked.model import fit_stacked
from genefunc.learners.stacked.ridge import Ridge, inverse_kernel
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.stacked.views import views_of
from genefunc.methods import _stacked_costs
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


@pytest.fixture(scope="module")
def model(problem):
    return fit_stacked(*problem)


def scores_of(model):
    return model.table(np.arange(len(model.roles.folds)))


def as_new(results):
    table = ScoreTable([results.folder / shard for shard in results.parts["stacked_as_new"]])
    return table.ranking(results.training.terms)


def inputs_of(views, labels, terms, weights, genes, stand_ins=None):
    """The net's inputs for the modelled terms, from a ridge that is fitted to these labels."""
    reference = np.flatnonzero(labels.annotated)
    ridge = Ridge(views, reference, weights, inverse_kernel(views, reference, weights))
    found = voters.Voters(ridge, Terms(labels), labels.ontology.ids.get_indexer(terms))
    ((_, _, components),) = found.components(np.array(genes), stand_ins, lambda _: found.modelled)
    return np.column_stack(components.at(slice(None), slice(len(genes))).inputs())


def without(labels, kept):
    """Some annotations, over the same ontology."""
    return Labels(labels.genes, labels.ontology, labels.annotations[kept])


def flat_problem(pairs, values):
    """Gene-term pairs as numbers, under one root, and one matrix of measurements."""
    genes = pd.Index([gene(number) for number in range(len(values))])
    leaves = sorted({term(t + 1) for _, t in pairs})
    table = pd.DataFrame({"aspect": "BP"}, [term(0), *leaves])
    ontology = Ontology.from_edges(table, pd.DataFrame({"child": leaves, "parent": term(0)}))
    rows = pd.DataFrame([(gene(g), term(t + 1)) for g, t in pairs], columns=["gene", "term"])
    labels = Labels.of(genes, ontology, rows.assign(evidence="", date=pd.NaT))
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


def test_the_stored_model_gives_the_stored_scores(results):
    model = read_stacked(results.paths("stacked_model"))
    np.testing.assert_array_equal(scores_of(model), as_new(results))


def test_many_jobs_give_the_scores_of_one(results, tmp_path, monkeypatch):
    monkeypatch.setattr(_stacked_costs, "MOST_SCORES_PER_SHARD", as_new(results).size // 2 - 1)
    divided = run_study(write_study(tmp_path, methods=["stacked"]))
    assert (len(results.parts["stacked_as_new"]), len(divided.parts["stacked_as_new"])) == (1, 3)
    np.testing.assert_allclose(as_new(divided), as_new(results), atol=0.1)


def test_neither_test_labels_nor_threads_change_a_score(results, tmp_path):
    study = write_study(tmp_path, methods=["stacked"])
    held = {row[0] for row in read_rows(tmp_path / "test_genes.txt")}
    rows = [row for row in read_rows(tmp_path / "annotations.tsv") if row[0] not in held]
    write_rows(tmp_path / "annotations.tsv", [*rows, *((name, term(8)) for name in sorted(held))])
    assert run_study(study, threads=3).scores().equals(results.scores())


def test_a_training_genes_inputs_are_those_that_it_would_have_as_a_new_gene(problem):
    views, labels, terms = problem
    # A term of three genes informs the others, but not when one of the three is left out.
    rows, weights = labels.annotations, np.full((len(views) + 1, 4), 0.2, np.float32)
    members = rows["gene"][rows["term"] == term(12)]
    labels = without(labels, ~rows.index.isin(members.index[3:]))
    assert labels.sizes[term(12)] == 3
    for row in [labels.genes.get_loc(members.iloc[0]), *np.flatnonzero(labels.annotated)[::15]]:
        rest = without(labels, labels.annotations["gene"] != labels.genes[row])
        left_out, new = (inputs_of(views, some, terms, weights, [row]) for some in (labels, rest))
        np.testing.assert_allclose(left_out, new, atol=5e-3)


@pytest.mark.parametrize("share", [0.9, 0.3])
def test_under_other_labels_the_inputs_are_those_of_a_new_ridge(problem, model, share):
    views, labels, terms = problem
    rows, rng = labels.annotations, np.random.default_rng(0)
    kept = rows["gene"].isin(labels.genes[rng.random(len(labels.genes)) < share])
    kept &= rng.random(len(rows)) < 0.9
    earlier, fewer = model.under(labels.where(kept)), without(labels, kept)
    assert (labels.annotated & ~fewer.annotated).sum() > 5
    for row in [*np.flatnonzero(fewer.annotated)[:3], *np.flatnonzero(~fewer.annotated)[::30]]:
        found = earlier.components(np.arange(len(terms)), np.full(len(terms), row)).inputs()
        weights = model.learners.weights[model.roles.folds[row] % 2]
        expected = inputs_of(views, fewer, terms, weights, [row], earlier.roles.stand_ins)
        np.testing.assert_allclose(np.column_stack(found), expected, atol=0.03)


def test_a_model_takes_no_labels_for_further_genes_and_can_do_without_any(problem, model):
    labels = problem[1]
    assert np.isfinite(scores_of(model.under(without(labels, labels.annotations.index < 0)))).all()
    stranger = labels.annotations.assign(gene=labels.genes[~labels.annotated][0])
    with pytest.raises(ValueError, match="not fitted to"):
        model.under(Labels(labels.genes, labels.ontology, stranger))


def test_single_pairs_score_as_they_do_in_the_table():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 5))
    model = fit_stacked(*flat_problem(np.argwhere(values[:200] > 0.5), values))
    terms, genes = rng.integers(5, size=100), rng.integers(300, size=100)
    found = model.log_odds(model.components(terms, genes), genes)
    np.testing.assert_allclose(found, scores_of(model)[terms, genes], atol=1e-3)


def test_kernel_weights_come_from_the_other_half_of_the_genes(problem, model):
    views, labels, terms = problem
    kept = labels.annotations["gene"].isin(labels.genes[model.roles.folds % 2 == 1])
    moved = labels.annotations.assign(term=labels.annotations["term"].where(kept, term(8)))
    other = fit_stacked(views, Labels(labels.genes, labels.ontology, moved), terms)
    np.testing.assert_array_equal(model.learners.weights[0], other.learners.weights[0])
    assert (model.learners.weights[1] != other.learners.weights[1]).any()


@pytest.mark.parametrize("positives", [4, 25])
def test_random_labels_give_an_auc_of_one_half(positives):
    rng = np.random.default_rng(positives)
    pairs = [(g, t) for t in range(1600 // positives) for g in rng.choice(250, positives, False)]
    views, labels, terms = flat_problem(pairs, rng.normal(size=(250, 10)))
    scores = scores_of(fit_stacked(views, labels, terms))
    assert mean_auc(scores, labels.columns(terms).T.toarray()) == pytest.approx(0.5, abs=0.06)


def test_probabilities_of_unannotated_genes_match_frequencies():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(1200, 4))
    truth = rng.random((1200, 30)) < 1 / (1 + np.exp(2 - values @ rng.normal(size=(4, 30))))
    model = fit_stacked(*flat_problem(np.argwhere(truth[:600]), values))
    chances = 1 / (1 + np.exp(-scores_of(model).T[600:]))
    pairs = pd.DataFrame({"chance": chances.ravel(), "found": truth[600:].ravel()})
    bins = pairs.groupby(pairs["chance"] // 0.2).mean()
    assert len(bins) == 5
    np.testing.assert_allclose(bins["found"], bins["chance"], atol=0.06)


@pytest.mark.parametrize(("most", "count"), [(60, 2), (30, 4)])
def test_regions_score_every_gene_about_as_well(problem, monkeypatch, most, count):
    views, labels, terms = problem
    monkeypatch.setattr(sizes, "MOST_REFERENCE_GENES", most)
    model = fit_stacked(views, labels, terms)
    scores, rows = scores_of(model), labels.annotated
    assert len(set(model.roles.regions)) == count and np.isfinite(scores).all()
    truth = labels.columns(terms).T.toarray()[:, rows]
    assert mean_auc(scores[:, rows], truth) > 0.8 - 0.03 * (count - 2)


def test_the_duals_give_new_genes_the_inputs_that_their_votes_would(problem, monkeypatch):
    views, labels, _ = problem
    given = np.full((len(views) + 1, 4), 0.2, np.float32), np.flatnonzero(~labels.annotated)[:32]
    by_duals = inputs_of(*problem, *given)
    monkeypatch.setattr(voters, "MOST_DUALS_PER_GENE", 0)
    by_votes = inputs_of(*problem, *given)
    assert (by_duals != by_votes).any()
    np.testing.assert_allclose(by_duals, by_votes, atol=5e-3)


@pytest.mark.parametrize("annotated", [1, 3, 20])
def test_with_one_term_and_no_negatives_similar_genes_still_lead(annotated):
    values = np.random.default_rng(0).normal(size=(100, 6))
    values[:40] += 3
    values[50, 2] = values[51] = np.nan
    model = fit_stacked(*flat_problem([(g, 0) for g in range(annotated)], values))
    scores = scores_of(model)
    assert np.isfinite(scores).all()
    assert roc_auc_score(np.arange(20, 100) < 40, scores[0, 20:]) > 0.9
