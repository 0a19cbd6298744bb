"""Bring a results folder's plan up to date with a study."""

from pathlib import Path

from genefunc.errors import GenefuncError
from genefunc.launch.folder import DOWNLOADS, remove_damaged, reopen_publication
from genefunc.planning.code import package_digest
from genefunc.readers.downloads import fetch_inputs
from genefunc.store.digests import digest, file_checksum
from genefunc.store.folders import DamagedFileError
from genefunc.store.plan import Plan
from genefunc.study.schema import Study


def prepare(study: Study, out: Path, write: bool = True) -> tuple[Plan, list[str]]:
    """The plan, and what to tell the user. Inputs are read only if something has changed."""
    damaged = remove_damaged(out) if write else []
    notes = [f"{folder} was damaged, and is made again." for folder in damaged]
    study = fetch_inputs(study, out / DOWNLOADS)
    recipe = _recipe(study)
    plan = _saved_plan(out, recipe)
    if plan is None:
        # These import pandas, which a run with nothing to do is spared.
        from genefunc.planning.plan import make_plan
        from genefunc.readers.inputs import read_inputs
        from genefunc.readers.summary import describe_sources

        inputs = read_inputs(study)
        notes.append(describe_sources(inputs.sources, brief=True))
        builder = make_plan(inputs, study, out)
        plan = builder.plan(recipe)
        if write:
            try:
                builder.write_snapshots(out)
                plan.save(out)
            except OSError as error:
                raise GenefuncError(f"Could not write to {out.absolute()}: {error}.") from error
    if write:
        reopen_publication(plan, out)
    return plan, notes


def _recipe(study: Study) -> str:
    # The readers say what is wrong with a file that is not there.
    checksums = {
        role: file_checksum(path) if isinstance(path, Path) and path.is_file() else None
        for role, path in study.input_files().items()
    }
    return digest(study.model_dump(mode="json"), checksums, package_digest())


def _saved_plan(out: Path, recipe: str) -> Plan | None:
    try:
        plan = Plan.load(out)
    except DamagedFileError:
        return None
    made = {job.output for job in plan.jobs.values()}
    given = {*plan.snapshots, *plan.target.input_folders} - made
    return plan if plan.recipe == recipe and all((out / name).exists() for name in given) else None
