"""Search some proteins against the reference with DIAMOND, which has an environment of its own."""

from functools import partial

from genefunc.sequences.diamond import search
from genefunc.steps.searching import store_hits
from genefunc.store.task import Task


def find_hits(task: Task, most: int) -> None:
    store_hits(task, partial(search, scratch=task.folder), most)
