"""Tell a person how long is left. Snakemake counts jobs, which differ a hundredfold in length."""

import logging
import time
from pathlib import Path

from genefunc.store.plan import Job


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class TimeLeft(logging.Handler):
    """Follows each of Snakemake's progress lines with an estimate, at the pace so far."""

    def __init__(self, logger: logging.Logger, pending: list[Job], out: Path) -> None:
        super().__init__()
        self.logger, self.pending, self.out = logger, pending, out
        self.total = sum(job.seconds for job in pending)
        self.started = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        if str(getattr(record, "event", "")) == "progress" and (line := self.line()):
            self.logger.info(line)

    def line(self) -> str | None:
        self.pending = [job for job in self.pending if not (self.out / job.output).exists()]
        left = sum(job.seconds for job in self.pending)
        if not 0 < left < self.total:
            return None
        pace = (time.monotonic() - self.started) / (self.total - left)
        return (
            f"{1 - left / self.total:.0%} of the work is done; about {duration(pace * left)} left"
        )
