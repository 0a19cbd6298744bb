"""One run at a time in a results folder. No lock outlives its process, so none goes stale.

The lock file's first byte belongs to the controlling process. Its second is shared by the jobs,
which may outlive that process. Some file systems have no locks, or none that other machines see, so
the controlling process also keeps rewriting a heartbeat file, which names the latest run.
"""

import atexit
import fcntl
import itertools
import os
import socket
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from genefunc.errors import GenefuncError
from genefunc.store.folders import DamagedFileError, read_json, write_json

LOCK = ".genefunc-lock"
HEARTBEAT = ".genefunc-run.json"
CONTROLLER, JOBS = 0, 1
SECONDS_PER_BEAT = 2.0
SILENT_BEATS = 8
"""A run that misses this many is taken to be dead."""
RUN_VARIABLE = "GENEFUNC_RUN"
"""Tells a job which run started it."""
THIS_RUN = uuid.uuid4().hex


class Claim:
    """Has the folder alone, until it is closed or the process ends."""

    def __init__(self, out: Path) -> None:
        self.out, self._closing = out, threading.Event()
        try:
            out.mkdir(parents=True, exist_ok=True)
            self._file = (out / LOCK).open("a+b")
            if not _lock(self._file, CONTROLLER, fcntl.LOCK_EX | fcntl.LOCK_NB) or _is_beating(out):
                self._file.close()
                raise GenefuncError(
                    f"Another run is using {out.absolute()}, on {_latest(out).get('host', '?')}. "
                    "Wait for it to end, or choose another folder."
                )
            self._beat(0)
        except OSError as error:
            raise GenefuncError(f"Cannot write to {out.absolute()}: {error.strerror}.") from None
        self._heart = threading.Thread(target=self._keep_beating, daemon=True)
        self._heart.start()
        atexit.register(self.close)
        if not _lock(self._file, JOBS, fcntl.LOCK_EX | fcntl.LOCK_NB):
            print("Waiting for the last jobs of an interrupted run to end.", file=sys.stderr)
            _lock(self._file, JOBS, fcntl.LOCK_EX)
        _lock(self._file, JOBS, fcntl.LOCK_UN)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closing.set()
        self._heart.join()
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _keep_beating(self) -> None:
        for beat in itertools.count(1):
            has_ended = self._closing.wait(SECONDS_PER_BEAT)
            if _latest(self.out).get("run") != THIS_RUN:
                return
            with suppress(OSError):  # A full disk is the jobs' to report.
                self._beat(None if has_ended else beat)
            if has_ended:
                return

    def _beat(self, beat: int | None) -> None:
        record = {"run": THIS_RUN, "host": socket.gethostname(), "pid": os.getpid(), "beat": beat}
        write_json(self.out / HEARTBEAT, record)


def join(out: Path) -> IO[bytes]:
    """Keep later runs waiting until the returned file is closed. A superseded job may not start."""
    file = (out / LOCK).open("rb")
    _lock(file, JOBS, fcntl.LOCK_SH)
    latest = _latest(out).get("run")
    if latest and os.environ.get(RUN_VARIABLE, latest) != latest:
        file.close()
        raise GenefuncError(f"This job is not needed: a later run has taken over {out.absolute()}.")
    return file


def _latest(out: Path) -> dict[str, Any]:
    try:
        return read_json(out / HEARTBEAT)
    except DamagedFileError:
        return {}


def _is_beating(out: Path) -> bool:
    """Watches for a change, since the clocks of two machines need not agree."""
    first = _latest(out)
    if first.get("beat") is None or first["run"] == THIS_RUN:
        return False
    if first["host"] == socket.gethostname():
        try:
            os.kill(first["pid"], 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass  # It is another user's process.
    for _ in range(SILENT_BEATS):
        time.sleep(SECONDS_PER_BEAT)
        if (now := _latest(out)) != first:
            return now.get("beat") is not None
    print(f"Taking over from a run on {first['host']}, which has gone silent.", file=sys.stderr)
    return False


def _lock(file: IO[bytes], byte: int, operation: int) -> bool:
    try:
        fcntl.lockf(file, operation, 1, byte)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # Lustre without `flock`, or NFS without its lock service: the heartbeat decides.
    return True
