"""The clocks that the benchmarks share."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

GENEFUNC = [sys.executable, "-m", "genefunc.cli.main"]


class Cost(NamedTuple):
    """Of a process and its children. `peak_mb` is that of the largest, and times are in seconds."""

    wall: float
    cpu: float
    peak_mb: float
    silence: float
    output: str


def timed(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    """A call's value, and the CPU seconds that it took."""
    start = time.process_time()
    return function(*arguments, **keywords), time.process_time() - start


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def disk_mb(folder: object) -> float:
    """A file with several hard links counts once."""
    return int(subprocess.check_output(["du", "-sk", str(folder)]).split()[0]) * 1024e-6


def cost_of(command: Iterable[object], cwd: object = None, **variables: object) -> Cost:
    """Run a command on a terminal of its own. Its memory counts as no less than the caller's."""
    words, (screen, terminal) = list(map(str, command)), os.openpty()
    env = os.environ | {"TERM": "xterm"} | {name: str(v) for name, v in variables.items()}
    streams = {"stdin": subprocess.DEVNULL, "stdout": terminal, "stderr": terminal}
    moments, output = [time.monotonic()], b""
    with subprocess.Popen(words, cwd=cwd, env=env, **streams) as process:
        os.close(terminal)
        with suppress(OSError):  # How Linux says that the terminal has no writer left.
            while chunk := os.read(screen, 65536):
                output += chunk
                moments.append(time.monotonic())
        os.close(screen)
        _, status, usage = os.wait4(process.pid, 0)
    moments.append(time.monotonic())
    # What stays on the screen, less the lines that were drawn over.
    lines = output.decode(errors="replace").replace("\x1b[K", "").split("\r\n")
    text = "\n".join(line.rpartition("\r")[2] for line in lines)
    if status:
        sys.exit(f"{text}\nThis failed: {' '.join(words)}")
    silence = max(map(float.__sub__, moments[1:], moments))
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(moments[-1] - moments[0], cpu, usage.ru_maxrss * 1024 / 1e6, silence, text)
