"""The settings and methods of Barutcuoglu et al. (2006), in a study and in its reproduction."""

import numpy as np
import pandas as pd
import pytest
from graphs import ontology_of
from scipy import sparse
from sklearn.metrics import roc_auc_score
from studies import PARENTS, edit_study, run_jobs, term, write_study

from genefunc.bayes.evidence import Confusion, Gaussians
from genefunc.bayes.whole import WholeNet
from genefunc.errors import GenefuncError
from genefunc.jobs.runner import run_job
from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.preprocess import preprocess
from genefunc.papers.barutcuoglu2006 import plan, tables
from genefunc.papers.catalogue import Paper
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.results import Results
from genefunc.store.objects import Training
from genefunc.study.load import load_study

SETTINGS = {
    "methods": ["hier_net", "hier_map"],
    "negatives": "specific",
    "preprocessing": {"min_nonzeros": 2, "impute_neighbours": 15, "unit_length": False},
    "svm": {"classifier": "hard_margin", "bootstraps": 4},
}
RULES = {"preprocess", "svm", "svm_rounds", "whole_net"}


def scores_of(study, out):
    run_jobs(study, out, rules=RULES)
    builder = make_plan(read_inputs(load_study(study)), load_study(study), out)
    return Results(out, builder.tables, builder.parts)


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("all", [1, 0, 0, 0, 0, 0, 0, -1]),
        ("annotated", [1, 0, 0, 0, -1, -1, -1, -1]),
        ("specific", [1, -1, 0, 0, -1, -1, -1, -1]),
    ],
)
def test_policies_of_negatives(policy, expected):
    ontology = ontology_of(
        {"root": [], "a": ["root"], "a1": ["a"], "a2": ["a"], "b": ["root"], "f": [], "f1": ["f"]}
    )
    ontology.terms.loc[["f", "f1"], "aspect"] = "F"
    known = [["a1"], ["a", "b"], ["a", "a2"], ["b", "root"], ["root"], ["f1"], [], []]
    rows = [(f"G{n}", t, "", pd.NaT) for n, terms in enumerate(known) for t in terms]
    annotations = pd.DataFrame(rows, columns=["gene", "term", "evidence", "date"])
    labels = Labels.of(pd.Index([f"G{n}" for n in range(8)]), ontology, annotations)
    training = Training(labels, np.arange(8) == 7, pd.Index(["a1"]), policy)
    assert training.states("a1").tolist() == expected


def test_the_papers_preprocessing():
    genes, columns = pd.Index(list("abcde")), pd.Index(list("xy"))
    values = np.array([[0, np.nan], [1, 4], [3, 8], [9, 0], [10, 1]], np.float32)
    found = preprocess(Dataset("matrix", genes, columns, values), 2, 2, False).values
    values[0, 1] = (4 / 1 + 8 / 3) / (1 / 1 + 1 / 3)
    np.testing.assert_allclose(found, (values - values.mean(0)) / values.std(0), atol=1e-6)
    sets = sparse.csr_array(np.array([[1, 1, 1], [1, 0, 1], [0, 0, 0]], np.float32))
    found = preprocess(Dataset("sets", genes[:3], genes[:3], sets), 2, None, False)
    assert found.values.toarray().tolist() == [[1, 1], [1, 1]]


