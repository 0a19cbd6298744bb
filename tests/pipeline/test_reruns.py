"""A second run does only what a change calls for, and ends as a fresh run would."""

import shutil

import pytest
import yaml
from studies import (
    assert_same_scores,
    edit_study,
    read_rows,
    run_jobs,
    run_study,
    term,
    write_rows,
    write_study,
)

import genefunc
from genefunc.cli.main import main
from genefunc.store.rounding import MOST_EXACT_GENES
from genefunc.store.tables import read_table


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = write_study(tmp_path_factory.mktemp("finished"), methods=["ensemble"])
    run_study(study)
    return study.parent


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved", copy_function=shutil.copy) / "study.yaml"


def rerun(study):
    """By rule and label, how many pieces each job computed."""
    jobs = run_jobs(study, study.parent / "results")
    return {job.name.rpartition("-")[0]: facts.get("computed") for job, facts in jobs}


def assert_equals_a_fresh_run(study):
    updated = genefunc.open_results(study.parent / "results")
    assert_same_scores(updated, run_study(study, study.parent / "fresh"))


def forecast(study, capsys):
    assert main(["check", str(study), "--out", str(study.parent / "results")]) == 0
    return capsys.readouterr().out


def lose_one_gene_of_term_8(study):
    """A gene that stays in the terms above, through another row."""
    path = study.parent / "annotations.tsv"
    rows = read_rows(path)
    lost = next(row for row in rows if row[1] == term(8) and not row[0].endswith("0"))
    write_rows(path, [[row[0], term(4)] if row is lost else row for row in rows])
    return lost[0]


def test_nothing_runs_once_all_is_moved_and_touched(study, capsys):
    assert "nothing would run" in forecast(study, capsys)
    assert rerun(study) == {}


def test_the_order_of_rows_reruns_no_method(study):
    for name in ("annotations.tsv", "domains.tsv", "levels.tsv", "links.tsv"):
        header, *rows = read_rows(study.parent / name)
        write_rows(study.parent / name, [header, *reversed(rows)])
    assert set(rerun(study)) <= {"evaluate", "predictions", "evidence", "report", "publish"}


def test_one_annotation_refits_one_svm_and_the_nets_that_hold_it(study, capsys):
    before = genefunc.open_results(study.parent / "results")
    lose_one_gene_of_term_8(study)
    assert "1 of 11 terms changed\n    1 that lost annotations" in forecast(study, capsys)
    computed = rerun(study)
    assert computed["svm"] == 1
    assert computed["dataset_svm-domains"] == computed["naive_bayes"] == 0
    assert computed["validate_nets-hier_bfs"] == 3  # below the terms 2, 4 and 8
    nets = read_table(before.table("hier_bfs").shards[0] / "nets.parquet")
    assert 0 < computed["inference-hier_bfs"] < len(nets)
    assert not any(name.startswith(("preprocess", "diffusion")) for name in computed)
    assert_equals_a_fresh_run(study)


def test_the_earlier_top_predictions_outlive_a_change_that_moves_no_score(study):
    before = genefunc.open_results(study.parent / "results")
    known = before.labels()[term(8)]
    expected = before.scores()[term(8)][~known].sort_values(ascending=False, kind="stable")[:100]
    lose_one_gene_of_term_8(study)
    rerun(study)
    edit_study(study, terms_per_job=None, methods=["ensemble", "svm"])
    top = run_study(study).read("previous", "top").query(f"term == '{term(8)}'")
    assert top["gene"].tolist() == expected.index.tolist()
    assert top["rank"].tolist() == list(range(1, len(expected) + 1))


def test_a_new_edge_refits_the_terms_above_it(study, capsys):
    obo = study.parent / "go.obo"
    obo.write_text(obo.read_text().replace("process 12\n", f"process 12\nis_a: {term(10)}\n"))
    assert "1 with other genes because the ontology changed" in forecast(study, capsys)
    assert rerun(study)["svm"] == 1
    assert_equals_a_fresh_run(study)


def test_a_new_dataset_keeps_the_svms_of_the_others(study, capsys):
    header, *rows = read_rows(study.parent / "levels.tsv")
    write_rows(study.parent / "more.tsv", [row[:4] for row in [header, *rows, ["G9999", 1, 2, 3]]])
    more = {"more": {"kind": "matrix", "path": "more.tsv"}}
    edit_study(study, datasets=yaml.safe_load(study.read_text())["datasets"] | more)
    assert "the dataset more is new" in forecast(study, capsys)
    computed = rerun(study)
    assert computed["svm"] == 11
    assert computed["dataset_svm-more"] > 0
    assert not any(computed.get(f"dataset_svm-{name}") for name in ("domains", "levels", "links"))
    assert_equals_a_fresh_run(study)


def test_a_setting_reruns_only_its_stage_and_those_after(study):
    edit_study(study, naive_bayes={"bins": 4})
    computed = rerun(study)
    assert computed["naive_bayes"] > 0
    assert not any(
        name.startswith(("svm", "dataset_svm", "validate_nets", "inference")) for name in computed
    )


def test_an_update_of_rounded_scores_equals_a_fresh_run_after_pruning(tmp_path):
    study = write_study(tmp_path, n_genes=MOST_EXACT_GENES + 1, methods=["ensemble"])
    before = run_study(study)
    assert before.scores("svm").nunique().max() < MOST_EXACT_GENES / 2
    lose_one_gene_of_term_8(study)
    after = run_study(study)
    old, new = (results.table("svm").columns[term(10)].file for results in (before, after))
    assert old != new and old.samefile(new)
    assert main(["prune", str(after.folder)]) == 0
    fresh = run_study(study, tmp_path / "fresh")
    assert_same_scores(after, fresh)
    assert after.metrics().equals(fresh.metrics())
