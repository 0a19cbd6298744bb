"""The jobs of a run. Reading a plan is cheap, because every cluster job does it."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genefunc.store.folders import STORE, DamagedFileError, read_json, write_json
from genefunc.store.publication import MAIN_FILES, RECORD, is_published

PLAN = f"{STORE}/plan.json"


@dataclass(frozen=True)
class Job:
    """One call of a stage, which writes one folder.

    Attributes
    ----------
    name
        The rule, a label, and a digest of the inputs, the settings and the code.
    stage
        The function that does the work, as `module:function` within `genefunc`.
    code
        A digest of the stage's module and of all that it imports.
    inputs
        Stored folders relative to the results folder, in any nesting of lists and dicts.
    seconds, memory_mb
        Estimates for one core.
    thread_mb
        The memory that each further thread adds.
    is_shared
        Whether the job depends on a reference alone, so that the shared cache may keep its folder.
    """

    rule: str
    name: str
    description: str
    stage: str
    code: str
    inputs: dict[str, Any]
    settings: dict[str, Any]
    seconds: float
    memory_mb: float
    disk_mb: float
    thread_mb: float = 0
    is_shared: bool = False

    @property
    def output(self) -> str:
        return f"{STORE}/{self.rule}/{self.name}"

    @property
    def input_folders(self) -> list[str]:
        return list(dict.fromkeys(folders_in(self.inputs)))


@dataclass(frozen=True)
class Plan:
    """All jobs, each after those that it needs. The last one publishes the results.

    Attributes
    ----------
    recipe
        A digest of the study, its files and the package: while it holds, so does the plan.
    snapshots
        The stored copies of the inputs, which no job makes.
    """

    recipe: str
    jobs: dict[str, Job]
    snapshots: list[str]

    @property
    def target(self) -> Job:
        return next(reversed(self.jobs.values()))

    @property
    def results(self) -> list[str]:
        """The folders of a finished run."""
        return [self.target.output, *self.target.input_folders]

    @property
    def tables(self) -> dict[str, list[str]]:
        """The shards of each method's scores."""
        tables: dict[str, list[str]] = self.target.inputs["tables"]
        return tables

    @property
    def main_files(self) -> list[str]:
        """The published files whose names are known before the jobs have run."""
        parts = self.target.inputs["parts"]
        return [*(name for p in MAIN_FILES if p in parts for name in MAIN_FILES[p]), RECORD]

    def job(self, wildcards: Any) -> Job:
        """The job that a rule's wildcards name. The rule that publishes has none."""
        return self.jobs[getattr(wildcards, "job", self.target.name)]

    def save(self, out: Path) -> None:
        jobs = [vars(job) for job in self.jobs.values()]
        write_json(out / PLAN, {**vars(self), "jobs": jobs})

    @classmethod
    def load(cls, out: Path) -> "Plan":
        saved = read_json(out / PLAN)
        try:
            return cls(**{**saved, "jobs": {job["name"]: Job(**job) for job in saved["jobs"]}})
        except (KeyError, TypeError) as error:
            raise DamagedFileError(out / PLAN, error) from error

    def pending(self, out: Path, ready: Container[str] = ()) -> list[Job]:
        """The jobs that have to run before the results are published, the last first.

        `ready` names jobs whose folders can be had without running them.
        """
        wanted, pending = set(self.results), []
        for job in reversed(self.jobs.values()):
            if job.output in wanted and job.name not in ready and not (out / job.output).exists():
                wanted.update(job.input_folders)
                pending.append(job)
        is_shown = not pending and is_published(out, self.target.output)
        return pending if is_shown or self.target in pending else [self.target, *pending]


def resolved(out: Path, nested: Any) -> Any:
    """Folders that are named relative to a results folder, as paths in the same nesting."""
    if isinstance(nested, dict):
        return {name: resolved(out, item) for name, item in nested.items()}
    if isinstance(nested, list):
        return [resolved(out, item) for item in nested]
    return nested and out / nested


def folders_in(nested: Any) -> Iterator[str]:
    """The stored folders that are named, or that a named path lies in."""
    if isinstance(nested, str):
        yield "/".join(nested.split("/")[:3])
    elif nested is not None:
        for item in nested.values() if isinstance(nested, dict) else nested:
            yield from folders_in(item)
