"""Run one job of the current plan."""

import gc
import importlib
import sys
from pathlib import Path
from typing import Any

from genefunc.errors import GenefuncError
from genefunc.store.folders import new_folder
from genefunc.store.plan import Job, Plan
from genefunc.store.task import Task


def run_job(job: Job, out: Path, threads: int) -> dict[str, Any]:
    """Call the job's stage with its settings as keyword arguments, and return its facts."""
    stage = _stage(job)
    facts: dict[str, Any] = {}
    try:
        with new_folder(out / job.output, facts) as folder:
            stage(Task(job, out, folder, threads, facts), **job.settings)
    except OSError as error:
        raise GenefuncError(
            f"Could not write {out / job.output}: {error}. "
            "Finished work is kept: mend the cause and give the same command again."
        ) from error
    return facts


def _stage(job: Job) -> Any:
    module, function = job.stage.split(":")
    return getattr(importlib.import_module(f"genefunc.stages.{module}"), function)


def main(out: Path, name: str, threads: int) -> None:
    """Run a job as a process, whose output is its log."""
    try:
        if (job := Plan.load(out).jobs.get(name)) is None:
            raise GenefuncError(f"{name} is no longer needed: a later run changed the study.")
        print(f"{job.description}, with {sys.executable}", flush=True)
        # Imports make many objects and no garbage.
        gc.disable()
        _stage(job)
        gc.freeze()
        gc.enable()
        facts = run_job(job, out, threads)
    except GenefuncError as error:
        sys.exit(f"error: {error}")
    print("Done.", *(f"{name}: {facts[name]}" for name in ("computed", "reused") if name in facts))
