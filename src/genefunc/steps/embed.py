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
    @cache
    def embedder() -> "Embedder":
        # Late, since a job whose proteins are all in the cache need not load PyTorch.
        from genefunc.sequences.embedding.embedder import Embedder

        loaded = Embedder(task.path("model"), threads=task.threads)
        print(f"Arithmetic: {loaded.way}.", flush=True)
        return loaded

    sequences = read_sequences(task.path("sequences")).tolist()
    vectors = embed_once(sequences, checksum, PARTS * width, lambda some: embedder()(some))
    write_matrix(task.folder / VECTORS, vectors)
