"""Bring a results folder's plan up to date. Inputs are read only if something has changed.

Planning imports pandas, which a run with nothing to do is spared.
"""

import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from genefunc.errors import GenefuncError
from genefunc.jobs.code import package_digest, remember
from genefunc.launch.folder import (
    DOWNLOADS,
    damaged_folders,
    protect_published_files,
    remove_damaged,
    take,
)
from genefunc.papers.catalogue import Paper
from genefunc.readers.downloads import fetch_inputs
from genefunc.readers.proteins.language_model import model_files
from genefunc.store import cache
from genefunc.store.digests import digest, file_checksum
from genefunc.store.folders import DamagedFileError
from genefunc.store.plan import PLAN, Plan
from genefunc.study.embedding import MODEL_ROLE
from genefunc.study.schema import Study

if TYPE_CHECKING:
    from genefunc.jobs.listing import JobList
    from genefunc.model.inputs import Inputs

Prepared = tuple[Plan, list[str]]
"""A plan, and what to tell the user about it."""


def prepare(study: Study, out: Path, write: bool = True) -> Prepared:
    read: list[Inputs] = []
    study = fetch_inputs(study, out / DOWNLOADS, pin=write, keep=read.append)
    return _prepare_fetched(study, read, out, write)


def refresh(study: Study, out: Path, accept_loss: bool) -> list[str]:
    """Move the pins to the newest releases. What is read for that is planned at once."""
    read: list[Inputs] = []
    study = fetch_inputs(study, out / DOWNLOADS, True, accept_loss=accept_loss, keep=read.append)
    return _prepare_fetched(study, read, out, True)[1] if read else []


def _prepare_fetched(study: Study, read: list["Inputs"], out: Path, write: bool) -> Prepared:
    def plan(notes: list[str]) -> "JobList":
        from genefunc.pipeline import make_plan
        from genefunc.readers.inputs import read_inputs
        from genefunc.readers.summary import describe_sources

        inputs = read.pop() if read else read_inputs(study)
        notes.append(describe_sources(inputs.sources, brief=True))
        return make_plan(inputs, study, out)

    return _prepare(plan, _study_recipe(study), out, write)


def is_finished(study: Study, out: Path) -> bool:
    """Whether `out` holds this study's results, whole and published."""
    if not (out / PLAN).exists():
        return False
    with take(out):
        plan = _saved_plan(out, _study_recipe(fetch_inputs(study, out / DOWNLOADS)))
        if not plan or damaged_folders(out) or plan.pending(out):
            return False
        for note in protect_published_files(plan, out):
            print(note, file=sys.stderr)
        return True


def prepare_paper(paper: Paper, out: Path, write: bool = True) -> Prepared:
    def plan(_notes: list[str]) -> "JobList":
        return import_module(f"genefunc.papers.{paper.name}.plan").plan_paper(paper, out)

    return _prepare(plan, _recipe(paper.name, paper.files()), out, write)


def _prepare(
    make: Callable[[list[str]], "JobList"], recipe: str, out: Path, write: bool
) -> Prepared:
    notes, jobs = remove_damaged(out) if write else [], None
    if (plan := _saved_plan(out, recipe)) is None:
        from genefunc.steps.publish import plan_publication

        jobs = make(notes)
        plan_publication(jobs)
        plan = jobs.plan(recipe)
    if write:
        notes += protect_published_files(plan, out)
    if write and jobs:
        try:
            jobs.write_snapshots(out)
            plan.save(out)
        except OSError as error:
            raise GenefuncError(f"Could not write to {out.absolute()}: {error}.") from error
    if write:
        cache.adopt(plan, out)
    return plan, notes


def _study_recipe(study: Study) -> str:
    # With the paths as written, a study or its results can be moved without being read again.
    written = study.with_paths({role: Path(file.location) for role, file in study.files().items()})
    settings = written.model_dump(mode="json", exclude={"data_folder"})
    files = study.input_files()
    model = model_files(Path(files[MODEL_ROLE])) if MODEL_ROLE in files else []
    return _recipe(settings, [*files.values(), *model])


def _recipe(settings: object, files: Iterable[object]) -> str:
    checksums = [_checksum(Path(str(file))) for file in files]
    return f"{package_digest()}-{digest(settings, checksums)}"


def _checksum(path: Path) -> str | None:
    try:
        return file_checksum(path) if path.is_file() else None
    except OSError:
        return None  # The readers say what is wrong with it.


def _saved_plan(out: Path, recipe: str) -> Plan | None:
    try:
        plan = Plan.load(out)
    except DamagedFileError:
        return None
    if plan.recipe.partition("-")[0] == recipe.partition("-")[0]:
        remember(plan.jobs.values())
    made = {job.output for job in plan.jobs.values()}
    given = {*plan.snapshots, *plan.target.input_folders} - made
    return plan if plan.recipe == recipe and all((out / name).exists() for name in given) else None
