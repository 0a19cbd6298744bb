"""A logger plugin: a line per finished job, and one for those that run.

Snakemake's log file keeps everything, and so does the terminal with -n, -p or --verbose.
"""

import logging
import re
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase

from genefunc.launch.process import USAGE
from genefunc.launch.progress import Progress
from genefunc.progress import Step, aside
from genefunc.store.plan import Job

HIDDEN_EVENTS = {"job_info", "job_started", "progress", "resources_info", "run_info"}
HIDDEN_MESSAGES = re.compile(
    r"Building DAG|Using shell|Conda environments: ignored|Select jobs|Activating (conda|sing)"
    r"|Job \d+ has been submitted|Removing temporary output|Cleaning up SLURM"
    r"|RuleException:\s+CalledProcessError|Exiting because a job|Shutting down"
    r"|Assuming unrestricted shared|No (SLURM )?account (was )?given|Unable to guess SLURM"
    r"|Cannot restore|Restored previous version"
)
FULL_DISK = re.compile(r"No space left on device|Disk quota exceeded")
LOG_LINES = 25


class Console(LogHandlerBase):
    """Learns which jobs will run, by Snakemake's numbers, from a record's `genefunc_jobs`."""

    writes_to_stream, writes_to_file = True, False
    has_filter, has_formatter, needs_rulegraph = False, False, False

    def __post_init__(self) -> None:
        settings = self.common_settings
        self.is_brief = not (settings.dryrun or settings.verbose or settings.printshellcmds)
        self.is_quiet = bool({level.name for level in settings.quiet or ()} & {"ALL", "PROGRESS"})
        self.jobs: Mapping[int, Job] = {}
        self.progress, self._shown = Progress([]), ExitStack()
        # Otherwise a full disk adds a traceback for each line that the log file lacks.
        logging.raiseExceptions = False

    def emit(self, record: Any) -> None:
        text = self._brief(record) if self.is_brief else self.format(record)
        if text and text != "None":
            stream = sys.stdout if self.common_settings.stdout else sys.stderr
            try:
                with aside():
                    print(text, file=stream, flush=True)
            except OSError:
                self.handleError(record)

    def close(self) -> None:
        self._shown.close()
        super().close()

    def _brief(self, record: Any) -> str | None:
        event, message = str(getattr(record, "event", "")), str(record.msg)
        if jobs := getattr(record, "genefunc_jobs", None):
            self.jobs, self.progress = jobs, Progress(jobs.values())
            self._show(self.progress)
        elif message.startswith("Creating conda environment"):
            self._show(Step("Building a conda environment, which later runs reuse"))
        elif event == "job_started":
            for number in filter(self.jobs.__contains__, record.jobs):
                self.progress.start(self.jobs[number])
        elif event == "job_finished":
            job = self.jobs.get(record.job_id)
            return self.progress.finish(job) if job else None
        elif event == "job_error" and record.jobid in self.jobs:
            self.progress.stop(self.jobs[record.jobid])
            return _failure(self.jobs[record.jobid], record.rule_msg, record.log)
        elif "Traceback" in message and (cause := FULL_DISK.search(message)):
            return f"error: Snakemake could not write its own files: {cause[0]}."
        is_hidden = event in HIDDEN_EVENTS or HIDDEN_MESSAGES.match(message)
        return None if is_hidden else self.format(record)

    def _show(self, step: Step) -> None:
        self._shown.close()
        if not self.is_quiet:
            self._shown.enter_context(step)


def _failure(job: Job, executor_says: str | None, logs: list[str]) -> str:
    """The end of the job's own log, or else of the cluster's."""
    lines = [f"Failed: {job.description}"]
    if executor_says:
        lines.append(re.split("Detailed failure|For further error|    sbatch", executor_says)[0])
    if log := next((path for path in map(Path, logs) if path.is_file()), None):
        ending = log.read_text(errors="replace").splitlines()[-LOG_LINES:]
        lines += [f"From {log.absolute()}:", *(f"  {line}" for line in ending)]
        if len(ending) <= 1:  # A job's first line only says what it is.
            lines.append("It gave no reason. It was killed, perhaps for lack of memory or time.")
        elif USAGE.match(ending[-1]):
            lines.append("It was killed as it ended, or its output could not be seen in time.")
    return "\n  ".join(line.rstrip() for line in lines)
