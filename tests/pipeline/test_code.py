"""A job's name changes when its code's behaviour can, and a method is one module."""

import shutil
import sys

import pytest
from commands import call
from studies import ROOT, write_study

from genefunc.jobs import code

STAGES = ["methods.svm", "methods._subgraph_nets", "steps.report"]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(
        code.PACKAGE, tmp_path_factory.mktemp("src") / "genefunc", ignore=ignored
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "renamed"),
    [
        ("bayes/trellis.py", "\nimport", "\nEDITED = True\nimport", ["methods._subgraph_nets"]),
        ("learners/svm/__init__.py", '"""\n', '"""\nEDITED = True\n', ["methods.svm"]),
        ("report/assets/style.css", "{", "{ color: red;", ["steps.report"]),
        ("version.py", '= "', '= "1', ["steps.report"]),
        ("store/task.py", "\nimport", "\n# A comment.\n\nimport", []),
        ("store/task.py", "A job at work", "Another docstring", []),
        ("progress.py", "REDRAW_SECONDS = 0", "REDRAW_SECONDS = 1", []),
        ("methods/svm.py", "memory_mb += 300", "memory_mb += 400", []),
        ("methods/svm.py", "a bagged linear SVM", "another description", []),
    ],
)
def test_an_edit_renames_the_stages_that_it_can_affect(copy, monkeypatch, file, old, new, renamed):
    def digests():
        return {stage: code._digest(stage) for stage in STAGES}

    monkeypatch.setattr(code, "PACKAGE", copy)
    before, cached, text = digests(), code._behaviour, (copy / file).read_text()
    assert old in text
    (copy / file).write_text(text.replace(old, new, 1))
    read_anew = lambda path: (cached.__wrapped__ if path == copy / file else cached)(path)  # noqa: E731
    monkeypatch.setattr(code, "_behaviour", read_anew)
    after = digests()
    (copy / file).write_text(text)
    assert [stage for stage in STAGES if after[stage] != before[stage]] == renamed


def test_a_new_module_is_a_method_whose_properties_reach_the_evaluation(copy, tmp_path):
    prior = (copy / "methods/prior.py").read_text()
    (copy / "methods/mine.py").write_text(prior.replace("cross_fitted", "optimistic"))
    script = """
import pathlib, studies, sys
from genefunc.results import Results
study, out = pathlib.Path(sys.argv[1]), pathlib.Path("out")
*_, (job, _) = studies.run_jobs(study, out, rules={"prior", "evaluate"})
metrics = Results(out, {}, {"evaluation": job.output}).metrics().query("set == 'training'")
print(metrics.groupby("method")["optimistic"].all().to_dict())
"""
    study, path = write_study(tmp_path, methods=["mine", "prior"]), f"{copy.parent}:{ROOT}/tests"
    output = call(sys.executable, "-c", script, study, cwd=tmp_path, PYTHONPATH=path)
    assert "{'mine': True, 'prior': False}" in output
