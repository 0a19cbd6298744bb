"""One run of the workflow, as its rules see it."""

import math
import os
import shlex
import sys
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from snakemake.logging import logger

from genefunc.errors import GenefuncError
from genefunc.launch.bundle import JOB_SCRIPT
from genefunc.launch.folder import claim
from genefunc.launch.progress import TimeLeft, duration
from genefunc.planning.code import PACKAGE, kernels_digest
from genefunc.store.folders import read_manifest
from genefunc.store.plan import STORE, Job, Plan

MOST_THREADS = 16
SECONDS_PER_THREAD = 8
MEMORY_MARGIN = 1.5
TIME_MARGIN = 5
EXTRA_MINUTES = 10


class Run:
    """Plans the study on the submitting machine; on a compute node, only loads that plan."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self.workflow = workflow
        self.out = Path(config.get("out", "results"))
        self.notes: list[str] = []
        try:
            self.plan = self._prepare(config) if workflow.is_main_process else Plan.load(self.out)
        except GenefuncError as error:
            print(f"error: {error}", file=sys.stderr)
            raise SystemExit(1) from None
        self._made = {job.output for job in self.plan.jobs.values()}

    def _prepare(self, config: Mapping[str, Any]) -> Plan:
        from genefunc.launch.config import configured_study
        from genefunc.launch.prepare import prepare, prepare_paper
        from genefunc.papers.catalogue import Paper

        if "paper" in config:
            plan_into = partial(prepare_paper, Paper(config["paper"], Path(config["data"])))
        else:
            # A module that is handed its config has nothing to do with the outer workflow's file.
            is_handed = self.workflow.modifier.skip_configfile
            files = [] if is_handed else self.workflow.overwrite_configfiles
            plan_into = partial(
                prepare, configured_study(config, Path(files[0]) if files else None)
            )
        write = not self.workflow.output_settings.dryrun
        if write:
            self._lock = claim(self.out)
        plan, self.notes = plan_into(self.out, write)
        return plan

    def announce(self) -> None:
        pending = self.plan.pending(self.out)
        work = duration(sum(job.seconds for job in pending))
        logger.info("\n".join([*self.notes, f"Up to about {work} of work for one core."]))
        logger.addHandler(TimeLeft(logger, pending, self.out))

    def conclude(self) -> None:
        for folder in map(Path, self.results):
            if folder.exists() and (warning := read_manifest(folder).get("warning")):
                logger.warning(f"warning: {warning}")
        for name in ("report/index.html", "predictions.tsv", "comparison.tsv"):
            if (self.out / name).exists():
                logger.info(f"See {self.out.absolute() / name}")

    @property
    def results(self) -> list[str]:
        return self._paths(self.plan.results)

    def folder(self, rule: str) -> str:
        return str(self.out / STORE / rule / "{job}")

    def log(self, suffix: str) -> str:
        return str(self.out / "logs" / f"{{job}}.{suffix}")

    def inputs(self, wildcards: Any) -> list[str]:
        return self._paths(self._job(wildcards).input_folders)

    def description(self, wildcards: Any) -> str:
        return self._job(wildcards).description

    def threads(self, wildcards: Any) -> int:
        """A job's share of the cores, by its share of its rule's work."""
        job = self._job(wildcards)
        cores = self.workflow.global_resources["_cores"].value or MOST_THREADS
        share = math.ceil(cores * job.seconds / self._seconds_by_rule[job.rule])
        return max(1, min(share, int(job.seconds / SECONDS_PER_THREAD), MOST_THREADS))

    def memory_mb(self, wildcards: Any, attempt: int) -> int:
        return math.ceil(self._job(wildcards).memory_mb * MEMORY_MARGIN * 2 ** (attempt - 1))

    def minutes(self, wildcards: Any, attempt: int) -> int:
        minutes = EXTRA_MINUTES + TIME_MARGIN * self._job(wildcards).seconds / 60
        return math.ceil(minutes * 2 ** (attempt - 1))

    def command(self, wildcards: Any) -> str:
        """Everything before the job's own options, quoted for the shell."""
        methods = {method.name for method in self.workflow.deployment_settings.deployment_method}
        python = ["python", "-I"] if "CONDA" in methods else [sys.executable]
        options = ["--library", PACKAGE.parent, "--out", self.out]
        return shlex.join(map(str, ["env", *self._caches, *python, JOB_SCRIPT, *options]))

    @cached_property
    def _caches(self) -> list[str]:
        """Compiled code is kept for the user, or with the results where the home is read-only."""
        cache = user_cache_path("genefunc")
        if not os.access(next(p for p in (cache, *cache.parents) if os.path.exists(p)), os.W_OK):  # noqa: PTH110
            cache = self.out.absolute() / ".cache"
        folders = {"NUMBA_CACHE_DIR": f"numba-{kernels_digest()}", "MPLCONFIGDIR": "matplotlib"}
        return [f"{key}={cache / name}" for key, name in folders.items() if key not in os.environ]

    @cached_property
    def _seconds_by_rule(self) -> Counter[str]:
        seconds: Counter[str] = Counter()
        for job in self.plan.jobs.values():
            seconds[job.rule] += math.ceil(job.seconds)
        return seconds

    def _job(self, wildcards: Any) -> Job:
        return self.plan.jobs[wildcards.job]

    def _paths(self, folders: list[str]) -> list[str]:
        return [str(self.out / folder) for folder in folders if folder in self._made]
