"""Accuracy that is not there: genes that share their data, and one gene under two names."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc import ListPredictor
from genefunc.evaluation.ranking import measures
from genefunc.learners.folds import gene_folds
from genefunc.learners.neighbours import gene_graph
from genefunc.learners.propagation import Propagation
from genefunc.learners.stacked.copies import find_originals
from genefunc.learners.stacked.model import fit_stacked
from genefunc.learners.stacked.ties import break_ties
from genefunc.learners.stacked.views import views_of
from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology

NOISE = {
    "3 sets": lambda rng, n: sets(rng.integers(3, size=n)),
    "5 sets": lambda rng, n: sets(rng.integers(5, size=n)),
    "1 common set": lambda rng, n: sets(rng.integers(n, size=n) * (rng.random(n) < 0.6)),
    "two bits": lambda rng, n: rng.integers(2, size=(n, 2)),
    "4 rows, blurred": lambda rng, n: rng.normal(np.eye(4)[rng.integers(4, size=n)], 0.01),
    "rows twice": lambda rng, n: rng.normal(size=(n // 2, 8))[rng.permutation(n) // 2],
}


def sets(numbers):
    return sparse.csr_array(np.eye(numbers.max() + 1)[numbers])


def names(count):
    return pd.Index([gene(number) for number in range(count)])


def dataset(values):
    kind = "sets" if sparse.issparse(values) else "matrix"
    return Dataset(
        kind, names(values.shape[0]), pd.RangeIndex(values.shape[1]), values.astype("f4")
    )


def labels_of(truth):
    leaves = [term(number + 1) for number in range(truth.shape[1])]
    table = pd.DataFrame({"aspect": "BP"}, [term(0), *leaves])
    ontology = Ontology.from_edges(table, pd.DataFrame({"child": leaves, "parent": term(0)}))
    rows = pd.DataFrame(
        [(gene(g), leaves[t]) for g, t in np.argwhere(truth)], columns=["gene", "term"]
    )
    return Labels.of(names(len(truth)), ontology, rows.assign(evidence="", date=pd.NaT))


def random_truth(rng, genes, terms=200):
    """As in GO, most terms are small, and some genes have many."""
    luck = rng.gumbel(size=(genes, terms)) + rng.normal(0, 0.5, (genes, 1))
    sizes = np.minimum(3 / rng.random(terms), genes / 3).astype(int)
    return (-luck).argsort(axis=0).argsort(axis=0) < sizes


def cross_validated(values, truth, seed=0):
    """The mean AUC and average precision."""
    labels = labels_of(truth)
    views = views_of(dataset(values), labels.genes)
    model, rows = fit_stacked(views, labels, labels.ontology.ids[1:], seed=seed), labels.annotated
    table = enumerate(model.table(np.arange(len(truth))))
    scores = np.array([model.roles.cross_validated(own, number) for number, own in table])
    return measures(scores[:, rows].copy(), truth[rows].T.astype(np.int8, "C")).mean(axis=0)[:2]


def originals(values, truth):
    return find_originals(views_of(dataset(values), names(len(truth))), labels_of(truth))


@pytest.mark.parametrize("genes", [40, 300])
@pytest.mark.parametrize("kind", NOISE)
def test_uninformative_data_gives_an_auc_of_one_half(kind, genes):
    def auc(seed):
        rng = np.random.default_rng([seed, genes])
        return cross_validated(NOISE[kind](rng, genes), random_truth(rng, genes), seed)[0]

    # Even an honest figure varies more, the fewer the genes.
    assert 0.47 < np.mean([auc(seed) for seed in range(3 if genes < 100 else 1)]) < 0.53


@pytest.mark.parametrize("count", [2, 5])
def test_coarse_sets_that_inform_get_their_true_accuracy(count):
    rng = np.random.default_rng(count)
    member = rng.integers(count, size=300)
    chances = rng.uniform(0.02, 0.3, (count, 40))[member]
    truth = rng.random(chances.shape) < chances
    rows = truth.any(axis=1)
    best = measures(chances[rows].T.astype("f4", "C"), truth[rows].T.astype(np.int8, "C"))[:, 0]
    assert cross_validated(sets(member), truth)[0] == pytest.approx(best.mean(), abs=0.03)


def test_propagation_does_not_rank_positives_last_on_noise():
    rng = np.random.default_rng(0)
    truth, graph = (
        random_truth(rng, 100, 400),
        gene_graph(dataset(rng.normal(size=(100, 8))), names(100)),
    )
    scores = Propagation([graph], np.ones(100, bool)).cross_fitted(
        truth, gene_folds(names(100), 10, 0)
    )
    assert 0.45 < measures(scores.T.copy(), truth.T.astype(np.int8, "C"))[:, 0].mean() < 0.53


def test_breaking_ties_keeps_the_ranks_between_groups():
    scores, groups = np.array([9, 5.0, 5.1, 5.2, 1, 7]), np.array([0, 1, 1, 1, 2, 3])
    drawn = np.array([break_ties(scores, groups, np.random.default_rng(s)) for s in range(300)])
    assert (drawn[:, [0, 4, 5]] == [9, 1, 7]).all() and set(drawn[:, 1:4].flat) == {5, 5.1, 5.2}
    np.testing.assert_allclose(drawn[:, 1:4].mean(axis=0), 5.1, atol=0.02)


@pytest.mark.parametrize("kind", ["matrix", "blurred matrix", "sets"])
def test_a_gene_written_twice_does_not_vote_on_itself(kind):
    rng = np.random.default_rng(0)
    family = rng.integers(50, size=150)
    truth = random_truth(rng, 50, 80)[family] & (rng.random((150, 80)) < 0.4)
    truth = truth[:, truth.sum(axis=0) >= 3]
    values = sets(family) if kind == "sets" else rng.normal(rng.normal(size=(50, 8))[family], 0.5)
    twice = np.tile(np.arange(150), 2)
    doubled = rng.normal(values[twice], 0.01) if kind == "blurred matrix" else values[twice]
    plain = cross_validated(values, truth)
    assert plain[0] > 0.6
    np.testing.assert_allclose(cross_validated(doubled, truth[twice]), plain, atol=0.03)


@pytest.mark.parametrize("size", [2, 6])
@pytest.mark.parametrize("form", [sets, lambda numbers: sets(numbers).toarray()])
def test_genes_that_share_a_domain_and_its_term_are_not_copies(form, size):
    family = np.arange(60 * size) // size
    assert (originals(form(family), np.eye(60, dtype=bool)[family]) == np.arange(60 * size)).all()


def test_genes_that_share_a_domain_vote_on_each_other():
    family = np.arange(160) // 4
    assert cross_validated(sets(family), np.eye(40, dtype=bool)[family])[1] > 0.95


def test_a_rare_row_of_measurements_marks_a_copy_and_a_common_one_does_not():
    values = np.random.default_rng(0).normal(size=(100, 5))
    values[0], values[60:] = values[7], 0
    truth = np.eye(100, dtype=bool)[:, 1:]
    assert originals(values, truth).tolist() == [7, *range(1, 100)]


def test_no_honest_figure_of_a_run_gains_from_copies(tmp_path):
    methods = ["stacked", "propagation", "svm"]
    datasets = {"levels": {"kind": "matrix", "path": "levels.tsv"}}
    study = write_study(tmp_path, methods=methods, datasets=datasets, evaluation={})
    noise = np.random.default_rng(0).normal(size=(300, 40)).round(3)
    rows = [(gene(number), *row) for number, row in enumerate(noise)]
    write_rows(tmp_path / "levels.tsv", [("gene", *(f"tissue{n}" for n in range(40))), *rows])
    for name in "levels.tsv", "annotations.tsv":
        header, *rows = read_rows(tmp_path / name)
        copies = [(gene(int(first[1:]) + 300), *rest) for first, *rest in rows]
        write_rows(tmp_path / name, [header, *rows, *copies])
    metrics = run_study(study).metrics().query("set == 'cross_validation'")
    found = metrics.groupby("method")[["auc", "optimistic"]].mean().loc[methods]
    assert found["optimistic"].tolist() == [0, 0, 1]
    assert found["auc"].between(0.4, 0.6).tolist() == [True, True, False]

    listed = [gene(number + shift) for number in range(0, 300, 6) for shift in (0, 300)]
    answer = ListPredictor(tmp_path / "results").predict(listed, annotations=False)
    assert answer.accuracy["auc"][0] == pytest.approx(0.5, abs=0.12)
