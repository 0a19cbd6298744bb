"""A job as a process. This module loads quickly, since most jobs only hand their work over."""

import json
import os
import re
import resource
import signal
import socket
import sys
from pathlib import Path
from typing import NoReturn

STARTER_VARIABLE, FORCED_VARIABLE = "GENEFUNC_STARTER", "GENEFUNC_FORCED"
CANCELLING = (signal.SIGINT, signal.SIGTERM)
ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
"""Stages share out their work themselves. OpenBLAS's idle threads spin, and doubled CPU times."""
USAGE = re.compile(r"Threads: (\d+)\. CPU time: ([\d.]+) s\. Peak memory: (\d+) MB")
"""The last line of a job's log."""


def run_here(stage: str, folder: str, threads: int) -> NoReturn:
    from genefunc.errors import GenefuncError
    from genefunc.launch import lock

    os.environ.update(ONE_BLAS_THREAD)
    for number in CANCELLING:
        signal.signal(number, _cancel)
    out, forced_rules = Path(folder).parents[2], os.environ.get(FORCED_VARIABLE, "").split()
    try:
        with lock.join(out):
            from genefunc.jobs import runner

            runner.main(stage, out, Path(folder).name, threads, forced_rules)
    except GenefuncError as error:
        sys.exit(f"error: {error}")

    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    peak_mb = sum(one.ru_maxrss for one in used) * (1 if sys.platform == "darwin" else 1024) / 1e6
    seconds = sum(one.ru_utime + one.ru_stime for one in used)
    print(f"Threads: {threads}. CPU time: {seconds:.1f} s. Peak memory: {peak_mb:.0f} MB.")
    # All is written, and unloading the libraries would add a tenth to a short job.
    sys.stdout.flush()
    os._exit(0)


def _cancel(*_: object) -> NoReturn:
    """The job then removes its unfinished folder, which a second signal must not stop."""
    for number in CANCELLING:
        signal.signal(number, signal.SIG_IGN)
    sys.exit("error: The job was cancelled, or timed out.")


def hand_over(stage: str, folder: str, threads: int) -> None:
    """Have the starter run the job, and end as it ends. Returns only if there is no starter."""
    if not (address := os.environ.get(STARTER_VARIABLE)):
        return
    request = [str(Path.cwd()), dict(os.environ), stage, folder, threads]
    with socket.socket(socket.AF_UNIX) as starter:
        try:
            starter.connect(address)
            socket.send_fds(starter, [b"\n"], [sys.stdout.fileno(), sys.stderr.fileno()])
            starter.sendall(json.dumps(request).encode() + b"\n")
            if not starter.recv(1):
                return
        except OSError:
            return
        for number in CANCELLING:
            signal.signal(number, lambda *_: starter.send(b"\n"))
        status = int(starter.recv(16) or -signal.SIGKILL)
    # As a shell reports a signal.
    os._exit(status if status >= 0 else 128 - status)
