"""Run a command that a page shows or, if it needs more than the example, check its arguments."""

import argparse
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import patch

import pytest
import snakemake.cli
from packaging.requirements import Requirement
from studies import ROOT

from genefunc.cli.main import build_parser, main
from genefunc.launch.command import snakemake_command
from genefunc.launch.prepare import prepare
from genefunc.paths import EXAMPLE
from genefunc.study.load import load_study

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
NEEDING_MORE = {"annotate", "reproduce", "update", "--profile", "--sdm", "--report"}
OTHER_DATA = re.compile(r"[A-Z_]+(\.\w+)?|(mousefunc|mouse2019)\.yaml")
"""A placeholder, or a benchmark's study."""
CI = (ROOT / ".ci/run").read_text()


class Parsed(BaseException):
    """Stops a program once it has taken its arguments."""


def commands_in(text):
    """Each command's words, and whether its comment says that it fails."""
    for line in text.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars="&")
        lexer.whitespace_split = True
        commands = [[]]
        for word in lexer:
            if word == "&&":
                commands.append([])
            elif commands[-1] or not re.fullmatch(r"time|[A-Z_]+=.*", word):
                commands[-1].append(word)
        yield from ((words, bool(re.search("#.*fails", line))) for words in commands if words)


def run_or_check(words, fails=False):
    if words[0] == "sed":
        subprocess.run(words, check=True)
    elif words[0] != "genefunc" or needs_more(words[1:]):
        check(words)
    elif words[1] == "run":
        # The example's jobs take a minute, and have been run once.
        with patch.object(os, "execv", lambda _, command: check_snakemake(command[4:])):
            main(words[1:])
        args, _ = build_parser().parse_known_args(words[1:])
        plan, _ = prepare(load_study(args.study), args.out)
        assert args.study != EXAMPLE or not plan.pending(args.out)
    else:
        assert main(words[1:]) == int(fails)


def needs_more(arguments):
    args, _ = build_parser().parse_known_args(arguments)
    paths = [value.name for value in vars(args).values() if isinstance(value, Path)]
    return not NEEDING_MORE.isdisjoint(arguments) or any(map(OTHER_DATA.fullmatch, paths))


def check(words):
    program, *arguments = words
    name = Path(program).name or program
    assert name in CHECKS, f"nothing checks {program}"
    CHECKS[name](arguments)


def check_genefunc(arguments):
    if re.fullmatch(r"(enzyme )?[\w-]+", " ".join(arguments)):  # a command's name alone
        with pytest.raises(SystemExit, match=r"^0$"):
            build_parser().parse_args([*arguments, "--help"])
        return
    args, unknown = build_parser().parse_known_args(arguments)
    if "snakemake_options" not in args:
        assert not unknown
        return
    profiles = [f"--profile={name}" for name in getattr(args, "profile", [])]
    check_snakemake(snakemake_command({}, Path(), [*unknown, *profiles])[4:])


def check_snakemake(arguments):
    _, args = snakemake.cli.parse_args(arguments)
    rules = (ROOT / "workflow/rules/targets.smk").read_text()
    for target in args.targets:
        assert f"rule {target}:" in rules or target == "results/predictions.tsv"


def check_python(arguments):
    if arguments[:2] == ["-m", "venv"]:
        assert len(arguments) == 3
        return
    script, *options = arguments
    path = ROOT / script
    call = re.search(r"parse_(known_)?args(?=\()", path.read_text())
    if not call:
        assert not any(option.startswith("-") for option in options)
        return
    parse = getattr(argparse.ArgumentParser, call[0])

    def parse_and_stop(parser):
        parse(parser, options)
        raise Parsed

    with (
        patch.object(argparse.ArgumentParser, call[0], parse_and_stop),
        patch.object(sys, "path", [str(path.parent), *sys.path]),
        patch.dict(os.environ),
        pytest.raises(Parsed),
    ):
        runpy.run_path(str(path), run_name="__main__")


def check_pip(arguments):
    action, *words = arguments
    assert action in ("install", "wheel")
    for word in words:
        if word.startswith("."):
            extras = Requirement(word.replace(".", "genefunc", 1)).extras
            assert extras <= PROJECT["project"]["optional-dependencies"].keys()
        elif word not in ("-e", "--no-deps", "git+URL", "genefunc-*.whl"):
            Requirement(word)


def check_pytest(arguments):
    markers = [
        line.partition(":")[0] for line in PROJECT["tool"]["pytest"]["ini_options"]["markers"]
    ]
    assert arguments in ([], *(["-m", marker] for marker in markers))


def check_as_in_ci(program):
    def check_words(arguments):
        lines = [line for line in CI.splitlines() if program in line]
        assert any(set(arguments) <= set(re.split(r"[\s()]+", line)) for line in lines)

    return check_words


def check_apt(arguments):
    assert arguments[0] == "install"
    check_as_in_ci("packages=")(arguments[1:])


def check_private_slurm(arguments):
    assert os.access(ROOT / "scripts/private_slurm.sh", os.X_OK)
    check(arguments)


def check_apptainer(arguments):
    action, image, *rest = arguments
    assert image == "genefunc.sif"
    if action == "build":
        assert (ROOT / rest[0]).read_text().count("\nBootstrap: ") == 1
    else:
        assert action == "run"
        check(["genefunc", *rest])


def check_one_path(arguments):
    assert len(arguments) == 1


CHECKS = {
    "genefunc": check_genefunc,
    "snakemake": check_snakemake,
    "python": check_python,
    "python3": check_python,
    "pip": check_pip,
    "pytest": check_pytest,
    "apt-get": check_apt,
    "apptainer": check_apptainer,
    "private_slurm.sh": check_private_slurm,
    "cd": check_one_path,
    ".": check_one_path,
    **{linter: check_as_in_ci(linter) for linter in ("ruff", "mypy", "lint-imports", "snakefmt")},
}
