"""A plan in the making, and the tools that each stage's planner uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from genefunc.model.inputs import Inputs
from genefunc.planning.code import stage_digest
from genefunc.store.digests import digest
from genefunc.store.folders import FORMAT, new_folder
from genefunc.store.objects import Parts, Training, dataset_parts, write_parts
from genefunc.store.plan import STORE, Job, Plan
from genefunc.study.settings import Settings

Item = TypeVar("Item")

SECONDS_PER_JOB = 60
START_UP_SECONDS = 1.5
START_UP_MB = 350


@dataclass
class PlanBuilder:
    """Collects jobs. Folders are strings relative to the results folder.

    Adding the same job or snapshot twice is harmless, so planners need not know of each other.

    Attributes
    ----------
    tables
        The shards of each planned method's score table.
    parts
        Other folders that `open_results` can reach, by name.
    """

    inputs: Inputs
    settings: Settings
    jobs: dict[str, Job] = field(default_factory=dict)
    snapshots: dict[str, Parts] = field(default_factory=dict)
    tables: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def training(self) -> Training:
        is_test = self.inputs.genes["is_test"].to_numpy()
        return Training(self.inputs.training_labels, is_test, self.inputs.terms)

    @cached_property
    def training_folder(self) -> str:
        return self.snapshot("training", self.training.parts())

    @cached_property
    def genes_folder(self) -> str:
        """The gene IDs alone, for jobs that must not rerun when labels or symbols change."""
        return self.snapshot("gene_ids", {"genes": self.inputs.genes[[]].reset_index(names="gene")})

    @cached_property
    def raw_datasets(self) -> dict[str, str]:
        return {
            name: self.snapshot("dataset", dataset_parts(dataset))
            for name, dataset in sorted(self.inputs.datasets.items())
        }

    def table_mb(self, terms: int) -> float:
        """The size of that many terms' scores."""
        return 4e-6 * terms * len(self.inputs.genes)

    def snapshot(self, label: str, parts: Parts) -> str:
        """Store some of the inputs under a digest of their content."""
        content = {name: _content(part) for name, part in parts.items()}
        folder = f"{STORE}/inputs/{label}-{digest(FORMAT, content)}"
        self.snapshots[folder] = parts
        return folder

    def add(
        self,
        rule: str,
        stage: str,
        description: str,
        inputs: dict[str, Any],
        settings: dict[str, Any] | None = None,
        *,
        label: str = "",
        seconds: float = 0,
        memory_mb: float = 0,
        disk_mb: float = 0,
    ) -> str:
        """Add a job and return its folder. Estimates leave out the start of the interpreter."""
        code = stage_digest(stage.partition(":")[0])
        words = [rule, *re.findall(r"[A-Za-z0-9_]+", label[:40])]
        job = Job(
            rule=rule,
            name="-".join([*words, digest(stage, code, inputs, settings)]),
            description=description,
            stage=stage,
            code=code,
            inputs=inputs,
            settings=settings or {},
            seconds=float(seconds) + START_UP_SECONDS,
            memory_mb=float(memory_mb) + START_UP_MB,
            disk_mb=float(disk_mb),
        )
        return self.jobs.setdefault(job.name, job).output

    def plan(self, recipe: str = "") -> Plan:
        return Plan(recipe, self.jobs, list(self.snapshots))

    def write_snapshots(self, out: Path) -> None:
        for name, parts in self.snapshots.items():
            if not (out / name).exists():
                with new_folder(out / name) as folder:
                    write_parts(folder, parts)


def shard_count(seconds: float, most: int) -> int:
    """How many jobs should share that much work."""
    return int(np.clip(np.ceil(seconds / SECONDS_PER_JOB), 1, max(most, 1)))


def deal(items: Sequence[Item], shards: int) -> list[list[Item]]:
    """Deal items out like cards: if they are sorted by cost, the hands cost about the same."""
    return [list(items[start::shards]) for start in range(min(shards, len(items)))]


def _content(part: Any) -> Any:
    if sparse.issparse(part):
        rows = part.tocsr().sorted_indices()
        return [rows.shape, rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data]
    return part
