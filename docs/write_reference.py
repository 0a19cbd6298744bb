"""Write the three reference pages from the schema, the parser and the docstrings.

python docs/write_reference.py
"""

import argparse
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, get_args, get_origin

import docstring_parser
from pydantic import BaseModel
from pydantic.fields import FieldInfo

import genefunc
from genefunc.cli.main import build_parser
from genefunc.cli.run import COMMON_OPTIONS
from genefunc.study.datasets import DataFile, DatasetFile, PathwayFile
from genefunc.study.files import File, TableFile
from genefunc.study.schema import Study
from genefunc.study.sources import AnnotationFile

NOTICE = "<!-- Written by docs/write_reference.py. Edit the code, not this page. -->"

STUDY = """\
# The keys of a study

A study is one YAML file; [input files](inputs.md) shows one. A file's section may be replaced by
its path, and a list of one item by that item. Give a column by its header, or its number from 1."""
SHARED_KEYS: dict[type[BaseModel], str] = {
    File: "Any file",
    TableFile: "Any table",
    DataFile: "Any data file",
}

COMMANDS = """\
# Commands

`--help` after a command prints the same. A fault in an input gives the exit status 1, and one in
the command line 2."""

PYTHON = """\
# Python

A fault in an input or a results folder raises `genefunc.errors.GenefuncError`."""
# Beside `genefunc.__all__`: what its functions return, and learners that are useful on their own.
FURTHER_CLASSES = {
    "open_results": ["results:Results"],
    "open_answers": [
        f"report.answers:{name}" for name in ("Answers", "GeneAnswer", "TermAnswer", "Evidence")
    ],
    "predict": ["gene_lists.predictor:ListAnswer"],
    "open_enzyme_model": ["enzyme.model:EnzymeModel", "enzyme.belief:Belief"],
}
LEARNERS = [
    "learners.svm.estimator:BaggedSVC",
    "learners.svm.bagging:Bagger",
    "learners.rvm.classifier:RelevanceVectorClassifier",
    "learners.rvm.boosting:BoostedRVM",
]
FIRST = ["open_results", "open_answers", "predict", "ListPredictor", "bayes_net"]
INHERITED = {"Answers": ["search", "identify"]}
INTERNAL = {
    "Answers": {"listed", "terms", "named"},
    "Belief": {"reports", "complete", "outside", "draws"},
    "ListPredictor": {"scorers"},
    "Results": {"listed_table", "traits"},
}


def pages() -> dict[str, str]:
    parts = {"study.md": study_page(), "commands.md": commands_page(), "python.md": python_page()}
    return {
        name: "\n\n".join([NOTICE, *(p.strip() for p in page if p)]) + "\n"
        for name, page in parts.items()
    }


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(c.split()).replace("|", r"\|") for c in cells) + " |"

    body = list(map(line, rows))
    return "\n".join([line(header), "|---" * len(header) + "|", *body]) if body else ""


def with_choices(meaning: str, choices: Iterable[object]) -> str:
    named = [f"`{choice}`" for choice in choices]
    if all(choice in meaning for choice in named):
        return meaning
    return f"{meaning} Choices: {', '.join(named)}."


def study_page() -> Iterator[str]:
    sections: dict[type[BaseModel], str] = {Study: "Top level", **SHARED_KEYS}
    for model, key in nested_models(Study, ""):
        sections.setdefault(model, f"`{key}`")
    sections[DatasetFile] = "`datasets.NAME`"
    sections[AnnotationFile] = "`annotations`"
    del sections[PathwayFile]
    yield STUDY
    for model, title in sections.items():
        base = next((parent for parent in model.__mro__[1:] if parent in SHARED_KEYS), None)
        own = [name for name in model.model_fields if name not in getattr(base, "model_fields", {})]
        if not own:
            continue
        yield f"## {title}"
        if base:
            shared = SHARED_KEYS[base].lower()
            yield f"Takes the keys of [{shared}](#{shared.replace(' ', '-')}), and:"
        # What to read comes before what to compute.
        own.sort(key=lambda name: name not in model.__annotations__)
        rows = (key_row(name, model.model_fields[name]) for name in own)
        yield table(["Key", "Default", "Meaning"], rows)


