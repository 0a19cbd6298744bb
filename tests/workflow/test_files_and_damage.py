"""A run replaces none of its users' files, leaves nothing stale, and sees all damage."""

import os
import shutil

import numpy as np
import pytest
from studies import assert_same_scores, edit_study, run_jobs, run_study

from genefunc import open_results
from genefunc.errors import GenefuncError
from genefunc.launch.folder import take
from genefunc.launch.prepare import is_finished
from genefunc.store.index import Index
from genefunc.store.publication import LEDGER
from genefunc.study.load import load_study

FOREIGN = "was not written by genefunc"


@pytest.fixture
def out(small_results, tmp_path):
    return shutil.copytree(small_results.folder, tmp_path / "out")


@pytest.fixture(scope="module")
def reseeded(small, small_results, tmp_path_factory):
    """Another study, and a folder in which only its publication is still to come."""
    folder = tmp_path_factory.mktemp("reseeded")
    study = shutil.copytree(small.parent, folder / "data") / small.name
    edit_study(study, seed=1)
    shutil.copytree(small_results.folder, folder / "out")
    run_jobs(study, folder / "out", rules={"svm", "evaluate", "predictions", "evidence", "report"})
    return study, folder / "out"


def shown(out):
    return {name: (out / name).read_bytes() for name in Index.load(out).files}


@pytest.mark.parametrize(
    "name", ["predictions.tsv", "report/assets/main.js", "report/data/index.js", "provenance.yaml"]
)
@pytest.mark.parametrize("is_first_run", [True, False])
def test_a_foreign_or_edited_file_stops_the_publication(reseeded, tmp_path, name, is_first_run):
    study, out = reseeded[0], shutil.copytree(reseeded[1], tmp_path / "out")
    if is_first_run:
        for ours in [*Index.load(out).files, "results.json", LEDGER]:
            (out / ours).unlink()
    for mine in (name, ".lock"):
        (out / mine).write_text("mine\n")
    try:
        with take(out):
            run_jobs(study, out)
    except GenefuncError as error:
        assert f"{name} {FOREIGN}" in str(error)
        (out / name).rename(out / "moved")
        assert [job.rule for job, _ in run_jobs(study, out)][-1] == "publish"
        name = "moved"
    else:
        assert not is_first_run and name.endswith(".js")  # Its original is as it was.
    assert (out / name).read_text() == (out / ".lock").read_text() == "mine\n"


@pytest.mark.parametrize("name", ["results.json", "store/plan.json"])
def test_a_foreign_index_or_plan_is_refused(tmp_path, name):
    (tmp_path / "store").mkdir()
    (tmp_path / name).write_text('{"format": "mine"}')
    with pytest.raises(GenefuncError, match=FOREIGN):
        take(tmp_path)


def test_a_missing_figure_comes_back_beside_an_edited_table(small, out):
    first_lines = "".join((out / "predictions.tsv").read_text().splitlines(True)[:3])
    (out / "predictions.tsv").write_text(first_lines)
    (figure := next(out.glob("report/figures/*.svg"))).unlink()
    run_jobs(small, out)
    assert figure.exists() and (out / "predictions.tsv").read_text() == first_lines
    assert is_finished(load_study(small), out)


def test_an_edit_through_a_hard_link_stays_and_its_original_is_made_again(small, out):
    (page := out / "report/data/index.js").unlink()
    run_jobs(small, out)
    (original,) = out.glob("store/report/*/report/data/index.js")
    assert page.samefile(original)
    written = original.read_bytes()
    page.write_text("mine\n")
    assert "report" in [job.rule for job, _ in run_jobs(small, out)]
    assert (page.read_text(), original.read_bytes()) == ("mine\n", written)


def test_an_interrupted_publication_does_not_stay(small, reseeded, tmp_path, monkeypatch):
    out = shutil.copytree(reseeded[1], tmp_path / "out")
    before = shown(out)
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr(Index, "save", lambda *_: 1 / 0)
        run_jobs(reseeded[0], out)
    assert shown(out) != before
    assert not is_finished(load_study(small), out)
    run_jobs(small, out)
    assert shown(out) == before


def test_a_users_file_in_a_damaged_folder_is_kept(small, out):
    (shard,) = out.glob("store/svm/*")
    (shard / "notes.txt").write_text("mine")
    (shard / "scores-0.bin").unlink()
    with pytest.raises(GenefuncError, match=f"notes.txt {FOREIGN}"):
        run_jobs(small, out)
    (shard / "genefunc.json").unlink()
    run_jobs(small, out)
    assert [path.read_text() for path in out.glob("damaged/*/notes.txt")] == ["mine"]


@pytest.mark.parametrize(
    "pattern",
    ["store/svm/*/scores-0.bin", "store/svm/*/genefunc.json", "store/inputs/training*/edges*",
     "store/plan.json", "results.json", LEDGER],
)  # fmt: skip
def test_a_flipped_bit_is_mended(small, small_results, out, pattern):
    assert is_finished(load_study(small), out)
    (file,) = out.glob(pattern)
    content, written = bytearray(file.read_bytes()), file.stat()
    content[np.random.default_rng(0).integers(20, len(content))] ^= 4
    file.write_bytes(content)
    os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert not is_finished(load_study(small), out)
    assert_same_scores(run_study(small, out), small_results)
    assert is_finished(load_study(small), out)


def test_a_linked_folder_is_used_and_never_deleted(small, small_results, out, tmp_path):
    (shard,) = out.glob("store/svm/*")
    shard.symlink_to(elsewhere := shard.rename(tmp_path / "elsewhere"))
    assert run_jobs(small, out) == []
    assert_same_scores(open_results(out), small_results)
    (elsewhere / "scores-0.bin").unlink()
    assert_same_scores(run_study(small, out), small_results)
    assert (elsewhere / "genes.parquet").exists()
