"""Run one job of the current plan."""

import importlib
from pathlib import Path
from typing import Any

from genefunc.errors import GenefuncError
from genefunc.store.folders import new_folder
from genefunc.store.plan import Job
from genefunc.store.task import Task


def run_job(job: Job, out: Path, threads: int) -> dict[str, Any]:
    """Call the job's stage with its settings as keyword arguments, and return its facts."""
    module, function = job.stage.split(":")
    stage = getattr(importlib.import_module(f"genefunc.stages.{module}"), function)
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
