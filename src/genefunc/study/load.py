"""Load a study, and say what is wrong with it in its author's terms."""

import difflib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from genefunc.errors import InputError, InputErrors
from genefunc.study.files import path_from
from genefunc.study.schema import Study

MAX_BYTES = 2_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 12

Keys = tuple[str, ...]


def load_study(path: Path | str) -> Study:
    """Read a study file. Its paths are taken relative to it, and come out absolute."""
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(path, f"a study file may have {MAX_BYTES:,} bytes at most")
        # Text pasted from a web page may bring no-break spaces and the fence around it.
        text = path.read_text(encoding="utf-8-sig").replace("\xa0", " ")
        loader = yaml.SafeLoader(re.sub(r"(?m)^```.*", "", text))
        root = loader.get_single_node()
        lines = _key_lines(path, root)
        mapping = loader.construct_document(root) if root else None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        hint = "; indent with spaces, not tabs" if r"'\t'" in str(error.problem) else ""
        raise InputError(path, f"not valid YAML: {error.problem}{hint}", line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(path, f"not valid YAML: {str(error).splitlines()[0]}") from None
    return _validate(mapping, path.absolute().parent, path, lines)


def parse_study(mapping: Mapping[str, Any], folder: Path | str, name: str = "the study") -> Study:
    """Check a study that is already a mapping. Errors call it `name`."""
    return _validate(mapping, Path(folder).absolute(), name, {})


def _key_lines(path: Path, root: yaml.Node | None) -> dict[Keys, int]:
    """The line of each key. YAML would let the last of two equal keys win, so refuse those."""
    lines: dict[Keys, int] = {}
    pending: list[tuple[Keys, yaml.Node | None]] = [((), root)]
    while pending:
        above, node = pending.pop()
        entries = []
        if isinstance(node, yaml.MappingNode):
            entries = [(k.value, k, v) for k, v in node.value if isinstance(k.value, str)]
        elif isinstance(node, yaml.SequenceNode):
            entries = [(str(index), item, item) for index, item in enumerate(node.value)]
        for name, key, value in entries:
            keys, line = (*above, name), key.start_mark.line + 1
            if keys in lines:
                raise InputError(path, f"{name} was already given on line {lines[keys]}", line)
            if len(lines) >= MAX_VALUES or len(keys) > MAX_DEPTH:
                cause = f"a study may have {MAX_VALUES:,} values, {MAX_DEPTH} levels deep, at most"
                raise InputError(path, cause, line)
            lines[keys] = line
            pending.append((keys, value))
    return lines


def _validate(mapping: object, folder: Path, name: Path | str, lines: dict[Keys, int]) -> Study:
    if not isinstance(mapping, Mapping):
        raise InputError(name, "should hold keys such as ontology, annotations and datasets")
    keys_given = _without_blanks(mapping)
    if isinstance(data := keys_given.get("data_folder"), str):
        folder = path_from(folder, data)
        keys_given["data_folder"] = folder
    try:
        return Study.model_validate(keys_given, context={"folder": folder})
    except ValidationError as failure:
        faults: dict[Keys, InputError] = {}
        for error in failure.errors():
            keys, cause = _explain(error)
            line = next(
                (lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), None
            )
            faults.setdefault(keys, InputError(name, cause, line))
        raise InputErrors(sorted(faults.values(), key=lambda fault: fault.line or 0)) from None


def _without_blanks(value: Any) -> Any:
    """A key with nothing after it, as when its lines are commented out, takes its default."""
    if isinstance(value, Mapping):
        return {key: _without_blanks(part) for key, part in value.items() if part is not None}
    return [_without_blanks(part) for part in value] if isinstance(value, list) else value


def _explain(error: ErrorDetails) -> tuple[Keys, str]:
    keys = tuple(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        place = f" under {'.'.join(keys[:-1])}" if keys[:-1] else ""
        return keys, f"unknown key {keys[-1]!r}{place}; {_suggestion(keys)}"
    keys = tuple(key for key in keys if key not in ("[key]", "constrained-int", "str"))
    if error["type"] == "missing":
        hint = "; for a genome with none, see `genefunc annotate`" * (keys == ("annotations",))
        return keys, f"the key {'.'.join(keys)} is missing{hint}"
    cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if error["type"] in ("model_type", "dict_type"):
        cause = "should hold keys and their values"
    given = "" if isinstance(error["input"], dict | list) else f" (found {error['input']!r:.80})"
    return keys, f"{'.'.join(keys)}: {cause}{given}".removeprefix(": ")


def _suggestion(keys: Keys) -> str:
    known = list(_known_keys(Study, ()))
    wanted, above = keys[-1].lower().replace("-", "_"), keys[:-1]
    beside = [
        path[-1]
        for path in known
        if len(path) == len(keys) and all(a in (b, "*") for a, b in zip(path, above, strict=False))
    ]
    if wanted not in beside and (elsewhere := [path for path in known if path[-1] == wanted]):
        nearest = min(
            elsewhere, key=lambda path: (path[:1] != above[:1], len(path), path[0] != "terms")
        )
        home = ".".join(nearest[:-1]).replace("*", "NAME")
        return f"it belongs {f'under {home}' if home else 'at the top level'}"
    if close := difflib.get_close_matches(wanted, beside, n=1):
        return f"did you mean {close[0]!r}?"
    return f"the keys here are {', '.join(beside)}"


def _known_keys(annotation: Any, above: Keys) -> Iterator[Keys]:
    """The path of every key within a type, with * for a name or a place in a list."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield (*above, name)
            yield from _known_keys(field.annotation, (*above, name))
    for part in get_args(annotation):
        yield from _known_keys(
            part, (*above, "*") if get_origin(annotation) in (list, dict) else above
        )
