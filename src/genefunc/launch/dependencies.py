"""Which of a job's input folders Snakemake is told of."""

from collections.abc import Container, Iterable
from pathlib import Path

from genefunc.store.plan import Job, Plan


class Dependencies:
    """The plan's graph, given the jobs that are `pending`."""

    def __init__(self, plan: Plan, out: Path, pending: Iterable[Job]) -> None:
        self.out, self.makers = out, {job.output: job for job in plan.jobs.values()}
        self.pending = {job.output for job in pending}

    def is_obtainable(self, folder: str) -> bool:
        """A dry run has not stored the inputs' copies, and no rule makes them."""
        return folder in self.makers or (self.out / folder).exists()

    def would_rerun(self, job: Job, folder: str) -> bool:
        """Whether the job is finished, and would be run again only because this input was lost."""
        return folder in self.pending and job.output not in self.pending

    def implied(self, job: Job) -> set[str]:
        """The inputs that are sure to be there once the job's other inputs are."""
        inputs = job.input_folders
        there = {f for f in self._upstream(inputs, self.makers) if (self.out / f).exists()}
        return there | self._upstream(inputs, self.pending)

    def _upstream(self, folders: Iterable[str], through: Container[str]) -> set[str]:
        found: set[str] = set()
        while makers := [self.makers[folder] for folder in folders if folder in through]:
            folders = {folder for job in makers for folder in job.input_folders} - found
            found |= folders
        return found
