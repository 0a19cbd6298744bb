import fcntl

import pytest
from studies import ROOT, edit_study, run_study, write_study


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A study of few jobs, in a folder whose name is a trap for YAML and for shells."""
    study = write_study(tmp_path_factory.mktemp("small") / "Ann's data: $HOME #1", methods=["svm"])
    edit_study(study, datasets={"levels": {"kind": "matrix", "path": "levels.tsv"}})
    return study


@pytest.fixture(scope="session")
def small_results(small, tmp_path_factory):
    return run_study(small, tmp_path_factory.mktemp("small_results"))


@pytest.fixture(scope="session")
def example_results(tmp_path_factory, worker_id):
    """Run once, however many workers ask for it."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    with (shared / "example.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return run_study(ROOT / "config.yaml", shared / "example_results")
