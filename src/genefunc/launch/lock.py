"""One run at a time in a results folder. Locks end with their processes, so none goes stale.

The lock file's first byte belongs to the controlling process. Its second is shared by the jobs,
which may outlive that process. Its text names the latest run.
"""

import fcntl
import os
import sys
import uuid
from pathlib import Path
from typing import IO

from genefunc.errors import GenefuncError

LOCK = ".lock"
CONTROLLER, JOBS = 0, 1
RUN_VARIABLE = "GENEFUNC_RUN"
"""Tells a job which run started it."""
THIS_RUN = uuid.uuid4().hex


def claim(out: Path) -> IO[bytes]:
    """Have the folder alone until the returned file is closed."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / LOCK).touch()
        file = (out / LOCK).open("r+b", buffering=0)
        if not _lock(file, CONTROLLER, fcntl.LOCK_EX | fcntl.LOCK_NB):
            file.close()
            raise GenefuncError(
                f"Another run is using {out.absolute()}. "
                "Wait for it to end, or choose another folder."
            )
        file.write(THIS_RUN.encode())
    except OSError as error:
        raise GenefuncError(f"Cannot write to {out.absolute()}: {error.strerror}.") from None
    if not _lock(file, JOBS, fcntl.LOCK_EX | fcntl.LOCK_NB):
        print("Waiting for the last jobs of an interrupted run to end.", file=sys.stderr)
        _lock(file, JOBS, fcntl.LOCK_EX)
    _lock(file, JOBS, fcntl.LOCK_UN)
    return file


def join(out: Path) -> IO[bytes]:
    """Keep later runs waiting until the returned file is closed. A superseded job may not start."""
    file = (out / LOCK).open("rb")
    _lock(file, JOBS, fcntl.LOCK_SH)
    latest = file.read().decode()
    if os.environ.get(RUN_VARIABLE, latest) != latest:
        file.close()
        raise GenefuncError(f"This job is not needed: a later run has taken over {out.absolute()}.")
    return file


def _lock(file: IO[bytes], byte: int, operation: int) -> bool:
    try:
        fcntl.lockf(file, operation, 1, byte)
    except (BlockingIOError, PermissionError):
        return False
    except OSError as error:  # Lustre without `flock`, or NFS without its lock service.
        if byte == CONTROLLER:
            print(
                f"warning: {file.name} cannot be locked ({error.strerror}). If another run is "
                "using this folder, it will stop at its next job.",
                file=sys.stderr,
            )
    return True
