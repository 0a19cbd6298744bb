"""The work of a job that searches for homologs, by either program."""

from collections.abc import Callable

import pandas as pd

from genefunc.sequences.stored import read_sequences
from genefunc.store.tables import write_table
from genefunc.store.task import Task


def store_hits(task: Task, search: Callable[..., pd.DataFrame], most: int) -> None:
    queries, subjects = (read_sequences(task.path(name)) for name in ("queries", "subjects"))
    hits = search(queries.tolist(), subjects.tolist(), most, task.threads)
    hits["query"] = queries.index[hits["query"]]
    write_table(task.folder / "hits.parquet", hits)
