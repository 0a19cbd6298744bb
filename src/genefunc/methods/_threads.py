"""Threads that change no score."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from genefunc.learners.stacked.learners import Each
from genefunc.store.task import Task


@contextmanager
def threads_of(task: Task) -> Iterator[Each]:
    """Threads share out blocks. Inside BLAS they would change the order of sums, and the scores."""
    with threadpool_limits(1), ThreadPoolExecutor(task.threads) as pool:
        yield pool.map
