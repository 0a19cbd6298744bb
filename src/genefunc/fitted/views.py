"""The datasets' views, stored."""

from collections.abc import Mapping
from pathlib import Path

from genefunc.learners.stacked.views import View
from genefunc.store.folders import read_manifest
from genefunc.store.objects import write_parts
from genefunc.store.tables import read_matrix
from genefunc.store.task import Task


def write_views(task: Task, views: list[View]) -> None:
    write_parts(task.folder, {view.kind: view.rows for view in views})
    task.facts["views"] = [view.kind for view in views]


def read_views(folder: Path) -> list[View]:
    kinds = read_manifest(folder)["views"]
    return [View(kind, read_matrix(folder / f"{kind}.parquet")) for kind in kinds]


def read_all_views(folders: Mapping[str, Path]) -> list[View]:
    return [view for name in sorted(folders) for view in read_views(folders[name])]


def view_names(folders: Mapping[str, Path]) -> list[str]:
    """The dataset of each view."""
    return [name for name in sorted(folders) for _ in read_manifest(folders[name])["views"]]
