"""Take for each term the method with the best out-of-bag AUC."""

import os
from functools import cache

import pandas as pd

from genefunc.evaluation.ranking import auc
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_table, write_table
from genefunc.store.task import Task

# Less than this is rounding, as when a net of one term only rescales its SVM.
LEAST_GAIN = 1e-4


def choose(task: Task, methods: list[str]) -> None:
    """The shard holds no scores: it points to the chosen columns. Ties go to the first method."""
    training = Training.read(task.path("training"))
    tables = {method: ScoreTable(task.paths("tables")[method]) for method in methods}
    earlier = (read_table(folder / "keys.parquet") for folder in task.earlier_outputs())
    known = {key: aucs for rows in earlier for key, aucs in rows.itertuples(index=False)}
    lender = cache(lambda file: os.path.relpath(file.parent, task.folder))
    rows, borrowed, keys = [], {}, []
    for term in training.terms:
        columns = {m: table.columns[term] for m, table in tables.items() if term in table.columns}
        # The SVM's key covers the labels too.
        keys.append(key := task.key([column.key for column in columns.values()]))
        if key not in known:
            labels = training.states(term)
            known[key] = [auc(column.read(), labels) for column in columns.values()]
        aucs = dict(zip(columns, known[key], strict=True))
        enough = max(aucs.values()) - LEAST_GAIN
        best = next((method for method in aucs if aucs[method] >= enough), methods[0])
        rows.append({"term": term, "method": best, **aucs})
        borrowed[term] = lender(columns[best].file)
    write_table(task.folder / "genes.parquet", pd.DataFrame({"gene": training.genes}))
    choices = pd.DataFrame(rows, columns=["term", "method", *methods])
    write_table(task.folder / "choices.parquet", choices)
    kept = pd.DataFrame({"key": keys, "aucs": [list(known[key]) for key in keys]})
    write_table(task.folder / "keys.parquet", kept)
    task.facts["borrowed"] = borrowed