def nested_models(annotation: Any, key: str) -> Iterator[tuple[type[BaseModel], str]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation, key
        for name, field in annotation.model_fields.items():
            yield from nested_models(field.annotation, f"{key}.{name}".lstrip("."))
    for part in get_args(annotation):
        yield from nested_models(part, f"{key}.NAME" if get_origin(annotation) is dict else key)


def key_row(name: str, field: FieldInfo) -> list[str]:
    value = field.default
    if field.is_required():
        default = "required"
    elif value is None or isinstance(value, BaseModel) or value in ([], {}):
        default = ""
    else:
        default = f"`{', '.join(value) if isinstance(value, list) else str(value).lower()}`"
    return [f"`{name}`", default, with_choices(field.description or "", literals(field.annotation))]


def literals(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in literals(part)]


def commands_page() -> Iterator[str]:
    yield COMMANDS
    for parser in leaf_commands(build_parser()):
        actions = [action for action in parser._actions if action.dest != "help"]
        needed = [
            spelt(action) for action in actions if action.required or not action.option_strings
        ]
        own = [action for action in actions if tuple(action.option_strings) not in COMMON_OPTIONS]
        is_like_run = own != actions and parser.prog != "genefunc run"
        yield f"## {parser.prog}"
        yield parser.description or ""
        yield f"```text\n{' '.join([parser.prog, *needed])} [options]\n```"
        yield table(["Argument", "Meaning"], map(argument_row, own if is_like_run else actions))
        if is_like_run:
            yield "It takes the options of [`run`](#genefunc-run) too."
        yield parser.epilog or ""


def leaf_commands(parser: argparse.ArgumentParser) -> Iterator[argparse.ArgumentParser]:
    below = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    if not below:
        yield parser
    for action in below:
        for command in action.choices.values():
            yield from leaf_commands(command)


def spelt(action: argparse.Action) -> str:
    named = action.metavar or action.dest.upper()
    value = named if isinstance(named, str) else " ".join(named)
    if action.option_strings:
        return ", ".join(action.option_strings) + ("" if action.nargs == 0 else f" {value}")
    return {"?": f"[{value}]", "*": f"[{value} ...]", "+": f"{value} ..."}.get(
        str(action.nargs), value
    )


def argument_row(action: argparse.Action) -> list[str]:
    text = (action.help or "") % vars(action)
    if text and text.split()[0].removesuffix(":").isalpha():
        text = text[0].upper() + text[1:]
    return [f"`{spelt(action)}`", with_choices(text and f"{text}.", action.choices or ())]


def python_page() -> Iterator[str]:
    yield PYTHON
    for name in dict.fromkeys([*FIRST, *genefunc.__all__]):
        yield from described(f"## genefunc.{name}", getattr(genefunc, name))
        for place in FURTHER_CLASSES.get(name, []):
            returned = resolve_name(f"genefunc.{place}")
            yield from described(f"### {returned.__name__}", returned, callable_by_users=False)
    for place in LEARNERS:
        learner = resolve_name(f"genefunc.{place}")
        yield from described(f"## genefunc.{place.replace(':', '.')}", learner)


def described(heading: str, thing: Any, callable_by_users: bool = True) -> Iterator[str]:
    doc = parsed(thing)
    yield heading
    if callable_by_users:
        yield f"```text\n{call(thing.__name__, thing)}\n```"
    yield doc.description or ""
    rows = {
        kind: [(f"`{p.arg_name}`", p.description or "") for p in doc.params if p.args[0] == kind]
        for kind in ("param", "attribute")
    }
    if callable_by_users:
        yield table(["Parameter", "Meaning"], rows["param"])
    if is_dataclass(thing) and not doc.params and not any(member_rows(thing)):
        yield f"Its fields are {', '.join(f'`{field.name}`' for field in fields(thing))}."
    elif inspect.isclass(thing):
        hidden = {f"`{name}`" for name in INTERNAL.get(thing.__name__, ())}
        attributes = [row for row in rows["attribute"] if row[0] not in hidden]
        yield table(["Member", "Meaning"], [*attributes, *member_rows(thing)])


def member_rows(owner: type) -> Iterator[tuple[str, str]]:
    """The documented methods and properties that the class itself defines."""
    inherited = {name: getattr(owner, name) for name in INHERITED.get(owner.__name__, ())}
    for name, member in (vars(owner) | inherited).items():
        is_ours = inspect.isfunction(member) or isinstance(member, property | cached_property)
        hidden = name.startswith("_") or name in INTERNAL.get(owner.__name__, ())
        if is_ours and member.__doc__ and not hidden:
            doc = parsed(member)
            details = (f"`{p.arg_name}`: {p.description}" for p in doc.params)
            shown = call(name, member) if inspect.isfunction(member) else name
            yield f"`{shown}`", " ".join([doc.description or "", *details])


def parsed(thing: Any) -> docstring_parser.Docstring:
    return docstring_parser.parse(thing.__doc__, docstring_parser.DocstringStyle.NUMPYDOC)


def call(name: str, thing: Any) -> str:
    """The names and defaults of the parameters, and the type of the result."""
    signature = inspect.signature(thing)
    kept = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    text = f"{name}{inspect.Signature(kept)}"
    if signature.return_annotation in (None, signature.empty):
        return text
    result = inspect.formatannotation(signature.return_annotation)
    return f"{text} -> " + re.sub(r"(\w+\.)+|'", "", result)


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
