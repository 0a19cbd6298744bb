"""Take for each term the method with the best out-of-bag AUC."""

import os

import pandas as pd

from genefunc.evaluation.ranking import auc
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import write_table
from genefunc.store.task import Task

# Less than this is rounding, as when a net of one term only rescales its SVM.
LEAST_GAIN = 1e-4


def choose(task: Task, methods: list[str]) -> None:
    """The shard holds no scores: it points to the chosen columns. Ties go to the first method."""
    training = Training.read(task.path("training"))
    tables = {method: ScoreTable(task.paths("tables")[method]) for method in methods}
    rows, borrowed = [], {}
    for term in training.terms:
        labels = training.states(term)
        columns = {m: table.columns[term] for m, table in tables.items() if term in table.columns}
        aucs = {method: auc(column.read(), labels) for method, column in columns.items()}
        enough = max(aucs.values()) - LEAST_GAIN
        best = next((method for method in aucs if aucs[method] >= enough), methods[0])
        rows.append({"term": term, "method": best, **aucs})
        borrowed[term] = os.path.relpath(columns[best].file.parent, task.folder)
    write_table(task.folder / "genes.parquet", pd.DataFrame({"gene": training.genes}))
    choices = pd.DataFrame(rows, columns=["term", "method", *methods])
    write_table(task.folder / "choices.parquet", choices)
    task.facts["borrowed"] = borrowed
