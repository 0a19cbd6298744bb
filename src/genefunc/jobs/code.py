"""Digests of source code, so that a job's name changes when its code's behaviour can.

Comments, docstrings and layout do not count. Nor do planners, whose choices are in the name anyway
as the job's inputs and settings, nor the module that only reports progress.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from genefunc.paths import PACKAGE
from genefunc.store.digests import digest, file_checksum
from genefunc.store.plan import Job

_COMPILES = re.compile(rb"(from|import) (numba|genefunc\.learners\.(compiled|svm))")
_PLANS = {"JobList", "PlanBuilder"}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_DIGESTS: dict[str, str] = {}


def stage_digest(module: str) -> str:
    """Covers a module, named within the package, and all of ours that it imports, however late."""
    if module not in _DIGESTS:
        _DIGESTS[module] = _digest(module)
    return _DIGESTS[module]


def remember(jobs: Iterable[Job]) -> None:
    """Take the digests from jobs that this very package planned, which spares parsing it."""
    _DIGESTS.update({job.stage.partition(":")[0]: job.code for job in jobs})


def _digest(module: str) -> str:
    reached = imported_files(module) - {PACKAGE / "progress.py"}
    code = {_name(file): _behaviour(file)[0] for file in reached}
    # The report's pages are made from its templates and assets.
    is_page = PACKAGE / "report" / "site.py" in reached
    pages = {file for file in _files(PACKAGE / "report") if file.suffix != ".py"} if is_page else ()
    return digest(code, {_name(file): file_checksum(file) for file in pages})


def imported_files(module: str) -> set[Path]:
    # The package's own __init__.py imports nothing that can change a result.
    reached, frontier = {PACKAGE / "__init__.py"}, set(_module_files(f"genefunc.{module}"))
    while frontier := frontier - reached:
        reached |= frontier
        frontier = {imported for file in frontier for imported in _behaviour(file)[1]}
    return reached


def package_digest() -> str:
    return digest({_name(file): file_checksum(file) for file in _files(PACKAGE)})


def kernels_digest() -> str:
    """Covers the compiled code. numba's own cache misses an edit to a function's callees."""
    compiled = (file for file in PACKAGE.rglob("*.py") if _COMPILES.search(file.read_bytes()))
    return digest({_name(file): file_checksum(file) for file in compiled})


def _files(folder: Path) -> set[Path]:
    return {
        file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts
    }


def _name(file: Path) -> str:
    return file.relative_to(PACKAGE).as_posix()


@cache
def _behaviour(file: Path) -> tuple[str, set[Path]]:
    """A module's code, less what cannot affect a job, and the files of ours that it imports."""
    tree = ast.parse(file.read_bytes())
    if planners := [node for node in tree.body if _is_planner(node)]:
        tree.body = [node for node in tree.body if node not in planners]
        for_planners = _names_in(*planners) - _names_in(tree)
        for node in tree.body:
            if isinstance(node, ast.ImportFrom):
                node.names = [alias for alias in node.names if alias.name not in for_planners]
    modules = []
    for kept in _stripped(tree):
        if isinstance(kept, ast.Import):
            modules += [alias.name for alias in kept.names]
        elif isinstance(kept, ast.ImportFrom):
            modules += [f"{kept.module}.{alias.name}" for alias in kept.names]
    return ast.unparse(tree), {file for module in modules for file in _module_files(module)}


def _is_planner(node: ast.stmt) -> bool:
    """A function that takes a plan in the making, or the declaration of a method."""
    if isinstance(node, ast.FunctionDef):
        return any(arg.annotation and _names_in(arg.annotation) & _PLANS for arg in node.args.args)
    return isinstance(node, ast.Assign) and "METHOD" in _names_in(*node.targets)


def _names_in(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _stripped(node: ast.AST) -> Iterator[ast.AST]:
    """Remove the statements below a node that do nothing, and yield all others."""
    for name in _BLOCKS:
        if block := getattr(node, name, None):
            block[:] = [statement for statement in block if not _does_nothing(statement)]
            for statement in block:
                yield statement
                yield from _stripped(statement)


def _does_nothing(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.ImportFrom(names=[]):
            return True
        case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
            return True
    return False


def _module_files(module: str) -> Iterator[Path]:
    """What importing a dotted name runs of ours: its module, and its packages' __init__.py."""
    top, *parts = module.split(".")
    for depth in range(1, len(parts) + 1) if top == "genefunc" else ():
        path = PACKAGE.joinpath(*parts[:depth])
        yield from filter(Path.exists, [path / "__init__.py", path.with_suffix(".py")])
