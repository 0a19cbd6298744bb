"""Whatever interrupts a run, the same command ends with the right result."""

import os
import shutil

import pytest
from commands import GENEFUNC, NOTHING_TO_DO, call, job_process, jobs_done, output_of, started
from studies import ROOT, assert_same_scores

from genefunc import open_results
from genefunc.errors import GenefuncError

SVMS = "SVMs on all data"


def test_a_killed_job_a_second_run_and_a_killed_controller(small, small_results, tmp_path):
    command = [*GENEFUNC, "run", small, "--out", tmp_path]
    with started(*command) as controller:
        job = job_process(controller, "svm")
        job.suspend()
        assert "Another run is using" in call(*command, fails=True)
        job.kill()
        output = output_of(controller, fails=True)
    assert f"Failed: {SVMS}" in output
    assert "It was killed" in output
    with pytest.raises(GenefuncError, match="no finished run"):
        open_results(tmp_path)

    with started(*command) as controller:
        job_process(controller, "evaluate")
        controller.kill()
        controller.wait()
        output = call(*command)
    assert SVMS not in jobs_done(output)
    assert "store/" not in output.replace(str(ROOT), "")
    assert_same_scores(open_results(tmp_path), small_results)


def test_only_what_was_truncated_is_made_again(small, small_results, tmp_path):
    out = shutil.copytree(small_results.folder, tmp_path / "out")
    os.truncate(next(out.glob("store/svm/*/scores-0.bin")), 100)
    os.truncate(out / "predictions.tsv", 100)
    output = call(*GENEFUNC, "run", "--cores", 1, small, "--out", out)
    assert "was damaged" in output
    assert jobs_done(output) == [SVMS, "Publish the results"]
    assert_same_scores(open_results(out), small_results)
    predictions = (small_results.folder / "predictions.tsv").read_bytes()
    assert (out / "predictions.tsv").read_bytes() == predictions


def test_nothing_runs_for_moved_and_touched_files(small, small_results, tmp_path):
    """Neither copy has kept its time stamps, and there is no .snakemake."""
    data = shutil.copytree(small.parent, tmp_path / "data", copy_function=shutil.copyfile)
    out = shutil.copytree(small_results.folder, tmp_path / "out", copy_function=shutil.copyfile)
    (out / "predictions.tsv").write_text("sorted by its reader\n")
    planned = (out / "store/plan.json").stat().st_mtime_ns
    assert NOTHING_TO_DO in call(*GENEFUNC, "run", data / small.name, "--out", out)
    assert (out / "store/plan.json").stat().st_mtime_ns == planned


@pytest.mark.cluster
def test_a_full_disk(small, small_results, tmp_path):
    """First nothing fits, then only the inputs' copies, and then all but the report."""
    script = """
        mkdir disk && mount -t tmpfs -o size=4k disk disk
        for size in 8k 130k 400k; do
        mount -o remount,size=$size disk
        "$@" && echo finished too soon
        test -e disk/results.json && echo published too soon
        done
        mount -o remount,size=100m disk
        "$@" && cp -r disk out
    """
    command = [*GENEFUNC, "run", small, "--out", "disk"]
    output = call("unshare", "--mount", "bash", "-c", script, "-", *command, cwd=tmp_path)
    assert "is full" in output
    assert "too soon" not in output
    assert_same_scores(open_results(tmp_path / "out"), small_results)
