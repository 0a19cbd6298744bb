import pandas as pd
import pytest

from genefunc.jobs.runner import run_job
from genefunc.output import figures


@pytest.fixture
def reproduce(monkeypatch):
    """Run the jobs that a paper's figures need. Gives our numbers and the figures' folder."""

    def lay_out(figure, path, kind):
        if kind == "png":
            figure.draw_without_rendering()
            path.touch()

    monkeypatch.setattr(figures, "write_figure", lay_out)

    def run(jobs, out):
        jobs.write_snapshots(out)
        needed = {jobs.parts["figures"]}
        for job in reversed(jobs.jobs.values()):
            if job.output in needed:
                needed.update(job.input_folders)
        for job in jobs.jobs.values():
            if job.output in needed and not (out / job.output).exists():
                run_job(job, out, 1)
        folder = out / jobs.parts["figures"]
        return pd.read_table(folder / "comparison.tsv", index_col=0)["ours"], folder / "figures"

    return run
