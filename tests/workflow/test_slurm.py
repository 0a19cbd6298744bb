"""Runs on a real SLURM, whose node has no network and cannot write to the home or the package."""

import os
import re

import pytest
from commands import GENEFUNC, call, jobs_done
from studies import ROOT, assert_same_scores, edit_study, run_study, term, write_study

from genefunc import open_results

pytestmark = pytest.mark.cluster


def on_slurm(script, study, folder):
    """Run a shell script in which "$@" runs the study. Returns its output and SLURM's jobs."""
    (home := folder / "home").mkdir()
    # This SLURM has no database in which Snakemake could look the account up.
    (home / "sacctmgr").write_text("#!/bin/sh\necho my-lab\n")
    (home / "sacctmgr").chmod(0o755)
    output = call(
        *(ROOT / "scripts/private_slurm.sh", "--read-only", home, "--read-only", ROOT),
        *("bash", "-ec", f"{script}\nscontrol --oneliner show job > jobs.txt", "-"),
        *(*GENEFUNC, "run", study, "--out", "my results", "--partition", "other"),
        *("--profile", "slurm", "--profile", "private-slurm", "--account", "my-lab"),
        cwd=folder,
        HOME=home,
        PATH=f"{home}:{os.environ['PATH']}",
        XDG_CACHE_HOME=None,
    )
    lines = (folder / "jobs.txt").read_text().splitlines()
    return output, [dict(re.findall(r"(\w+)=(\S+)", line)) for line in lines]


def test_the_example_survives_a_cancelled_job_and_equals_the_local_run(example_results, tmp_path):
    script = """
        "$@" &
        until scontrol show job 1 2>&1 | grep -q =RUNNING; do kill -0 $!; sleep 0.3; done
        scancel 1
        wait $!
    """
    output, (cancelled, *jobs) = on_slurm(script, "example", tmp_path)
    assert_same_scores(open_results(tmp_path / "my results"), example_results)
    states = {(job["JobState"], job["Partition"], job["Account"]) for job in jobs}
    assert states == {("COMPLETED", "other", "my-lab")}
    assert len(jobs_done(output)) == len(jobs)
    assert cancelled["JobState"] == "CANCELLED"
    (retry,) = (job for job in jobs if job["Comment"] == cancelled["Comment"])
    megabytes = [int(job["MinMemoryNode"].removesuffix("M")) for job in (cancelled, retry)]
    assert megabytes[1] == 2 * megabytes[0]
    assert retry["TimeLimit"] > cancelled["TimeLimit"]


def test_one_job_per_term_and_bootstrap_survives_a_killed_controller(tmp_path):
    study = write_study(tmp_path / "Ann's $data", methods=["svm"], svm={"bootstraps": 2})
    datasets = {"levels": {"kind": "matrix", "path": "levels.tsv"}}
    edit_study(study, datasets=datasets, terms={"only": [term(7), term(10)]})
    packed = run_study(study)
    edit_study(study, terms_per_job=1, bootstraps_per_job=1)
    script = """
        "$@" &
        until squeue --format %k | grep -q svm_rounds; do kill -0 $!; sleep 0.3; done
        kill -KILL $!
        "$@"
    """
    _, jobs = on_slurm(script, study, tmp_path)
    done = {job["Comment"] for job in jobs if job["JobState"] == "COMPLETED"}
    assert sum(comment.startswith("rule_svm_rounds") for comment in done) == 4
    assert_same_scores(open_results(tmp_path / "my results"), packed)
