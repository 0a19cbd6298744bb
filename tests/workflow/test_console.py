"""What a run shows while its jobs work, on a clock that the tests set."""

import logging
from types import SimpleNamespace

from genefunc.launch.console import Console
from genefunc.launch.progress import Progress
from genefunc.store.plan import Job

JOBS = [Job("svm", name, f"Fit {name}", "", "", {}, {}, 600, 0, 0) for name in "abcdef"]


def test_the_time_left_is_known_before_any_job_ends_and_follows_the_pace():
    now = 0
    progress = Progress(JOBS, lambda: now)
    for job in JOBS[:2]:
        progress.start(job)
    now = 300
    assert progress.line(True) == " 0/6  17% 25 min left  Running: Fit a (5 min); Fit b (5 min)"
    now = 1200
    progress.finish(JOBS[0])
    assert progress.finish(JOBS[1]) == "[2/6  33% 40 min left] Fit b"
    for job in JOBS[2:]:
        progress.start(job)
    now = 1800
    assert progress.line(True).endswith("Fit e (10 min); and 1 more")
    assert " 15 min left" in progress.line(True)


def test_a_job_that_overruns_never_counts_as_done():
    now = 0
    progress = Progress(JOBS[:1], lambda: now)
    progress.start(JOBS[0])
    now = 6000
    assert " 90% 11 min left" in progress.line(False)


def test_snakemakes_events_say_which_jobs_run(capsys):
    settings = dict.fromkeys(["dryrun", "verbose", "printshellcmds", "stdout", "quiet"], ())
    logger, console = logging.Logger("run"), Console(SimpleNamespace(**settings), None)
    logger.addHandler(console)
    logger.info("Jobs to run: 6", extra={"genefunc_jobs": dict(enumerate(JOBS))})
    logger.info("Execute 4 jobs...", extra={"event": "job_started", "jobs": [0, 1, 2, 99]})
    logger.info("", extra={"event": "job_finished", "job_id": 0})
    logger.error("", extra={"event": "job_error", "jobid": 1, "rule_msg": None, "log": []})
    console.close()
    assert list(console.progress.running) == ["c"]
    _, finished, failed = capsys.readouterr().err.splitlines()
    assert finished.endswith("] Fit a") and failed == "Failed: Fit b"
