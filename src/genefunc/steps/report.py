"""Write what people open: the report, and the table of new predictions."""

from genefunc.jobs.builder import PlanBuilder
from genefunc.output.spreadsheet import MAX_ROWS, write_tsv
from genefunc.report.answers import Answers
from genefunc.report.text import about_table
from genefunc.results import Results
from genefunc.steps.predictions import SHOWN_PARTS, carried_pairs
from genefunc.store.originals import compress
from genefunc.store.task import Task

SECONDS_PER_TERM = 1.5e-3


def plan_report(builder: PlanBuilder) -> None:
    terms, carried = len(builder.inputs.terms), carried_pairs(builder)
    more = ["predictions", "study", "previous", "time_courses", "hits", "support"]
    more += ["raw_datasets", "vocabulary", "evidence", "titles", "stacked_model"]
    shown = builder.chosen_parts(*SHOWN_PARTS, *more)
    builder.parts["report"] = builder.add(
        "report",
        write_report,
        "Write the report",
        {"tables": builder.tables, "parts": shown},
        seconds=3 + SECONDS_PER_TERM * terms + 3e-6 * carried,
        memory_mb=400 + 0.15 * terms + 2e-4 * carried,
        disk_mb=0.02 * terms + 2e-5 * carried,
    )


def write_report(task: Task) -> None:
    # Late, since planning has no need of the templates.
    from genefunc.report.site import write_site

    answers = Answers(Results(task.out, **task.job.inputs))
    predictions = answers.predictions()
    write_tsv(task.folder / "predictions.tsv", predictions[:MAX_ROWS])
    (task.folder / "predictions.README.txt").write_text(about_table(answers), encoding="utf-8")
    compress(task.folder / "predictions.tsv")
    if (left_out := len(predictions) - MAX_ROWS) > 0:
        task.facts["warning"] = (
            f"predictions.tsv lacks the {left_out:,} least probable rows, so that a spreadsheet "
            "opens it whole. The report and `open_answers(DIR).predictions()` have them all."
        )
    write_site(answers, task.folder / "report", task.job.name)
