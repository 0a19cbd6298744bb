"""The workflow under Snakemake's own command."""

import re
import shutil

import yaml
from commands import NOTHING_TO_DO, SNAKEMAKE, call, jobs_done
from studies import ROOT, assert_same_scores, write_study

from genefunc import open_results
from genefunc.store.folders import read_manifest

CLONE = [*SNAKEMAKE, "--snakefile", ROOT / "Snakefile"]


def test_lint_is_clean_and_writes_no_results(small, tmp_path):
    assert "good condition" in call(*CLONE, "--lint", "--configfile", small, cwd=tmp_path)
    assert not (tmp_path / "results").exists()


def test_a_clone_runs_the_example_by_default(tmp_path):
    assert "store/preprocess/preprocess-pfam-" in call(*CLONE, "--dry-run", cwd=tmp_path)
    assert not (tmp_path / "results").exists()


def test_a_config_file_is_the_whole_study_and_has_a_report(small, small_results, tmp_path):
    shutil.copytree(small_results.folder, tmp_path / "results")
    lost = call(*CLONE, "--report", "--configfile", small, cwd=tmp_path, fails=True)
    assert ".snakemake has on record, and it has none" in lost
    (tmp_path / "results/predictions.tsv").unlink()
    output = call(*CLONE, "--cores", 1, "--configfile", small, cwd=tmp_path)
    assert jobs_done(output) == ["Publish the results"]
    call(*CLONE, "--report", "run.html", "--configfile", small, cwd=tmp_path)
    page = (tmp_path / "run.html").read_text()
    assert all(word in page for word in ("predictions.tsv", "provenance.yaml", ".svg"))


def test_the_rules_are_the_methods_steps(tmp_path):
    study = write_study(tmp_path, methods=["ensemble"])
    listed = call(*CLONE, "--list-rules", "--configfile", study, cwd=tmp_path)
    assert {"svm", "svm_scores", "publish"} <= set(listed.split()) and "\njob" not in listed
    graph = call(*CLONE, "--rulegraph", "--configfile", study, cwd=tmp_path)
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    before = lambda rule: {a for a, b in edges if b == rule}  # noqa: E731
    assert before("ensemble") == {"svm", "inference", "naive_bayes"}
    assert before("naive_bayes") == {"dataset_svm"}
    assert before("evaluate") == {"ensemble", "views"}
    assert before("report") == {"evidence"}


def test_a_published_file_or_a_stage_is_a_target(small, small_results, tmp_path):
    out = shutil.copytree(small_results.folder, tmp_path / "results")
    command = [*CLONE, "--cores", 1, "--configfile", small, "--config", "seed=1", "--"]
    assert jobs_done(call(*command, "svm_scores", cwd=tmp_path)) == ["SVMs on all data"]
    assert_same_scores(open_results(out), small_results)
    # The file exists, and is that of the earlier seed.
    done = jobs_done(call(*command, "results/predictions.tsv", cwd=tmp_path))
    assert done[0] == "Measure accuracy" and done[-1] == "Publish the results"
    assert not open_results(out).scores().equals(small_results.scores())


def test_a_forced_rule_computes_anew_and_reruns_those_after_it(small, small_results, tmp_path):
    out = shutil.copytree(small_results.folder, tmp_path / "results")
    (shard,) = out.glob("store/svm/*")
    shutil.copytree(shard, shard.with_name("svm-" + "0" * 20))  # An earlier run's, with equal keys.
    command = [*CLONE, "--cores", 1, "--configfile", small, "--forcerun", "svm"]
    (mine := shard / "notes.txt").write_text("mine")
    assert "notes.txt was not written by genefunc" in call(*command, cwd=tmp_path, fails=True)
    mine.unlink()
    done = jobs_done(call(*command, cwd=tmp_path))
    assert done[:2] == ["SVMs on all data", "Measure accuracy"] and len(done) == 6
    assert read_manifest(shard)["reused"] == 0
    assert_same_scores(open_results(out), small_results)


def test_another_workflow_loads_it_as_a_module(small, small_results, tmp_path):
    out = shutil.copytree(small_results.folder, tmp_path / "mouse/go")
    (out / "predictions.tsv").unlink()
    (tmp_path / "outer.yaml").write_text(yaml.safe_dump({"go": {"study": str(small), "out": "go"}}))
    (tmp_path / "Snakefile").write_text(f"""
module genefunc:
    snakefile: {str(ROOT / "workflow/Snakefile")!r}
    config: config["go"]
    prefix: "mouse"

use rule * from genefunc as genefunc_*

rule header:
    input: rules.genefunc_all.input
    output: "header.txt"
    shell: "head -n 1 mouse/go/predictions.tsv > {{output}}"
""")
    command = [*SNAKEMAKE, "header", "--cores", 1, "--configfile", "outer.yaml"]
    call(*command, cwd=tmp_path)
    assert "gene" in (tmp_path / "header.txt").read_text()
    assert_same_scores(open_results(out), small_results)
    assert NOTHING_TO_DO in call(*command, cwd=tmp_path, NUMBA_CACHE_DIR=None)


def test_jobs_share_the_memory_that_is_free(tmp_path):
    study = write_study(tmp_path, methods=["svm"])
    (tmp_path / "Snakefile").write_text(f"""
import genefunc.launch.machine
genefunc.launch.machine.usable_memory_mb = lambda: 100
include: {str(ROOT / "workflow/Snakefile")!r}
""")
    options = ["all", "--cores", 3, "--until", "preprocess", "--configfile", study]
    assert "100 MB are free" in call(*SNAKEMAKE, *options, cwd=tmp_path)
    log = next(tmp_path.glob(".snakemake/log/*")).read_text()
    assert (
        re.findall(r"^(localrule|Finished) \w+:", log, re.MULTILINE)
        == ["localrule", "Finished"] * 3
    )
