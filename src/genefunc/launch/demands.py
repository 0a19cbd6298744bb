"""What each job asks of the scheduler, from the plan's estimates."""

import math
from collections import Counter
from functools import cached_property
from typing import Any

from genefunc.launch.internals import Internals
from genefunc.store.plan import Plan

MOST_LOCAL_THREADS = 16
LOCAL_SECONDS_PER_THREAD = 8
MOST_CLUSTER_THREADS = 8
CLUSTER_SECONDS_PER_THREAD = 90
CROWDED_MB = 7800
"""A job gets no third thread that would take its memory past this."""
MEMORY_MARGIN = 1.5
CLUSTER_EXTRA_MB = 400
"""On a node, two Snakemake processes count towards the job, and so does compiling."""
TIME_MARGIN = 5
EXTRA_MINUTES = 10


class Demands:
    """Functions of a rule's wildcards. Memory and time double with each attempt."""

    def __init__(self, plan: Plan, snakemake: Internals) -> None:
        self.plan, self.snakemake = plan, snakemake

    def threads(self, wildcards: Any) -> int:
        job = self.plan.job(wildcards)
        room = max(2, 1 + int((CROWDED_MB - job.memory_mb) / max(job.thread_mb, 1)))
        if self.snakemake.is_cluster:
            # Of the job alone, since the node must come to the same number as the submitter.
            return min(
                math.ceil(job.seconds / CLUSTER_SECONDS_PER_THREAD), MOST_CLUSTER_THREADS, room
            )
        cores = self.snakemake.cores or MOST_LOCAL_THREADS
        share = math.ceil(cores * job.seconds / self._seconds_by_rule[job.rule])
        worthwhile = int(job.seconds / LOCAL_SECONDS_PER_THREAD)
        return max(1, min(share, worthwhile, MOST_LOCAL_THREADS, room))

    def memory_mb(self, wildcards: Any, threads: int, attempt: int) -> int:
        job = self.plan.job(wildcards)
        own = math.ceil((job.memory_mb + (threads - 1) * job.thread_mb) * MEMORY_MARGIN)
        return (own + CLUSTER_EXTRA_MB * self.snakemake.is_cluster) * 2 ** (attempt - 1)

    def minutes(self, wildcards: Any, attempt: int) -> int:
        minutes = EXTRA_MINUTES + TIME_MARGIN * self.plan.job(wildcards).seconds / 60
        return math.ceil(minutes) * 2 ** (attempt - 1)

    def priority(self, wildcards: Any) -> int:
        """The longest chain of work starts first, so that no core idles at the end."""
        return round(self._seconds_to_end[self.plan.job(wildcards).output])

    @cached_property
    def _seconds_to_end(self) -> dict[str, float]:
        seconds: dict[str, float] = {}
        for job in reversed(self.plan.jobs.values()):
            chain = seconds[job.output] = seconds.get(job.output, 0) + job.seconds
            for folder in job.input_folders:
                seconds[folder] = max(seconds.get(folder, 0), chain)
        return seconds

    @cached_property
    def _seconds_by_rule(self) -> Counter[str]:
        seconds: Counter[str] = Counter()
        for job in self.plan.jobs.values():
            seconds[job.rule] += math.ceil(job.seconds)
        return seconds
