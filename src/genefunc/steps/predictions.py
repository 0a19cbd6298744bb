"""List the default method's predictions."""

from genefunc.jobs.builder import PlanBuilder
from genefunc.report.predictions import prediction_tables
from genefunc.results import Results
from genefunc.store.objects import write_parts
from genefunc.store.task import Task

SECONDS_PER_TERM = 1e-3
SHOWN_PARTS = ["genes", "training", "labels", "later_labels", "sources", "evaluation"]
SHOWN_PARTS += ["reference", "taxon", "forecast", "gains", "stacked_listed"]
PAIRS_PER_PROTEIN = 600


def carried_pairs(builder: PlanBuilder) -> int:
    """About how many scores a sparse table from the study's references holds."""
    return PAIRS_PER_PROTEIN * len(builder.inputs.genes) * ("reference" in builder.parts)


def plan_predictions(builder: PlanBuilder) -> None:
    terms, genes = len(builder.inputs.terms), len(builder.inputs.genes)
    carried = carried_pairs(builder)
    builder.parts["predictions"] = builder.add(
        "predictions",
        list_predictions,
        "List the predictions",
        {"tables": builder.tables, "parts": builder.chosen_parts(*SHOWN_PARTS)},
        seconds=1 + SECONDS_PER_TERM * terms + 2e-6 * carried,
        memory_mb=200 + 0.05 * terms + 2e-3 * genes + 1.5e-4 * carried,
        disk_mb=0.01 * terms + 2e-6 * carried,
    )


def list_predictions(task: Task) -> None:
    write_parts(task.folder, prediction_tables(Results(task.out, **task.job.inputs)))
