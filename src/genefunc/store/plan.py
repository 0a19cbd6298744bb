"""The jobs of a run. Reading a plan is cheap, because every cluster job does it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genefunc.store.folders import DamagedFileError, read_json, write_json

STORE = "store"
PLAN = f"{STORE}/plan.json"


@dataclass(frozen=True)
class Job:
    """One call of a stage, which writes one folder.

    Attributes
    ----------
    name
        The rule, a label, and a digest of the inputs, the settings and the code.
    stage
        The function that does the work, as `module:function` within `genefunc.stages`.
    code
        A digest of the stage's module and of all that it imports.
    inputs
        Stored folders relative to the results folder, in any nesting of lists and dicts.
    seconds, memory_mb
        Estimates for one core.
    thread_mb
        The memory that each further thread adds.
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

    def pending(self, out: Path) -> list[Job]:
        """The jobs that have to run before the results are published."""
        wanted, pending = set(self.results), []
        for job in reversed(self.jobs.values()):
            if job.output in wanted and not (out / job.output).exists():
                wanted.update(job.input_folders)
                pending.append(job)
        return pending


def folders_in(nested: Any) -> Iterator[str]:
    if isinstance(nested, str):
        yield nested
    elif nested is not None:
        for item in nested.values() if isinstance(nested, dict) else nested:
            yield from folders_in(item)
