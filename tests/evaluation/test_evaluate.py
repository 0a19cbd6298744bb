import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.evaluation.sets import evaluation_sets
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    evaluation = {"test_genes": "test_genes.txt", "later_annotations": "later.tsv"}
    study = write_study(folder, methods=["ensemble"], evaluation=evaluation)
    header, *rows = read_rows(folder / "annotations.tsv")
    write_rows(folder / "later.tsv", [header, *rows, (gene(10), term(12))])
    write_rows(folder / "annotations.tsv", [header, *(r for i, r in enumerate(rows) if i % 5)])
    return run_study(study)


def judged_genes(results, name):
    """For each term, which genes are ranked and which of them are true."""
    known, is_test = results.labels(), results.genes["is_test"]
    gained = ~known & results.later_annotations.columns(known.columns).toarray()
    for column in known:
        ranked = {
            "held_out": is_test,
            "training": ~is_test,
            "cross_validation": ~is_test & known.any(axis=1),
            "novel": ~is_test & gained.any(axis=1) & ~known[column],
        }[name]
        truth = (gained if name == "novel" else known).loc[ranked, column]
        if truth.nunique() == 2:
            yield column, truth


@pytest.mark.parametrize("name", ["held_out", "novel", "training", "cross_validation"])
@pytest.mark.parametrize("method", ["svm", "ensemble"])
def test_metrics_equal_scikit_learn(results, method, name):
    scores, metrics = results.scores(method), results.metrics()
    found = metrics[(metrics["method"] == method) & (metrics["set"] == name)].set_index("term")
    expected = {
        column: [
            truth.sum(),
            roc_auc_score(truth, scores.loc[truth.index, column]),
            average_precision_score(truth, scores.loc[truth.index, column]),
        ]
        for column, truth in judged_genes(results, name)
    }
    assert len(found) > 3 and found.index.tolist() == list(expected)
    columns = ["positives", "auc", "average_precision"]
    assert found[columns].to_numpy() == pytest.approx(np.array(list(expected.values())))


def test_only_fits_to_the_judged_labels_are_optimistic(results):
    marked = results.metrics().query("optimistic")
    assert set(marked["set"]) == {"training", "cross_validation"}
    assert set(marked["method"]) == {"ensemble", "hier_mb", "hier_bfs", "naive_bayes"}


def test_categories_are_means_over_their_terms(results):
    metrics = results.metrics().query("method == 'svm' and set == 'training'")
    summary = results.read("evaluation", "summary").query("method == 'svm' and set == 'training'")
    row = summary.set_index(["aspect", "size_class"]).loc["biological_process", "11-30"]
    members = metrics[metrics["size"].between(11, 30)]
    assert (row["terms"], row["auc"]) == (len(members), pytest.approx(members["auc"].mean()))


def test_subsets_of_the_test_genes():
    ids = ["root", "x", "y", "z"]
    terms = pd.DataFrame({"name": ids, "aspect": "p", "do_not_annotate": False}, ids)
    ontology = Ontology.from_edges(terms, pd.DataFrame({"child": ids[1:], "parent": "root"}))
    rows = ["a x IDA", "a y ISS", "b x ISS", "c y IMP", "c z IMP", "d root IDA", "e x IDA"]
    annotations = pd.DataFrame([row.split() for row in rows], columns=["gene", "term", "evidence"])
    genes = pd.Index(list("abcde"))
    labels = Labels.of(genes, ontology, annotations.assign(date=pd.NaT))

    sets = evaluation_sets(labels, None, pd.Index(ids[1:]), genes != "e", genes == "a")

    states = {
        chosen.name: dict(zip(genes[chosen.genes], chosen.states.T.toarray().tolist(), strict=True))
        for chosen in sets
    }
    assert states["experimental"] == {"a": [1, -1, 0], "c": [0, 1, 1]}
    assert set(states["least_studied"]) == {"b"}
    assert set(states["no_paralog"]) == set("bcd")


def test_training_genes_are_judged_on_cross_fitted_scores_where_there_are_any(tmp_path):
    results = run_study(write_study(tmp_path, methods=["propagation", "logistic"], evaluation={}))
    metrics = results.metrics().query("set == 'training'").set_index(["method", "term"])
    assert metrics.loc["logistic", "optimistic"].all()
    honest = metrics.loc["propagation", term(10)]
    in_sample = roc_auc_score(results.labels()[term(10)], results.scores()[term(10)])
    assert not honest["optimistic"] and 0.5 < honest["auc"] < in_sample
