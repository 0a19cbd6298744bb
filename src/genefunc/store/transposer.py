"""Scores that come in blocks of genes, read back term by term without holding them all."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from genefunc.store.scores import SCORES_PER_BLOCK


class Transposer:
    """Keeps each block in a file of its own in `scratch`."""

    def __init__(self, scratch: Path, terms: int, genes: int) -> None:
        self.scratch, self.terms, self.genes = scratch, terms, genes
        scratch.mkdir(parents=True)
        self.blocks: dict[Path, np.ndarray] = {}

    def add(self, genes: np.ndarray, scores: np.ndarray) -> None:
        """Store float32 scores, terms by `genes`."""
        path = self.scratch / str(len(self.blocks))
        path.write_bytes(scores.tobytes())
        self.blocks[path] = genes

    def rows(self) -> Iterator[np.ndarray]:
        step = max(1, 2 * SCORES_PER_BLOCK // self.genes)
        for start in range(0, self.terms, step):
            rows = np.empty((min(step, self.terms - start), self.genes), np.float32)
            for path, genes in self.blocks.items():
                count, offset = len(rows) * len(genes), start * len(genes) * rows.itemsize
                values = np.fromfile(path, np.float32, count, offset=offset)
                rows[:, genes] = values.reshape(len(rows), len(genes))
            yield from rows