def test_the_net_follows_its_settings_and_packing_changes_nothing(tmp_path):
    study, svm = write_study(tmp_path, **SETTINGS), None
    for number, (outputs, model, direction) in enumerate(
        [("gaussian", Gaussians, "children"), ("binary", Confusion, "parents")]
    ):
        hierarchy = {"outputs": outputs, "condition_on": direction}
        edit_study(study, hierarchy=hierarchy, bootstraps_per_job=[None, 3][number])
        results = scores_of(study, tmp_path / outputs)
        terms, labels = results.training.terms, tables.states(results)
        assert svm is None or np.array_equal(svm, results.table("svm").ranking(terms))
        svm = results.table("svm").ranking(terms)
        assert (labels == -1).mean() > 0.5
        ratios = [model.fit(*pair).log_ratio(pair[0]) for pair in zip(svm, labels, strict=True)]
        net = WholeNet(results.training.labels.ontology.among(terms).parents, labels, direction)
        found, calls = (results.table(m).ranking(terms) for m in ("hier_net", "hier_map"))
        np.testing.assert_allclose(found, net.log_odds(np.array(ratios)), atol=1e-4)
        assert np.array_equal(calls, net.labelling(np.array(ratios)))
        chances = results.scores("hier_net")
        for child, above in PARENTS.items():
            assert all((chances[term(child)] <= chances[term(p)]).all() for p in above if p > 1)


def test_a_wrong_classifier_is_refused_before_any_job(tmp_path):
    study = write_study(tmp_path, methods=["svm"], svm={"classifier": "forest"})
    with pytest.raises(GenefuncError, match="forest is not linear"):
        run_jobs(study, tmp_path / "out", rules=set())


def test_precision_at_a_recall_counts_tied_pairs():
    scores, truth = np.array([5, 4, 3, 3, 1]), np.array([0, 1, 1, 0, 1], bool)
    assert [tables.precision_at(scores, truth, r) for r in (0, 2 / 3, 1)] == [0.5, 0.5, 0.6]


def test_the_reproduction_measures_what_it_says(tmp_path, monkeypatch):
    study = write_study(tmp_path, **SETTINGS, evaluation={"later_annotations": "later.tsv"})
    rows = "".join(f"G{number:04d}\t{term(8)}\n" for number in range(40))
    (tmp_path / "later.tsv").write_text((tmp_path / "annotations.tsv").read_text() + rows)
    paper = Paper("barutcuoglu2006", tmp_path)
    assert paper.study("study.yaml", "yeast").svm.bootstraps == 10
    monkeypatch.setattr(Paper, "study", lambda *_: load_study(study))
    monkeypatch.setattr(tables, "PREDICTED", dict.fromkeys(tables.PREDICTED, term(8)))
    kinds = zip(tables.DATA_TYPES, [["links"], ["levels"], ["domains"], []], strict=True)
    monkeypatch.setattr(tables, "DATA_TYPES", dict(kinds))
    jobs, out = plan.plan_paper(paper, tmp_path), tmp_path / "out"
    jobs.write_snapshots(out)
    for job in jobs.jobs.values():
        if job.rule in RULES | {"experiment", "figures"}:
            run_job(job, out, 1)

    folder, results = out / jobs.parts["figures"], Results(out, jobs.tables, jobs.parts)
    ours = pd.read_csv(folder / "comparison.tsv", sep="\t", index_col=0)["ours"]
    gains = []
    for name, labels in zip(results.training.terms, tables.states(results), strict=True):
        after, before = (results.scores(m, name)[labels >= 0] for m in ("hier_net", "svm"))
        gains.append(np.subtract(*(roc_auc_score(labels[labels >= 0], s) for s in (after, before))))
    assert ours["mean_auc_gain"] == pytest.approx(np.mean(gains), abs=1e-4)
    assert ours["terms_improved"] == (np.array(gains) > 1e-9).sum()
    assert ours["later_genes"] == (~results.labels().any(axis=1))[:40].sum()
    assert ours["later_pairs"] == 3 * ours["later_genes"]
    assert ours["later_direct_pairs"] == ours["later_genes"]
    unknown = results.labels().index[:40][~results.labels().any(axis=1)[:40]]
    net = results.scores("hier_net").loc[unknown, [term(2), term(4), term(8)]]
    assert ours["later_net_90_true"] == (net > 0.9).to_numpy().sum()
    assert ours["later_net_true"] == (net > 0.5).to_numpy().sum()
    assert len(list(folder.glob("figures/figure[2-5].png"))) == 4
