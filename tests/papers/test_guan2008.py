import numpy as np
import pandas as pd
import pytest
from graphs import ontology_of
from scipy.stats import rankdata
from sklearn.metrics import roc_auc_score
from studies import gene, read_rows, run_study, term, write_rows, write_study

from genefunc.bayes.subgraphs import Neighbourhoods
from genefunc.errors import InputError
from genefunc.jobs.runner import run_job
from genefunc.papers.candidates import rank_among
from genefunc.papers.catalogue import Paper
from genefunc.papers.guan2008 import draw, figures, plan, tables
from genefunc.papers.guan2008.rivals import plan_rivals
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.store.tables import read_table
from genefunc.study.load import load_study


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Term 3 is in the largest class of size, and every term gains genes later."""
    folder = tmp_path_factory.mktemp("study")
    evaluation = {"test_genes": "test_genes.txt", "later_annotations": "later.tsv"}
    study = write_study(folder, methods=["ensemble", "degree"], evaluation=evaluation)
    rows = read_rows(folder / "annotations.tsv") + [(gene(g), term(3)) for g in range(200, 290)]
    write_rows(folder / "annotations.tsv", rows)
    write_rows(folder / "later.tsv", rows + [(gene(g), term(2 + g % 11)) for g in range(90)])
    return run_study(study)


def judge(results, path):
    study = load_study(results.folder.parent / "study.yaml")
    builder = make_plan(read_inputs(study), study, results.folder)
    outside = plan_rivals(builder, study, [path])
    builder.write_snapshots(results.folder)
    for job in builder.jobs.values():
        if not (results.folder / job.output).exists():
            run_job(job, results.folder, 1)
    return read_table(results.folder / outside.parts["evaluation"] / "metrics.parquet")


def test_outside_scores_are_judged_as_our_own(results, tmp_path):
    results.scores("svm").iloc[::-1].to_csv(tmp_path / "rival.tsv", sep="\t")
    theirs = judge(results, tmp_path / "rival.tsv").query("set == 'held_out'")
    ours = results.metrics().query("set == 'held_out' and method == 'svm'")
    assert set(theirs["method"]) == {"rival"}
    np.testing.assert_allclose(theirs["auc"], ours["auc"])


def test_outside_scores_of_other_genes_are_refused(results, tmp_path):
    results.scores("svm").add_prefix("X", axis=0).to_csv(tmp_path / "rival.tsv", sep="\t")
    with pytest.raises(InputError, match="none of the study's gene IDs"):
        judge(results, tmp_path / "rival.tsv")


def test_the_reproduction_measures_what_it_says(results, monkeypatch, reproduce):
    study = load_study(results.folder.parent / "study.yaml")
    monkeypatch.setattr(Paper, "study", lambda *_, **__: study)
    monkeypatch.setattr(draw, "BASELINES", ["degree"])
    monkeypatch.setattr(draw, "DRAWN_DATASET", "levels")
    for module in (plan, draw):
        monkeypatch.setattr(module, "MITOCHONDRION", term(8))
    jobs = plan.plan_paper(Paper("guan2008", results.folder), results.folder)
    ours, folder = reproduce(jobs, results.folder)
    assert len(list(folder.glob("figure[2-8].png"))) == 7

    known, later = results.labels(), results.later_annotations.columns(results.terms.index)
    gained = pd.DataFrame(later.toarray(), known.index, known.columns) & ~known
    judged = gained.any(axis=1) & ~results.genes["is_test"]

    def later_auc(method, name):
        genes = judged & ~known[name]
        return roc_auc_score(gained[name][genes], results.scores(method, name)[genes])

    choices = results.choices()
    best_net = choices[tables.NETS].idxmax(axis=1)
    for quantity, methods in {
        "hier_bfs": dict.fromkeys(known, "hier_bfs"),
        "nets": best_net,
    }.items():
        improved = [t for t in known if choices.at[t, methods[t]] > choices.at[t, "svm"] + 1e-6]
        gains = [later_auc(methods[name], name) - later_auc("svm", name) for name in improved]
        assert ours[f"{quantity}_share_improved"] == pytest.approx(len(gains) / 11, abs=1e-4)
        assert ours[f"{quantity}_mean_gain"] == pytest.approx(np.mean(gains), abs=1e-4)
    assert "3-10" in set(pd.read_table(folder / "figure6.tsv")["size_class"])


def test_no_name_in_a_net_covers_a_node_or_another_name():
    names = [term(number) for number in range(7)]
    ontology = ontology_of({names[0]: [], **{name: [names[0]] for name in names[1:]}})
    subgraph = Neighbourhoods(ontology, pd.Series(9, names), 7).descendants(names[0])
    terms = pd.DataFrame(columns=["size_class", "novel_svm", "novel_corrected", "novel_gain"])
    figure = figures.hierarchy("hier_bfs", subgraph, names[0], terms)
    figure.draw_without_rendering()
    net = figure.axes[0]
    boxes = [text.get_window_extent() for text in net.texts if text.get_text()]
    nodes = net.transData.transform(np.vstack([dots.get_offsets() for dots in net.collections]))
    assert (len(boxes), len(nodes)) == (7, 14)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert not any(box.padded(8).count_contains(nodes) for box in boxes)


def test_a_gene_is_ranked_among_the_candidates_alone():
    scores = pd.Series(np.random.default_rng(0).integers(6, size=30), list(map(str, range(30))))
    candidates = np.arange(30) % 3 == 0
    found = [rank_among(scores, gene, candidates) for gene in scores.index[candidates]]
    assert found == rankdata(-scores[candidates]).tolist()
