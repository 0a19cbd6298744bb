"""One run of the workflow, as its rules see it."""

import atexit
import gc
import os
import shlex
import shutil
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from logging import Logger
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from genefunc.errors import GenefuncError
from genefunc.launch import container, lock, machine, starter
from genefunc.launch.demands import Demands
from genefunc.launch.dependencies import Dependencies
from genefunc.launch.folder import LOGS, protect_added_files, take
from genefunc.launch.internals import Internals
from genefunc.launch.options import only_looks
from genefunc.launch.process import FORCED_VARIABLE, STARTER_VARIABLE
from genefunc.launch.progress import duration
from genefunc.paths import JOB_SCRIPT, PACKAGE
from genefunc.progress import Step, aside
from genefunc.store import cache
from genefunc.store.folders import STORE, read_manifest
from genefunc.store.index import INDEX
from genefunc.store.plan import Job, Plan, folders_in
from genefunc.store.publication import RECORD

NEARLY_FULL_MB = 100

# Snakemake's default resources leave this behind for each job whose input is yet to be made.
warnings.filterwarnings("ignore", "coroutine 'InputFiles", RuntimeWarning)


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    """Snakemake would show a traceback."""
    try:
        yield
    except (GenefuncError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(1) from None


class Run:
    """Plans the study on the submitting machine; on a compute node, only loads that plan."""

    @_exiting_on_error()
    def __init__(self, workflow: Any, config: Mapping[str, Any], logger: Logger) -> None:
        self.snakemake, self.logger = Internals(workflow), logger
        self._named = Path(str(config.get("out", "results")))
        self.out = Path(self.snakemake.prefix, self._named)
        self.notes: list[str] = []
        is_optional = self.snakemake.is_module or self.snakemake.is_dry_run
        self.image = container.image(is_optional) if self.snakemake.uses_apptainer else None
        if self.snakemake.is_submitter:
            self.plan = self._prepare(config)
        else:
            self._job_lock, self.plan = lock.join(self.out), Plan.load(self.out)
            self._mount()
        pending = self.plan.pending(self.out) if self.snakemake.is_submitter else []
        self._dependencies = Dependencies(self.plan, self.out, pending)
        demands = Demands(self.plan, self.snakemake)
        self.threads, self.priority = demands.threads, demands.priority
        self.resources = {"mem_mb": demands.memory_mb, "runtime": demands.minutes}

    def _prepare(self, config: Mapping[str, Any]) -> Plan:
        from genefunc.launch.config import configured_planner

        plan_into = configured_planner(config, self.snakemake.config_file)
        if not self.snakemake.is_module:
            # Planning makes many objects and little garbage.
            gc.set_threshold(100_000)
            atexit.register(gc.freeze)
            # Conda refuses a pin file if it knows no channel, although each pin names its own.
            os.environ.setdefault("CONDA_CHANNELS", "conda-forge")
            os.environ.setdefault("CONDA_CHANNEL_PRIORITY", "strict")
            wants_report = any(option.partition("=")[0] == "--report" for option in sys.argv)
            if wants_report and not self.snakemake.has_job_records:
                raise GenefuncError(
                    f"--report describes the jobs that {Path('.snakemake').absolute()} has on "
                    "record, and it has none. Run the study into a new folder first. The report on "
                    "the predictions, report/index.html, needs no such record."
                )
        if write := not (self.snakemake.is_dry_run or only_looks(sys.argv)):
            self._claim = take(self.out)
            os.environ[lock.RUN_VARIABLE] = lock.THIS_RUN
        with Step("Planning the jobs"):
            plan, self.notes = plan_into(self.out, write)
        return plan

    @_exiting_on_error()
    def start(self) -> None:
        """What has to wait until Snakemake has chosen its executor and its jobs."""
        ours = {str(self.out / job.output): job for job in self.plan.jobs.values()}
        scheduled = self.snakemake.scheduled_jobs()
        jobs = {one.number: ours[f] for one in scheduled for f in one.outputs if f in ours}
        again = [job for job in jobs.values() if (self.out / job.output).exists()]
        # Snakemake deletes a folder before its job runs again.
        protect_added_files(self.out / job.output for job in again)
        again += [jobs[one.number] for one in scheduled if one.is_forced and one.number in jobs]
        os.environ[FORCED_VARIABLE] = " ".join({job.rule for job in again})

        work = duration(sum(job.seconds for job in jobs.values()))
        lines = [
            *self.notes,
            f"Jobs to run: {len(jobs):,}, with about {work} of work for one core.",
        ]
        if jobs and not machine.has_compiled(self.out):
            lines.append("The first run also compiles the numerical kernels, for about a minute.")
        self.logger.info("\n".join(lines), extra={"genefunc_jobs": jobs})
        # Even a run that fails may have prepared a reference. The lines below move the cache.
        cache.pin()
        atexit.register(cache.share, self.plan, self.out.absolute())
        if self.snakemake.is_cluster:
            _refuse_if_unquotable(Path.cwd(), self.out, PACKAGE)
            # Snakemake and the jobs cache things, and a node's home may be read-only or absent.
            machine.cache_with_results(self.out)
        elif self.snakemake.limit_memory(free := machine.usable_memory_mb()):
            most = max((job.memory_mb for job in jobs.values()), default=0)
            if most > free:
                self.logger.warning(
                    f"warning: a job may need {most:,.0f} MB; {free:,} MB are free."
                )
        if not self.snakemake.is_cluster:
            # Every job would take the first GPU.
            self.snakemake.limit("gpu", 1)
            self._mount()
        if len(jobs) > 1 and self.snakemake.runs_jobs_here:
            self._use_starter(jobs.values())
        self.snakemake.drop_idle_rate_limit()
        # Snakemake skips `onerror` if it cannot write its own files.
        atexit.register(_advise, self.out.absolute())

    def _use_starter(self, jobs: Collection[Job]) -> None:
        modules = Counter(job.stage.partition(":")[0] for job in jobs)
        shared = [module for module, count in modules.items() if count > 1]
        if address := starter.start(shared, machine.cache_variables(self.out)):
            os.environ[STARTER_VARIABLE] = address
            self.snakemake.sample_jobs_seldom()
            for log in (self.out.absolute() / LOGS / f"{job.name}.log" for job in jobs):
                atexit.register(starter.mend_benchmark, log, log.with_suffix(".tsv"))

    def _mount(self) -> None:
        """On the machine that runs the jobs, since another may lack some of these folders."""
        if self.image:
            given = filter(None, map(os.environ.get, ["NUMBA_CACHE_DIR", "MPLCONFIGDIR"]))
            caches = [*machine.cache_variables(self.out).values(), *map(Path, given)]
            container.show_to_jobs([self.out, *caches, *cache.cache_folders()])

    def conclude(self) -> None:
        atexit.unregister(_advise)
        for folder in (self.out / name for name in self.plan.results):
            if folder.exists() and (warning := read_manifest(folder).get("warning")):
                self.logger.warning(f"warning: {warning}")
        if not self.plan.pending(self.out):
            for name in self.plan.main_files:
                if name != RECORD:
                    self.logger.info(f"See {self.out.absolute() / name}")

    def folder(self, rule: str) -> str:
        """The output of a rule's jobs."""
        return self.path(f"{STORE}/{rule}/{{job}}")

    def log(self, job: str = "{job}") -> str:
        return self.path(f"{LOGS}/{job}.log")

    def benchmark(self, job: str = "{job}") -> str:
        return self.path(f"{LOGS}/{job}.tsv")

    def path(self, name: str) -> str:
        return str(self._named / name)

    def published(self, *names: str) -> list[str]:
        """Those of the named files that this study publishes. By default, all the main ones."""
        return [self.path(name) for name in self.plan.main_files if name in names or not names]

    def outputs_of(self, *rules: str) -> list[str]:
        return [self.path(job.output) for job in self.plan.jobs.values() if job.rule in rules]

    def scores(self, *methods: str) -> list[str]:
        return [self.path(shard) for method in methods for shard in self.plan.tables[method]]

    def input(self, name: str, implied: bool = True) -> Callable[[Any], list[str]]:
        """The folders that a job's planner gave it under this name.

        Without `implied`, those are left out that come before another of its inputs anyway. That
        keeps the graph of rules readable.
        """

        def folders(wildcards: Any) -> list[str]:
            job = self.plan.job(wildcards)
            if job is self.plan.target and self._dependencies.pending:
                # Its files may all exist, and yet be those of another plan.
                self.snakemake.force(self.out / INDEX)
            return self._inputs(job, name, set() if implied else self._dependencies.implied(job))

        return folders

    def all_inputs(self, wildcards: Any) -> dict[str, list[str]]:
        """For a rule whose jobs differ in the names of their inputs."""
        return {
            name: self.input(name, False)(wildcards) for name in self.plan.job(wildcards).inputs
        }

    def stage(self, wildcards: Any) -> str:
        return self.plan.job(wildcards).stage

    def gpus(self, wildcards: Any) -> int:
        """One where this machine has one. A cluster is asked for none unless the user says so."""
        return int(not self.snakemake.is_cluster and machine.has_gpu(self.snakemake.uses_conda))

    def launcher(self, wildcards: Any, threads: int) -> str:
        """The command that calls a stage.

        Since this takes `threads`, Snakemake reruns nothing when a path in it changes.
        """
        # The launcher's Python may come first on the path, and -I shuts out the user's packages.
        if self.image:
            python = f"{container.PYTHON} -I"
        elif self.snakemake.uses_conda:
            python = '"$CONDA_PREFIX/bin/python" -I'
        else:
            python = shlex.quote(sys.executable)
        words = [str(JOB_SCRIPT), f"--library={PACKAGE.parent}", f"--threads={threads}"]
        return f"env {self._caches} {python} {shlex.join(words)}"

    def _inputs(self, job: Job, name: str, left_out: set[str]) -> list[str]:
        graph = self._dependencies
        folders = filter(graph.is_obtainable, dict.fromkeys(folders_in(job.inputs.get(name))))
        snakemake = self.snakemake
        if snakemake.is_submitter and snakemake.reruns_by_time_alone and not snakemake.is_forcing:
            folders = filter(lambda folder: not graph.would_rerun(job, folder), folders)
        return self._declared([folder for folder in folders if folder not in left_out])

    def _declared(self, folders: list[str]) -> list[str]:
        """A folder's name says whether it is up to date, so its time does not count.

        That is what `ancient` means, but it would also keep a forced job from rerunning others.
        """
        is_forcing, made = self.snakemake.is_forcing, self._dependencies.makers
        return [
            self.path(f) if is_forcing and f in made else ancient(self.path(f)) for f in folders
        ]

    @cached_property
    def _caches(self) -> str:
        return shlex.join(f"{k}={v}" for k, v in machine.cache_variables(self.out).items())


def _refuse_if_unquotable(*paths: Path) -> None:
    """Snakemake quotes a path for a node's shell with `repr`, which is not always right."""
    for path in map(str, paths):
        if "\\" in repr(path) or ("'" in path and {"$", "`"} & set(path)):
            raise GenefuncError(
                f"Snakemake cannot pass {path} to a cluster job. Rename the folder."
            )


@aside()
def _advise(out: Path) -> None:
    if out.exists() and (free := shutil.disk_usage(out).free / 1e6) < NEARLY_FULL_MB:
        print(
            f"The disk that holds {out} is full: {free:.0f} MB are left. "
            "`genefunc prune` deletes what earlier runs left there.",
            file=sys.stderr,
        )
    print("The run stopped. Finished work is kept: the same command resumes it.", file=sys.stderr)
