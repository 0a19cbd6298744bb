import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import cosine_similarity
from studies import edit_study, read_rows, run_jobs, run_study, write_rows, write_study

from genefunc.learners import cells
from genefunc.learners.folds import gene_folds
from genefunc.learners.neighbours import nearest, normalised
from genefunc.learners.products import multiply, unit_rows
from genefunc.learners.propagation import LEARNED_SHARE, Propagation
from genefunc.learners.term_logistic import Logistic

GENES = 200
BASELINES = ["propagation", "logistic", "degree", "prior"]


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    is_training = rng.random(GENES) < 0.8
    positives = (rng.random((GENES, 5)) < [0.03, 0.1, 0.2, 0.5, 0.9]) & is_training[:, None]
    signal = unit_rows(rng.normal(size=(GENES, 8)) + positives @ rng.normal(size=(5, 8)))
    noise = unit_rows(rng.normal(size=(GENES, 8)))
    graphs = [normalised(nearest(rows, 8)) for rows in (signal, noise)]
    return sparse.csr_array(np.hstack([signal, noise])), graphs, is_training, positives


def test_multiply_equals_scipy():
    matrix = sparse.random_array((40, 30), density=0.3, format="csr", rng=0)
    dense = np.random.default_rng(0).normal(size=(30, 11))
    np.testing.assert_allclose(multiply(matrix, dense), matrix @ dense, atol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_nearest_equals_sorting(form):
    rows = unit_rows(sparse.random_array((150, 200), density=0.04, rng=1).toarray())
    similar = cosine_similarity(rows) * (1 - np.eye(150))
    kept = np.where(similar >= np.sort(similar)[:, [-5]], similar, 0)
    np.testing.assert_allclose(nearest(form(rows), 5).toarray(), np.maximum(kept, kept.T), 1e-4)


def test_equal_genes_make_no_hub():
    graph = nearest(np.ones((500, 1), np.float32), 5)
    assert np.diff(graph.indptr).max() <= 11


@pytest.mark.parametrize("form", ["dense", "mixed", "sets"])
def test_logistic_equals_scikit_learn(problem, form):
    dense, _, is_training, positives = problem
    # Many genes share a row of the sets, and many have none.
    sets = sparse.random_array((GENES, 90), density=0.012, rng=0).astype(bool)
    blocks = {"dense": [dense], "mixed": [sets, dense], "sets": [sets]}[form]
    features = sparse.hstack(blocks, format="csr", dtype=float)
    found = Logistic(features, is_training).log_odds(positives)
    for column, labels in zip(found.T, positives.T, strict=True):
        oracle = LogisticRegression(tol=1e-8).fit(features[is_training], labels[is_training])
        np.testing.assert_allclose(column, oracle.decision_function(features), atol=0.05)


def test_logistic_copes_with_a_term_of_all_genes(problem):
    features, _, is_training, _ = problem
    assert (Logistic(features, is_training).log_odds(is_training[:, None]) > 4).all()


def test_graph_weights_equal_a_regression_over_pairs(problem):
    _, graphs, is_training, positives = problem
    found = Propagation(graphs, is_training).weights(positives)
    for weights, labels in zip(found[1:4], positives.T[1:4], strict=True):
        edges = np.stack([g.toarray()[labels][:, is_training].ravel() for g in graphs], axis=1)
        both = np.tile(labels[is_training], labels.sum())
        penalty = len(edges) * edges.var(axis=0).mean()
        learned = Ridge(penalty, positive=True, tol=1e-10).fit(edges.astype(float), both).coef_
        expected = LEARNED_SHARE * learned / learned.sum() + (1 - LEARNED_SHARE) / 2
        np.testing.assert_allclose(weights, expected, atol=1e-3)
        assert weights[0] > weights[1]


def test_propagation_ranks_as_the_exact_solution(problem):
    _, graphs, is_training, positives = problem
    learner = Propagation(graphs, is_training)
    scores, weights = learner.scores(positives), learner.weights(positives)
    for term in range(4):
        graph = normalised(sum(w * g for w, g in zip(weights[term], graphs, strict=True)))
        exact = np.linalg.solve(2 * np.eye(GENES) - graph, 2.0 * positives[:, term])
        assert stats.spearmanr(scores[:, term], exact).statistic > 0.995


def test_cross_fitted_propagation_ignores_a_folds_labels(problem):
    _, graphs, is_training, positives = problem
    learner, folds = Propagation(graphs, is_training), np.arange(GENES) % 3
    # A term's size scales the scores of all genes alike.
    before, after = (
        learner.cross_fitted(some, folds) / some.sum(axis=0)
        for some in (positives, positives & (folds != 1)[:, None])
    )
    same = np.isclose(before, after, rtol=1e-5, atol=0)
    assert same[folds == 1].all() and not same[folds != 1].all()


def test_a_term_is_scored_alike_alone_and_among_others(problem):
    features, graphs, is_training, positives = problem
    for score in Logistic(features, is_training).log_odds, Propagation(graphs, is_training).scores:
        among = score(np.tile(positives, 8))
        np.testing.assert_array_equal(score(positives[:, [1]])[:, [0, 0]], among[:, [1, 36]])


def test_folds_follow_ids_and_seed():
    genes = pd.Index([f"G{number}" for number in range(400)])
    folds = gene_folds(genes, 4, 0)
    assert (gene_folds(genes[::-3], 4, 0) == folds[::-3]).all()
    assert (gene_folds(genes, 4, 1) != folds).mean() > 0.6
    assert np.bincount(folds).min() > 75


def test_baselines_in_a_study_and_after_one_new_annotation(tmp_path):
    study = write_study(tmp_path, methods=BASELINES)
    results = run_study(study)
    training = results.labels()[~results.genes["is_test"]]
    shares = training.sum() / training.any(axis=1).sum()
    np.testing.assert_allclose(results.scores("prior").iloc[7], shares, rtol=1e-6)
    partners = pd.Series(np.ravel(read_rows(tmp_path / "links.tsv")[1:])).value_counts()
    assert (results.scores("degree").iloc[:, 3][partners.index] == partners).all()
    accuracy = results.metrics().query("set == 'held_out'").groupby("method")["auc"].mean()
    assert accuracy[["propagation", "logistic"]].min() > 0.75

    gene = training.index[~training.any(axis=1)][0]
    rows = [*read_rows(tmp_path / "annotations.tsv"), (gene, "GO:0000004")]
    write_rows(tmp_path / "annotations.tsv", rows)
    facts = {job.rule: facts for job, facts in run_jobs(study, tmp_path / "results")}
    assert "graph" not in facts
    assert facts["logistic"]["computed"] == facts["propagation"]["computed"] == 2

    edit_study(study, evaluation={})
    assert "propagation_as_new" in run_study(study).parts


@pytest.mark.parametrize("form", ["dense", "sparse", "crowded"])
def test_a_search_in_cells_finds_nearly_all_neighbours(monkeypatch, form):
    rng = np.random.default_rng(0)
    if form == "sparse":
        sets = rng.integers(150, size=(3000, 1)) * 3 + rng.integers(3, size=(3000, 2))
        rows = sparse.csr_array((rng.random(6000), sets.ravel(), np.arange(0, 6001, 2)))
    else:
        rows = rng.normal(size=(100, 8))[rng.integers(100, size=3000)] + rng.normal(size=(3000, 8))
        rows[: 2000 * (form == "crowded")] = 1
    rows = unit_rows(rows)
    exact = nearest(rows, 5)
    for name, value in {"MOST_EXACT_ROWS": 0, "ROWS_PER_CELL": 50, "PROBES": 8}.items():
        monkeypatch.setattr(cells, name, value)
    assert sum(len(asking) * len(among) for asking, among in cells.searches(rows)) < 3000**2 / 3
    found = nearest(rows, 5)
    best, expected = (np.sort(graph.toarray())[:, -5:] for graph in (found, exact))
    assert np.isclose(best, expected, atol=1e-5).mean() > 0.9
    assert not found.diagonal().any()
