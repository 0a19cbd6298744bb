import fcntl

import pytest
from loopback import server  # noqa: F401
from studies import ROOT, run_study


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test fills the user's cache of references."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GENEFUNC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def example_results(tmp_path_factory, worker_id):
    """Run once, however many workers ask for it."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    with (shared / "example.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return run_study(ROOT / "config.yaml", shared / "example_results")
