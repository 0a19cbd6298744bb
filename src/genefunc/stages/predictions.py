"""List the default method's predictions, and find the evidence for each."""

from genefunc.report.predictions import prediction_tables
from genefunc.results import Results
from genefunc.store.objects import write_parts
from genefunc.store.task import Task


def list_predictions(task: Task, methods: list[str]) -> None:
    tables = {method: task.job.inputs["tables"][method] for method in methods}
    write_parts(task.folder, prediction_tables(Results(task.out, tables, task.job.inputs["parts"])))
