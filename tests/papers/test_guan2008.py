import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from studies import run_study, write_study

from genefunc.cli.main import main
from genefunc.errors import InputError
from genefunc.jobs.runner import run_job
from genefunc.papers.candidates import rank_among
from genefunc.papers.catalogue import Paper
from genefunc.papers.guan2008 import tables
from genefunc.papers.guan2008.rivals import plan_rivals
from genefunc.paths import RESOURCES
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.store.tables import read_table
from genefunc.study.load import load_study


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_study(write_study(tmp_path_factory.mktemp("study"), methods=["ensemble"]))


def judge(results, path):
    study = load_study(results.folder.parent / "study.yaml")
    builder = make_plan(read_inputs(study), study, results.folder)
    outside = plan_rivals(builder, study, [path])
    builder.write_snapshots(results.folder)
    for job in builder.jobs.values():
        if not (results.folder / job.output).exists():
            run_job(job, results.folder, 1)
    return read_table(results.folder / outside.parts["evaluation"] / "metrics.parquet")


def test_a_missing_input_is_named_with_its_source(tmp_path, capsys):
    assert main(["reproduce", "guan2008", "--data", str(tmp_path)]) == 1
    assert "mouse/go_2014-10.obo.gz: GO Consortium" in capsys.readouterr().err


@pytest.mark.parametrize("organism", ["mouse", "yeast"])
def test_every_file_of_the_studies_has_a_source(tmp_path, organism):
    paper = Paper("guan2008", tmp_path)
    study = paper.study(RESOURCES / "studies" / f"{organism}.yaml", organism)
    listed = set(pd.read_table(paper.folder / "sources.tsv")["file"])
    assert {str(path.relative_to(tmp_path)) for path in study.input_files().values()} <= listed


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


def test_the_share_improved_agrees_with_the_evaluation(results):
    metrics = results.metrics().replace({"set": {"held_out": "novel"}})
    process = tables.process_terms(metrics, results.choices(), results.terms)
    expected = results.read("evaluation", "improvements").query("set == 'training'")
    for method in tables.CORRECTIONS:
        improved = expected.loc[expected["method"] == method, "improved"].item()
        assert len(tables.selected(process, method)) == improved


def test_a_gene_is_ranked_among_the_candidates_alone():
    scores = pd.Series(np.random.default_rng(0).integers(6, size=30), list(map(str, range(30))))
    candidates = np.arange(30) % 3 == 0
    found = [rank_among(scores, gene, candidates) for gene in scores.index[candidates]]
    assert found == rankdata(-scores[candidates]).tolist()
