"""Tell a person how long is left. Snakemake counts jobs, which differ a hundredfold in length."""

import time

from genefunc.store.plan import Job


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Progress:
    """Estimates the time left from the pace so far."""

    def __init__(self, jobs: list[Job]) -> None:
        self.count, self.seconds = len(jobs), sum(job.seconds for job in jobs)
        self.count_done, self.seconds_done = 0, 0.0
        self.started = time.monotonic()

    def finish(self, job: Job) -> str:
        """Count a job as done, and return a line that says so."""
        self.count_done += 1
        self.seconds_done += job.seconds
        share = self.seconds_done / self.seconds
        left = duration((time.monotonic() - self.started) * (1 - share) / share)
        # The first jobs are short ones, whose pace says little.
        outlook = f"{left} left" if share > 0.05 and self.count_done < self.count else ""
        counted = f"{self.count_done:>{len(str(self.count))}}/{self.count}"
        return f"[{counted} {share:4.0%} {outlook:>11}] {job.description}"
