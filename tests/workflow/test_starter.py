"""A job that is handed to the starter behaves as if it ran in its caller's process."""

import os
import shutil
import signal
import sys
import time

import psutil
import pytest
from commands import call, output_of, started

from genefunc.launch import lock, starter
from genefunc.launch.process import STARTER_VARIABLE, USAGE
from genefunc.paths import JOB_SCRIPT, PACKAGE
from genefunc.store.folders import is_intact
from genefunc.store.plan import PLAN, Plan

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a starter")


@pytest.fixture(scope="module")
def address():
    return starter.start([], {})


@pytest.fixture
def out(small_results, tmp_path):
    out = shutil.copytree(small_results.folder, tmp_path / "out")
    shutil.rmtree(out / "store/preprocess")
    (out / lock.LOCK).touch()
    return out


def command(out, stage=None):
    job = next(job for job in Plan.load(out).jobs.values() if job.rule == "preprocess")
    return sys.executable, JOB_SCRIPT, f"--library={PACKAGE.parent}", stage or job.stage, job.output


def test_a_job_runs_with_or_without_the_starter(out, address):
    for given in (address, out / "gone"):
        assert USAGE.search(call(*command(out), cwd=out, **{STARTER_VARIABLE: given}))
        assert is_intact(out / command(out)[-1])
        shutil.rmtree(out / "store/preprocess")


def test_a_failure_reaches_the_caller(out, address):
    output = call(*command(out, "other:stage"), cwd=out, fails=True, **{STARTER_VARIABLE: address})
    assert "error: The rule preprocess calls other:stage" in output


@pytest.mark.parametrize("victim", ["caller", "fork"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_caller_and_fork_end_together(out, address, victim, number):
    words = command(out)
    # The job waits for ever to read its plan.
    (out / PLAN).unlink()
    os.mkfifo(out / PLAN)
    with started(*words, cwd=out, **{STARTER_VARIABLE: address}) as caller, (out / PLAN).open("w"):
        (fork,) = (
            child
            for child in psutil.Process().children(recursive=True)
            if child.ppid() != os.getpid() and child.cwd() == str(out)
        )
        while not catches(caller.pid, signal.SIGTERM):
            time.sleep(0.01)
        os.kill({"caller": caller, "fork": fork}[victim].pid, number)
        output = output_of(caller, fails=True)
        fork.wait(60)
    assert ("was cancelled" in output) == (number == signal.SIGTERM)


def catches(pid, number):
    with open(f"/proc/{pid}/status") as status:  # noqa: PTH123
        (mask,) = (line.split()[1] for line in status if line.startswith("SigCgt"))
    return int(mask, 16) >> (number - 1) & 1


def test_a_benchmark_gets_the_forks_figures(tmp_path):
    log, benchmark = tmp_path / "job.log", tmp_path / "job.tsv"
    log.write_text("Done.\nThreads: 1. CPU time: 3.0 s. Peak memory: 1049 MB.\n")
    benchmark.write_text("s\tmax_rss\tmax_vms\tmean_load\tcpu_time\n4.0\t9\t9\t0\t0.02\n")
    starter.mend_benchmark(log, benchmark)
    row = dict(zip(*map(str.split, benchmark.read_text().splitlines()), strict=True))
    assert (row["max_rss"], row["mean_load"], row["cpu_time"]) == ("1000.40", "75.00", "3.0")
