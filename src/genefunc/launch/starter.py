"""A process that loads the libraries once, and forks for each job on this machine.

Most jobs take less time than loading numpy, pandas and numba does. Snakemake still starts a process
for each, which hands its work over and waits. The fork shares that process's fate: it is cancelled
or killed with it, and they end with the same status.
"""

import atexit
import csv
import gc
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from genefunc.launch.process import CANCELLING, ONE_BLAS_THREAD, USAGE, run_here
from genefunc.paths import PACKAGE

KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
"""Or glibc returns each block's arrays to the system, which clears them again for the next."""


def start(modules: Iterable[str], variables: Mapping[str, object]) -> str | None:
    """The address of a starter that lasts as long as this process, if one can be had."""
    if sys.platform != "linux":  # The system libraries of macOS do not survive a fork.
        return None
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        # Only this user can enter the folder.
        folder = tempfile.mkdtemp(prefix="genefunc-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        listener.bind(address := f"{folder}/starter")
        listener.listen()
        first = f"import sys; sys.path.insert(0, {str(PACKAGE.parent)!r}); import {__name__} as s"
        given = {name: str(value) for name, value in variables.items()}
        process = subprocess.Popen(
            [sys.executable, "-Pc", f"{first}; s.serve({listener.fileno()}, {sorted(modules)})"],
            env=KEEP_FREED_MEMORY | os.environ | ONE_BLAS_THREAD | {"OMP_NUM_THREADS": "1"} | given,
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        atexit.register(process.communicate)
        return address
    return None


def serve(descriptor: int, modules: list[str]) -> None:
    """Start jobs until the standard input closes, and then see those out that still run."""
    for number in CANCELLING:
        signal.signal(number, signal.SIG_IGN)
    listener = socket.socket(fileno=descriptor)
    folder = Path(listener.getsockname()).parent
    _load(modules, folder)
    # By a pipe that closes when a job ends: its process, and the connection to its caller.
    jobs: dict[int, tuple[int, socket.socket]] = {}
    while (sources := [listener, sys.stdin] * (listener.fileno() >= 0)) or jobs:
        callers = {caller: pid for pid, caller in jobs.values() if caller.fileno() >= 0}
        ready: Any = select.select([*jobs, *callers, *sources], [], [])[0][0]
        if ready is sys.stdin:
            listener.close()
            shutil.rmtree(folder, ignore_errors=True)
        elif ready is listener:
            (caller, _), (ended, running) = listener.accept(), os.pipe()
            if not (pid := os.fork()):
                for other in (listener, *callers):
                    other.close()
                _work(caller, running)
            os.close(running)
            jobs[ended] = pid, caller
            # The job reads its request first, and says so.
            os.read(ended, 1)
        elif ready in callers:
            _pass_on_signal(ready, callers[ready])
        else:
            pid, caller = jobs.pop(ready)
            os.close(ready)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            with caller, suppress(OSError):
                caller.send(b"%d" % status)
    os._exit(0)


def _load(modules: list[str], scratch: Path) -> None:
    """The libraries put off much of their loading until their first use."""
    gc.set_threshold(100_000)
    import numpy as np
    import pandas as pd

    from genefunc.store.rounding import BY_RANK
    from genefunc.store.tables import read_table, write_table

    import_module("scipy.optimize")
    for module in ["jobs.runner", "jobs.builder", "results", *modules]:
        import_module(f"genefunc.{module}")
    write_table(scratch / "table", pd.DataFrame({"gene": ["a"]}))
    read_table(scratch / "table")
    BY_RANK.pack(np.zeros(1, np.float32))
    # Or each fork's collector would touch, and so copy, all that is loaded.
    gc.freeze()


def _work(caller: socket.socket, running: int) -> NoReturn:
    """Take on the caller's log, working folder and environment, and run its job."""
    try:
        logs = socket.recv_fds(caller, 1, 2)[1]
        with caller.makefile("rb") as request:
            working_folder, variables, stage, folder, threads = json.loads(request.readline())
        for number in CANCELLING:
            signal.signal(number, signal.SIG_DFL)
        for stream, log in enumerate([os.open(os.devnull, os.O_RDONLY), *logs]):
            os.dup2(log, stream)
        os.chdir(working_folder)
        os.environ.clear()
        os.environ.update(variables)
        caller.send(b"\n")
        os.write(running, b"\n")
        run_here(stage, folder, threads)
    except SystemExit as stop:
        print(stop, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(1)


def _pass_on_signal(caller: socket.socket, pid: int) -> None:
    """A caller that is cancelled says so. One that is killed just goes."""
    with suppress(OSError):
        if caller.recv(1):
            return os.kill(pid, signal.SIGTERM)
    caller.close()
    os.kill(pid, signal.SIGKILL)


def mend_benchmark(log: Path, benchmark: Path) -> None:
    """Snakemake measured the process that only waited. The log has the job's own figures."""
    with suppress(OSError, ValueError):
        *_, (_, cpu_seconds, peak_mb) = USAGE.findall(log.read_text())
        (row,) = csv.DictReader(benchmark.read_text().splitlines(), delimiter="\t")
        row |= dict.fromkeys(["max_vms", "max_uss", "max_pss", "io_in", "io_out"], "NA")
        row["max_rss"], row["cpu_time"] = f"{int(peak_mb) * 1e6 / 2**20:.2f}", cpu_seconds
        row["mean_load"] = f"{100 * float(cpu_seconds) / max(float(row['s']), 0.01):.2f}"
        benchmark.write_text("".join("\t".join(cells) + "\n" for cells in (row, row.values())))
