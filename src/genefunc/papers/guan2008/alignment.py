"""Store another tool's scores as a score table over the study's genes."""

from collections.abc import Iterator

import numpy as np

from genefunc.store.objects import read_genes
from genefunc.store.rounding import EXACT
from genefunc.store.scores import write_scores
from genefunc.store.tables import read_matrix, read_table
from genefunc.store.task import Task


def align(task: Task, remarks: str) -> None:
    given, genes = task.path("scores"), read_genes(task.path("genes")).index
    rows, terms = genes.get_indexer(read_genes(given).index), read_table(given / "terms.parquet")
    keys = {term: task.key(given.name, term) for term in terms["term"]}

    def columns() -> Iterator[tuple[str, np.ndarray]]:
        for key, scores in zip(keys.values(), read_matrix(given / "values.parquet").T, strict=True):
            column = np.full(len(genes), np.nan, np.float32)
            column[rows] = scores
            yield key, column

    facts = write_scores(task.folder, genes, keys, columns(), rounding=EXACT)
    task.facts.update(facts, warning=remarks)
