"""Threads that change no score."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

Each = Callable[..., Any]
"""A `map` that may use threads. It changes no result."""


@contextmanager
def on_threads(count: int) -> Iterator[Each]:
    """Threads share out blocks. Inside BLAS they would change the order of sums, and the scores."""
    with threadpool_limits(1), ThreadPoolExecutor(count) as pool:
        # A single thread of its own would only wait for the interpreter, turn by turn.
        yield pool.map if count > 1 else map
