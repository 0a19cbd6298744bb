"""`genefunc update` and `genefunc prune`."""

import os
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from unittest.mock import Mock

import pytest
from studies import assert_same_scores, edit_study, read_rows, run_jobs, run_study, write_rows

from genefunc import open_results
from genefunc.cli.main import main
from genefunc.launch.prepare import is_finished
from genefunc.readers import inputs
from genefunc.store.folders import UNFINISHED
from genefunc.study.load import load_study


@pytest.fixture
def study(small, tmp_path):
    return shutil.copytree(small.parent, tmp_path / "data") / small.name


def drop_an_annotation(study):
    header, _, *rows = read_rows(study.with_name("annotations.tsv"))
    write_rows(study.with_name("annotations.tsv"), [header, *rows])


def test_run_keeps_the_pinned_release_and_update_takes_the_new(study, tmp_path, monkeypatch):
    out, runs = tmp_path / "out", []
    monkeypatch.setattr(os, "execv", lambda *_: runs.append(run_jobs(study, out)))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(inputs, "read_inputs", reader := Mock(wraps=inputs.read_inputs))
    handler = partial(SimpleHTTPRequestHandler, directory=study.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        edit_study(study, annotations=f"http://127.0.0.1:{server.server_port}/annotations.tsv")
        before = len(run_study(study, out).annotations.annotations)
        drop_an_annotation(study)
        for command in (["run"], ["update", "--dry-run"], ["update"], ["update"]):
            main([command[0], str(study), "--out", str(out), *command[1:]])
        study.with_name("annotations.tsv").unlink()
        assert main(["update", str(study), "--out", str(out)]) == 1
        server.shutdown()
    # With nothing to do, only the dry run reaches Snakemake.
    assert [bool(jobs) for jobs in runs] == [False, True]
    assert reader.call_count == 2  # once for each release
    assert len(open_results(out).annotations.annotations) == before - 1


def test_prune_deletes_only_what_the_workflow_wrote_and_no_longer_needs(
    study, small_results, tmp_path
):
    out = shutil.copytree(small_results.folder, tmp_path / "out")
    old = next(out.glob("store/svm/*"))
    places = [next(out.glob("store/evaluate/*")), out / "store/svm", out / "report"]
    mine = [place / "notes.txt" for place in places]
    for file in [*mine, unfinished := out / f"store/svm/{UNFINISHED}1"]:
        file.write_text("text")
    edit_study(study, seed=1)
    run_study(study, out)
    kept = shutil.copytree(out, tmp_path / "kept")

    assert main(["prune", str(out), "--dry-run"]) == 0
    assert len(list(out.rglob("*"))) == len(list(kept.rglob("*")))
    assert main(["prune", str(out)]) == 0
    assert not old.exists()
    assert not unfinished.exists()
    assert run_jobs(study, out) == []
    assert all(file.exists() for file in mine)
    assert_same_scores(open_results(out), open_results(kept))


def test_prune_refuses_other_folders(tmp_path, capsys):
    assert main(["prune", str(tmp_path)]) == 1
    assert "not a results folder" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_only_whole_published_results_of_the_same_study_are_finished(
    small, small_results, tmp_path
):
    study = load_study(small)
    assert not is_finished(study, tmp_path / "none") and not (tmp_path / "none").exists()
    for number, lost in enumerate(["predictions.tsv", "store/svm/*/scores-0.bin"]):
        out = shutil.copytree(small_results.folder, tmp_path / str(number))
        assert is_finished(study, out)
        assert not is_finished(study.model_copy(update={"seed": 99}), out)
        next(out.glob(lost)).unlink()
        assert not is_finished(study, out)
