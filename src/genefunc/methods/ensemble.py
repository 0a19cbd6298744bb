"""Take for each term the method with the best out-of-bag AUC (Guan et al. 2008, Figure 1)."""

import os
from functools import cache

import pandas as pd

from genefunc.evaluation.ranking import auc
from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import Method, plan_method
from genefunc.store.objects import Training
from genefunc.store.scores import ScoreTable
from genefunc.store.tables import read_table, write_table
from genefunc.store.task import Task

CANDIDATES = ["svm", "hier_mb", "hier_bfs", "naive_bayes"]
# Less than this is rounding, as when a net of one term only rescales its SVM.
LEAST_GAIN = 1e-4


def plan(builder: PlanBuilder) -> list[str]:
    tables = {method: plan_method(builder, method) for method in CANDIDATES}
    job = builder.add(
        "ensemble",
        choose,
        "Choose the best method for each term",
        {"training": builder.training_folder, **tables},
        seconds=builder.table_mb(len(builder.inputs.terms)) / 100
        + 6e-4 * len(builder.inputs.terms),
        memory_mb=100 + 0.01 * len(builder.inputs.terms),
    )
    return [job]


def choose(task: Task) -> None:
    """The shard holds no scores: it points to the chosen columns. Ties go to the first method."""
    training = Training.read(task.path("training"))
    tables = {method: ScoreTable(task.paths(method)) for method in CANDIDATES}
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
        best = next((method for method in aucs if aucs[method] >= enough), CANDIDATES[0])
        rows.append({"term": term, "method": best, **aucs})
        borrowed[term] = lender(columns[best].file)
    write_table(task.folder / "genes.parquet", pd.DataFrame({"gene": training.genes}))
    choices = pd.DataFrame(rows, columns=["term", "method", *CANDIDATES])
    write_table(task.folder / "choices.parquet", choices)
    kept = pd.DataFrame({"key": keys, "aucs": [list(known[key]) for key in keys]})
    write_table(task.folder / "keys.parquet", kept)
    task.facts["borrowed"] = borrowed


METHOD = Method(
    description="for each term, the best by out-of-bag AUC of a bagged SVM, its hierarchical "
    "corrections and a naive Bayes combination of per-dataset SVMs (Guan et al., 2008)",
    scale="score",
    on_training_genes="optimistic",
    rank=20,
    plan=plan,
)
