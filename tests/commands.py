"""Run genefunc and Snakemake as a user would, each in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

GENEFUNC = [sys.executable, "-m", "genefunc.cli.main"]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
PATIENCE_SECONDS = 1500
NOTHING_TO_DO = "Nothing to be done"


@contextmanager
def started(*command, cwd=None, **variables):
    """A process that is killed at the end of the block, with all that it started."""
    with subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env={k: str(v) for k, v in (os.environ | variables).items() if v is not None},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        process_group=0,
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def output_of(process, fails=False):
    output, _ = process.communicate(timeout=PATIENCE_SECONDS)
    assert (process.returncode != 0) == fails, output
    assert "Traceback" not in output, output
    return output


def call(*command, fails=False, **options):
    with started(*command, **options) as process:
        return output_of(process, fails)


def job_process(controller, rule):
    """Wait until the controller has started a job of that rule."""
    while controller.poll() is None:
        for child in psutil.Process(controller.pid).children(recursive=True):
            with suppress(psutil.Error):
                if any(
                    f"store/{rule}/{rule}-" in word and " " not in word for word in child.cmdline()
                ):
                    return child
        time.sleep(0.05)
    raise AssertionError(controller.stdout.read())


def jobs_done(output):
    """The descriptions on the lines of progress."""
    return [line.partition("] ")[2] for line in output.splitlines() if line.startswith("[")]
