"""All that the launcher needs of Snakemake for which Snakemake has no public interface.

pyproject.toml pins the versions for which tests/workflow/ has shown these to hold.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from snakemake import benchmark

UNREACHED_JOBS_PER_SECOND = 100


class ScheduledJob(NamedTuple):
    number: int
    wildcards: Any
    outputs: list[str]
    is_forced: bool


@dataclass
class Internals:
    """A view of a Snakefile's `workflow`."""

    workflow: Any

    @property
    def is_submitter(self) -> bool:
        """As opposed to the Snakemake that a cluster job starts on its node."""
        return bool(self.workflow.is_main_process)

    @property
    def is_module(self) -> bool:
        return not self.workflow.modifier.is_main_snakefile()

    @property
    def prefix(self) -> str:
        """What Snakemake puts before the paths that a module's rules name."""
        return str(self.workflow.modifier.path_modifier.prefix or "")

    @property
    def config_file(self) -> Path | None:
        """A module that is handed its config has nothing to do with the outer workflow's file."""
        files = self.workflow.overwrite_configfiles
        return Path(files[0]) if files and not self.workflow.modifier.skip_configfile else None

    @property
    def is_dry_run(self) -> bool:
        return bool(self.workflow.output_settings.dryrun)

    @property
    def is_cluster(self) -> bool:
        return bool(self.workflow.remote_exec or self.workflow.non_local_exec)

    @property
    def cores(self) -> int | None:
        cores: int | None = self.workflow.resource_settings.cores
        return cores

    @property
    def uses_conda(self) -> bool:
        return any(m.name == "CONDA" for m in self.workflow.deployment_settings.deployment_method)

    @property
    def runs_jobs_here(self) -> bool:
        """On this machine and with this Python: not in conda, a container or a module."""
        return not (self.is_cluster or self.workflow.deployment_settings.deployment_method)

    @property
    def uses_apptainer(self) -> bool:
        """Alone, since the image has no conda."""
        methods = {method.name for method in self.workflow.deployment_settings.deployment_method}
        return "APPTAINER" in methods and "CONDA" not in methods

    @property
    def is_forcing(self) -> bool:
        settings = self.workflow.dag_settings
        return bool(settings.forceall or settings.forcerun or settings.forcetargets)

    @property
    def reruns_by_time_alone(self) -> bool:
        return {trigger.name for trigger in self.workflow.dag_settings.rerun_triggers} == {"MTIME"}

    @property
    def has_job_records(self) -> bool:
        in_files = self.workflow.workflow_settings.persistence_backend.name == "FILE"
        return not in_files or any(Path().glob(".snakemake/metadata/*"))

    def force(self, output: Path) -> None:
        """While the graph is built: rerun the job of this file, without making it a target."""
        self.workflow.dag.forcefiles.add(str(output))

    def scheduled_jobs(self) -> list[ScheduledJob]:
        dag = self.workflow.dag
        return [
            ScheduledJob(dag.jobid(job), job.wildcards, [*map(str, job.output)], reason.forced)
            for job in dag.needrun_jobs()
            for reason in [dag.reason(job)]
        ]

    def limit_memory(self, megabytes: int) -> bool:
        return self.limit("mem_mb", megabytes, "mem", "mem_mib")

    def limit(self, resource: str, amount: int, *other_names: str) -> bool:
        """Unless the user has set a limit. Returns whether this one applies."""
        limits = self.workflow.scheduler.global_resources
        if {resource, *other_names} & limits.keys():
            return False
        limits[resource] = amount
        self.workflow.register_resource(resource, amount)
        return True

    @staticmethod
    def sample_jobs_seldom() -> None:
        """For its benchmarks, Snakemake lists all the machine's processes twice a second a job."""
        benchmark.BENCHMARK_INTERVAL_SHORT = benchmark.BENCHMARK_INTERVAL

    def drop_idle_rate_limit(self) -> None:
        """With a limit, each finished job adds a timer that wakes the scheduler every second."""
        limiter = self.workflow.scheduler.job_rate_limiter
        if limiter and limiter.max_jobs / limiter.timespan >= UNREACHED_JOBS_PER_SECOND:
            self.workflow.scheduler.job_rate_limiter = None
