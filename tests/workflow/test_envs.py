"""Each environment agrees with its lock, with pyproject.toml and with the stages' imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from packaging.requirements import Requirement
from studies import ROOT

from genefunc.jobs.code import imported_files

RULES = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
PAPERS_STAGES = [
    f"papers.{path.parent.name}.{path.stem}"
    for path in ROOT.glob("src/genefunc/papers/*/*.py")
    if "task: Task" in path.read_text()
]


@pytest.fixture(params=["genefunc", "report", "diamond", "pyopal", "embedding"])
def name(request):
    return request.param


@pytest.fixture
def pins(name):
    environment = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())
    specs = environment["dependencies"]
    specs += specs.pop()["pip"] if isinstance(specs[-1], dict) else []
    return dict(re.split("=+", spec) for spec in specs)


@pytest.fixture
def by_pypi_name(pins):
    names = {"pytorch": "torch"}
    return {names.get(p, p.removesuffix("-base")): version for p, version in pins.items()}


@pytest.mark.parametrize("name", ["genefunc", "report"])
def test_the_lock_was_made_from_these_pins(name, pins):
    lines = (ROOT / f"envs/{name}.linux-64.pin.txt").read_text().splitlines()[1:]
    locked = {line.removeprefix("conda-forge::").rpartition("=")[0] for line in lines}
    assert {f"{package}=={version}" for package, version in pins.items()} <= locked


def test_the_pins_are_versions_that_the_package_accepts(by_pypi_name):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = [*project["dependencies"], *project["optional-dependencies"]["embeddings"]]
    wanted = map(Requirement, [*listed, "python" + project["requires-python"]])
    ranges = {requirement.name: requirement.specifier for requirement in wanted}
    for package in by_pypi_name.keys() - {"llvmlite", "diamond", "pip"}:  # none is a requirement
        assert by_pypi_name[package] in ranges[package], package


def test_the_environment_has_all_that_its_rules_import(name, by_pypi_name):
    providers = packages_distributions().items()
    pinned = {
        module for module, names in providers if names[0].lower().replace("_", "-") in by_pypi_name
    }
    pinned |= by_pypi_name.keys() & {"torch", "transformers"}  # which need not be installed here
    available = {"genefunc", "pydantic_core", *pinned, *sys.stdlib_module_names}
    stages = re.findall(rf'/{name}\.yaml"(?:(?!\nrule ).)*?run}} ([\w.]+):', RULES, re.DOTALL)
    assert stages
    modules = {*stages, "launch.lock", "jobs.runner", *PAPERS_STAGES * (name == "report")}
    for file in sorted({file for module in modules for file in imported_files(module)}):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                needed = {module.partition(".")[0] for module in names}
                assert needed <= available, file
