"""Runs in the pinned conda environments, from an install and from the clone."""

import shutil
import sys
import sysconfig

import numpy as np
import pytest
import yaml
from commands import NOTHING_TO_DO, SNAKEMAKE, call
from studies import ROOT

from genefunc import open_results

pytestmark = pytest.mark.conda


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command, installed from a wheel that was built from a git URL which is then gone."""
    folder = tmp_path_factory.mktemp("installed")
    git = ["git", "--git-dir", folder / "origin", "-c", "user.name=t", "-c", "user.email=t@t"]
    call(*git, "init", "--bare")
    call(*git, "--work-tree", ROOT, "add", "--all", cwd=ROOT)
    call(*git, "--work-tree", ROOT, "commit", "--message", "The working tree", cwd=ROOT)
    pip = [sys.executable, "-m", "pip"]
    call(*pip, "wheel", "--no-deps", f"git+file://{folder}/origin", cwd=folder)
    shutil.rmtree(folder / "origin")
    call(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    wheel = next(folder.glob("*.whl"))
    call(*pip, "--python", folder / "venv", "install", "--no-deps", wheel, PYTHONPATH=None)
    borrowed = next(folder.glob("venv/lib/*/site-packages")) / "dependencies.pth"
    borrowed.write_text(sysconfig.get_path("purelib"))
    return folder / "venv/bin/genefunc"


@pytest.fixture(scope="module")
def in_conda(tmp_path_factory):
    return ["--sdm", "conda", "--conda-prefix", tmp_path_factory.mktemp("envs")]


def test_the_example_from_an_install(installed, in_conda, request, tmp_path):
    call(installed, "run", "example", *in_conda, cwd=tmp_path, PYTHONPATH=None)
    results = open_results(tmp_path / "results")
    example_results = request.getfixturevalue("example_results")
    assert results.methods == example_results.methods
    for method in results.methods:
        scores = [run.scores(method).to_numpy() for run in (results, example_results)]
        if method == "stacked":  # Its fit magnifies the rounding of another BLAS.
            assert np.corrcoef(*map(np.ravel, scores))[0, 1] > 0.99
        else:  # A last bit can move a stored score to the next level.
            assert np.isclose(*scores, atol=1e-4, equal_nan=True).mean() > 0.9999, method

    versions = yaml.safe_load((results.folder / "provenance.yaml").read_text())["versions"]
    pins = yaml.safe_load((ROOT / "envs/report.yaml").read_text())["dependencies"]
    pins = {pin.replace("matplotlib-base", "matplotlib") for pin in pins}
    assert {f"{name}={versions[name]}" for name in versions.keys() - {"genefunc"}} <= pins
    logs = [log.read_text() for log in results.folder.glob("logs/*.log")]
    assert logs
    assert all(f"with {in_conda[-1]}" in log for log in logs)


def test_an_install_takes_over_a_users_study_from_the_clone(
    installed, small, small_results, tmp_path
):
    shutil.copytree(small_results.folder, tmp_path / "results")
    (tmp_path / "results/predictions.tsv").unlink()
    call(installed, "run", small, cwd=tmp_path, PYTHONPATH=None)
    assert (tmp_path / "results/predictions.tsv").exists()
    assert NOTHING_TO_DO in call(installed, "run", small, cwd=tmp_path, PYTHONPATH=None)


def test_jobs_from_the_clone_see_none_of_the_launchers_packages(
    in_conda, small, small_results, tmp_path
):
    out = shutil.copytree(small_results.folder, tmp_path / "results")
    (out / "predictions.tsv").unlink()
    (extra := tmp_path / "packages/snakemake-1.dist-info").mkdir(parents=True)
    (extra / "METADATA").write_text("Name: snakemake\nVersion: 1\n")
    options = [*in_conda, "--conda-not-block-search-path-envvars", "--configfile", small]
    call(
        *(*SNAKEMAKE, "--snakefile", ROOT / "Snakefile", "--cores", 1, *options),
        cwd=tmp_path,
        PYTHONPATH=extra.parent,
    )
    assert "snakemake" not in yaml.safe_load((out / "provenance.yaml").read_text())["versions"]
