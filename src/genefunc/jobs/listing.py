"""A plan in the making."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from genefunc.jobs.code import stage_digest
from genefunc.store.digests import digest, file_checksum
from genefunc.store.folders import FORMAT, STORE, new_folder
from genefunc.store.objects import Parts, write_parts
from genefunc.store.plan import Job, Plan

START_UP_SECONDS = 1.5


@dataclass(kw_only=True)
class JobList:
    """Collects jobs. Folders are strings relative to the results folder.

    Adding the same job or snapshot twice is harmless, so planners need not know of each other.

    Attributes
    ----------
    tables
        The shards of each planned method's score table.
    parts
        Other folders that `open_results` can reach, by name.
    start_up_mb
        What any job takes before it begins its own work.
    """

    jobs: dict[str, Job] = field(default_factory=dict)
    snapshots: dict[str, Parts] = field(default_factory=dict)
    tables: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, Any] = field(default_factory=dict)
    start_up_mb: float = 350

    def snapshot(self, label: str, parts: Parts) -> str:
        """Store some of the inputs under a digest of their content."""
        content = {name: _content(part) for name, part in parts.items()}
        folder = f"{STORE}/inputs/{label}-{digest(FORMAT, content)}"
        self.snapshots[folder] = parts
        return folder

    def add(
        self,
        rule: str,
        stage: Callable[..., None],
        description: str,
        inputs: dict[str, Any],
        settings: dict[str, Any] | None = None,
        *,
        label: str = "",
        seconds: float = 0,
        memory_mb: float = 0,
        disk_mb: float = 0,
        thread_mb: float = 0,
        is_shared: bool = False,
    ) -> str:
        """Add a job and return its folder. Estimates leave out the start of the interpreter.

        The job will call `stage` with a `Task`, and with `settings` as keyword arguments.
        """
        module = stage.__module__.removeprefix("genefunc.")
        called, code = f"{module}:{stage.__name__}", stage_digest(module)
        words = [rule, *re.findall(r"[A-Za-z0-9_]+", label[:40])]
        job = Job(
            rule=rule,
            name="-".join([*words, digest(called, code, inputs, settings)]),
            description=description.removesuffix(", part 1 of 1"),
            stage=called,
            code=code,
            inputs=inputs,
            settings=settings or {},
            seconds=float(seconds) + START_UP_SECONDS,
            memory_mb=float(memory_mb) + self.start_up_mb,
            disk_mb=float(disk_mb),
            thread_mb=float(thread_mb),
            is_shared=is_shared,
        )
        return self.jobs.setdefault(job.name, job).output

    def include(self, other: "JobList") -> dict[str, Any]:
        """Take over another list's jobs, and return its results as a job's input."""
        self.jobs |= other.jobs
        self.snapshots |= other.snapshots
        return {"tables": other.tables, "parts": other.parts}

    def plan(self, recipe: str = "") -> Plan:
        return Plan(recipe, self.jobs, list(self.snapshots))

    def write_snapshots(self, out: Path) -> None:
        for name, parts in self.snapshots.items():
            if not (out / name).exists():
                with new_folder(out / name) as folder:
                    write_parts(folder, parts)


def _content(part: Any) -> Any:
    if sparse.issparse(part):
        rows = part.tocsr().sorted_indices()
        return [rows.shape, rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data]
    return file_checksum(part) if isinstance(part, Path) else part
