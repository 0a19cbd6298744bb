"""The reproduction of Lægreid et al. (2003)."""

import pandas as pd

from genefunc.papers.laegreid2003.validation import cross_validate
from genefunc.store.tables import read_matrix, read_table, write_table
from genefunc.store.task import Task


def validate(task: Task, learner: str) -> None:
    profiles, labels = (
        read_matrix(task.path("data") / f"{n}.parquet") for n in ("profiles", "labels")
    )
    known = labels.any(axis=1)
    write_table(
        task.folder / "folds.parquet", cross_validate(profiles[known], labels[known], learner)
    )


def draw(task: Task, published: list[dict[str, str]]) -> None:
    from genefunc.papers.laegreid2003.figures import FIGURES
    from genefunc.papers.laegreid2003.tables import Fibroblasts
    from genefunc.papers.output import save_redrawn, save_table, write_comparison

    folds = pd.concat(read_table(path / "folds.parquet") for path in task.paths("validations"))
    data = Fibroblasts(task.path("data"), folds)
    for figure in FIGURES:
        save_redrawn(task.folder, figure.__name__, *figure(data))
    save_table(task.folder, "known_genes", data.classifications(data.known))
    save_table(task.folder, "unknown_genes", data.classifications(~data.known))
    for name, genes in {"table7": data.known, "table10": ~data.known}.items():
        save_table(task.folder, name, data.confirmations(genes))
    write_comparison(task.folder, published, data.quantities())
