"""Embed some proteins with a language model, on a GPU if the job sees one."""

from functools import cache
from typing import TYPE_CHECKING

from genefunc.sequences.embedding.kept import embed_once
from genefunc.sequences.embedding.windows import PARTS
from genefunc.sequences.stored import VECTORS, read_sequences
from genefunc.store.tables import write_matrix
from genefunc.store.task import Task

if TYPE_CHECKING:
    from genefunc.sequences.embedding.embedder import Embedder


def embed(task: Task, checksum: str, width: int) -> None:
    # Late, since the planner imports this module, and need not load PyTorch.
    from genefunc.sequences.embedding.arithmetic import fastest_way

    print(f"Arithmetic: {(way := fastest_way())}.", flush=True)

    @cache
    def embedder() -> "Embedder":
        # Late, since a job whose proteins are all in the cache need not load the model.
        from genefunc.sequences.embedding.embedder import Embedder

        return Embedder(task.path("model"), way, task.threads)

    sequences = read_sequences(task.path("sequences")).tolist()
    vectors = embed_once(sequences, checksum, way, PARTS * width, lambda some: embedder()(some))
    write_matrix(task.folder / VECTORS, vectors)
