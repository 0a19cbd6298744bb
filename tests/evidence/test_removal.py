"""The default method's evidence, against the model run again on the changed data."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from scipy import sparse
from studies import run_study, term, write_study

from genefunc.evidence.bases import REMOVAL
from genefunc.evidence.removal import variants_of
from genefunc.evidence.sources import ANNOTATIONS
from genefunc.fitted.gains import StoredGains
from genefunc.fitted.stacked import read_stacked
from genefunc.fitted.views import view_names
from genefunc.learners.stacked import removal
from genefunc.learners.stacked.learners import fit_ridge
from genefunc.report.answers import Answers

DATASETS = ["domains", "levels", "links"]


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    study = write_study(tmp_path_factory.mktemp("study"), methods=["stacked"])
    return Answers(run_study(study))


@pytest.fixture(scope="module")
def model(answers):
    return read_stacked(answers.results.paths("stacked_model"))


@pytest.fixture(scope="module")
def pairs(answers, model):
    """The listed new pairs, with each one's modelled `column`."""
    rows = answers.listed.query("not known")
    return rows.assign(
        column=model.learners.modelled.get_indexer(answers.terms.index)[rows["term"]]
    )


def without_rows(answers, model, gene, datasets):
    """The model with its ridge fitted again, once the gene has no row in the datasets."""
    folders = answers.results.paths("stacked_model")["views"]
    learners, others = model.learners, np.arange(len(model.roles.folds)) != gene
    views = [
        replace(view, rows=sparse.diags_array(others, dtype="f4") @ view.rows)
        if name in datasets
        else view
        for view, name in zip(learners.views, view_names(folders), strict=True)
    ]
    inverses = cache(partial(fit_ridge, views, model.roles, learners.weights))
    return replace(model, learners=replace(learners, views=views, inverses=inverses))


def test_without_its_first_source_a_probability_falls_more_than_without_another(
    answers, model, pairs
):
    results = answers.results
    gains = StoredGains(results.paths("gains_model"))
    best = pairs[pairs["informativeness"] > 0].query("lead >= 0")
    best = best[~results.training.is_test[best["gene"]]]
    wins, names = [], answers.explanations.sources["source"]
    for gene, own in best[best["gene"].isin(best["gene"].unique()[:24])].groupby("gene"):
        rows, columns = np.array([gene]), own["column"].to_numpy()
        left = [
            gains.of_training_genes(
                rows, without_rows(answers, model, gene, [name]).table(rows), map
            )
            for name in DATASETS
        ]
        left = [scores[columns, 0] for scores in left]
        left.append(gains.without_known(own["gene"].to_numpy(), columns))
        wins += (np.choose(own["lead"].to_numpy(), left) < left).T.tolist()
    assert names.tolist() == [*DATASETS, ANNOTATIONS]
    beaten = np.sum(wins, axis=1) / len(DATASETS)
    assert len(wins) > 40 and beaten.mean() >= 0.9 and np.mean(beaten == 1) >= 0.8


def rescored(answers, model, pairs):
    variants = variants_of(answers.results, model, answers.explanations.sources[:-1])
    given = pairs["column"].to_numpy(), pairs["gene"].to_numpy()
    return removal.Removal(model, variants, *given, 4).run(pairs["informativeness"].to_numpy())


def test_each_variant_is_scored_as_the_model_would(answers, model, pairs):
    found = rescored(answers, model, pairs)
    assert found.is_exact.all()
    for votes in (True, False):
        gene = pairs["gene"][model.roles.votes[pairs["gene"]] == votes].iloc[0]
        own = (pairs["gene"] == gene).to_numpy()
        given = pairs["column"][own].to_numpy(), pairs["gene"][own].to_numpy()
        # The last variant has the domains alone.
        for variant, gone in enumerate([[], *([name] for name in DATASETS), DATASETS[1:]]):
            changed = without_rows(answers, model, gene, gone)
            expected = changed.log_odds(changed.components(*given), given[1])
            assert found.log_odds[own, variant] == pytest.approx(expected, abs=0.02)


def test_beyond_the_budget_the_estimates_name_the_same_source(answers, model, pairs, monkeypatch):
    exact = rescored(answers, model, pairs)
    monkeypatch.setattr(removal, "EXACT_MULTIPLICATIONS", 0)
    monkeypatch.setattr(removal, "FEWEST_EXACT", 24)
    found = rescored(answers, model, pairs)
    rest = ~found.is_exact
    assert rest.mean() > 0.5 and found.is_exact[pairs["informativeness"].argmax()]
    leads = [one.log_odds[rest, 1:-1].argmin(axis=1) for one in (exact, found)]
    assert np.mean(leads[0] == leads[1]) >= 0.9
    assert np.mean(exact.voters[rest, 0] == found.voters[rest, 0]) >= 0.6


def test_the_first_voter_is_the_gene_whose_annotation_matters_most(answers, model, pairs):
    pair = pairs[pairs["term"] == answers.terms.index.get_loc(term(12))].iloc[0]
    labels, given = model.learners.labels, (np.array([pair["column"]]), np.array([pair["gene"]]))
    rows, left = labels.annotations, {}
    for voter in rows["gene"][rows["term"] == term(12)]:
        # It stays annotated, to the parent, so that only its vote for the term goes.
        moved = rows["term"].mask((rows["gene"] == voter) & (rows["term"] == term(12)), term(9))
        changed = model.under(replace(labels, annotations=rows.assign(term=moved)))
        left[voter] = changed.components(*given).ridge.item()
    evidence = answers.evidence(answers.genes.index[pair["gene"]], term(12))
    assert evidence.basis is REMOVAL
    assert evidence.neighbours["gene"][0] == min(left, key=left.get)


def test_a_pair_that_is_not_listed_is_explained_as_a_listed_one_is(answers, pairs):
    pair = pairs.loc[[pairs["informativeness"].idxmax()]]
    found = answers.explanations.of_unlisted(pair)
    for kind, table in answers.explanations.of_listed(pair.index[0]).items():
        assert table.reset_index(drop=True).equals(found[kind]), kind


def test_several_jobs_find_what_one_does(answers, tmp_path, monkeypatch):
    monkeypatch.setattr("genefunc.steps.evidence.SECONDS_PER_JOB", 1e-9)
    monkeypatch.setattr("genefunc.steps.evidence.MOST_JOBS", 3)
    shared = Answers(run_study(answers.results.folder.with_name("study.yaml"), tmp_path))
    assert len(shared.results.parts["evidence"]) == 3
    assert (shared.listed["lead"] == answers.listed["lead"]).mean() > 0.99
    for name in ("traits", "annotations"):
        found = shared.explanations.table(name).sort_values(
            "pair", kind="stable", ignore_index=True
        )
        assert found.equals(answers.explanations.table(name))
