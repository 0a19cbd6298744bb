"""Search some proteins against the reference with seeds and Opal."""

from genefunc.sequences.embedded import search
from genefunc.steps.searching import store_hits
from genefunc.store.task import Task


def find_hits(task: Task, most: int) -> None:
    store_hits(task, search, most)
