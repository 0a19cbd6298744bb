"""A dataset as `stacked` compares genes in it. New annotations leave this alone."""

from pathlib import Path

from threadpoolctl import threadpool_limits

from genefunc.learners.stacked.views import View, views_of
from genefunc.store.folders import read_manifest
from genefunc.store.objects import read_dataset, read_genes, write_parts
from genefunc.store.tables import read_matrix
from genefunc.store.task import Task


def embed(task: Task) -> None:
    with threadpool_limits(1):
        views = views_of(read_dataset(task.path("dataset")), read_genes(task.path("genes")).index)
    write_parts(task.folder, {view.kind: view.rows for view in views})
    task.facts["views"] = [view.kind for view in views]


def read_views(folder: Path) -> list[View]:
    kinds = read_manifest(folder)["views"]
    return [View(kind, read_matrix(folder / f"{kind}.parquet")) for kind in kinds]
