"""One run at a time, whatever locks the file system has."""

import errno
import fcntl
import sys

import pytest
from commands import output_of, started

from genefunc.errors import GenefuncError
from genefunc.launch import lock

CLAIM = """
import pathlib, socket, sys
from genefunc.launch import lock
socket.gethostname, lock.SECONDS_PER_BEAT = lambda: "node2", 0.02
lock.Claim(pathlib.Path(sys.argv[1]))
print("claimed", flush=True)
"""


def test_a_run_waits_for_jobs_that_outlived_their_controller(tmp_path):
    lock.Claim(tmp_path).close()
    with lock.join(tmp_path) as job, started(sys.executable, "-c", CLAIM, tmp_path) as later:
        assert later.stdout.readline().startswith("Waiting")
        assert later.poll() is None
        job.close()
        assert "Taking over" not in output_of(later)


def test_a_queued_job_of_an_earlier_run_does_not_start(tmp_path, monkeypatch):
    lock.Claim(tmp_path).close()
    monkeypatch.setenv(lock.RUN_VARIABLE, "earlier")
    with pytest.raises(GenefuncError, match="a later run has taken over"):
        lock.join(tmp_path)


def unsupported(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")


@pytest.mark.parametrize("lockf", [lambda *_: None, unsupported], ids=["local", "absent"])
def test_a_run_on_another_node_is_seen_without_locks(tmp_path, monkeypatch, capsys, lockf):
    monkeypatch.setattr(fcntl, "lockf", lockf)
    with started(sys.executable, "-c", f"{CLAIM}import time; time.sleep(600)", tmp_path) as other:
        assert other.stdout.readline() == "claimed\n"
        monkeypatch.setattr(lock, "SECONDS_PER_BEAT", 0.05)
        monkeypatch.setattr(lock, "SILENT_BEATS", 2000)
        with pytest.raises(GenefuncError, match=r"Another run is using .*, on node2"):
            lock.Claim(tmp_path)
    monkeypatch.setattr(lock, "SILENT_BEATS", 2)
    with lock.Claim(tmp_path), lock.join(tmp_path):
        assert "Taking over from a run on node2" in capsys.readouterr().err
