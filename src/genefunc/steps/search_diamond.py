"""Search some proteins against the reference with DIAMOND."""

from genefunc.sequences.diamond import search
from genefunc.sequences.stored import read_sequences
from genefunc.store.tables import write_table
from genefunc.store.task import Task


def find_hits(task: Task, most: int) -> None:
    queries, subjects = (read_sequences(task.path(name)) for name in ("queries", "subjects"))
    hits = search(queries.tolist(), subjects.tolist(), most, task.threads, task.folder)
    hits["query"] = queries.index[hits["query"]]
    write_table(task.folder / "hits.parquet", hits)
