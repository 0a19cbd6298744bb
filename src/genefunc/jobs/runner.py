"""Run one job of the current plan."""

import importlib
import sys
from pathlib import Path
from typing import Any

from genefunc.errors import GenefuncError
from genefunc.store.folders import new_folder
from genefunc.store.plan import Job, Plan
from genefunc.store.task import Task


def run_job(job: Job, out: Path, threads: int, reuse: bool = True) -> dict[str, Any]:
    """Call the job's stage with its settings as keyword arguments, and return its facts."""
    module, function = job.stage.split(":")
    stage = getattr(importlib.import_module(f"genefunc.{module}"), function)
    facts: dict[str, Any] = {}
    try:
        with new_folder(out / job.output, facts) as folder:
            stage(Task(job, out, folder, threads, facts, reuse), **job.settings)
    except OSError as error:
        raise GenefuncError(
            f"Could not write {out / job.output}: {error}. "
            "Finished work is kept: mend the cause and give the same command again."
        ) from error
    return facts


def main(stage: str, out: Path, name: str, threads: int, forced_rules: list[str]) -> None:
    """Run a job as a process, whose output is its log."""
    if (job := Plan.load(out).jobs.get(name)) is None:
        raise GenefuncError(f"{name} is no longer needed: a later run changed the study.")
    if stage != job.stage:
        raise GenefuncError(f"The rule {job.rule} calls {stage}, but its planner {job.stage}.")
    print(f"{job.description}, with {sys.executable}", flush=True)
    facts = run_job(job, out, threads, reuse=job.rule not in forced_rules)
    print("Done.", *(f"{name}: {facts[name]}" for name in ("computed", "reused") if name in facts))
