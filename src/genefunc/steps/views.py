"""A dataset as `stacked` and `predict` compare genes in it. New annotations leave this alone."""

from threadpoolctl import threadpool_limits

from genefunc.fitted.views import read_all_views, write_views
from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.stacked.views import View, views_of
from genefunc.store.objects import read_dataset, read_genes
from genefunc.store.task import Task


def plan_views(builder: PlanBuilder) -> dict[str, str]:
    folders = {}
    for name, dataset in builder.datasets.items():
        values = dataset.values
        embedded = len(builder.inputs.genes) * dataset.is_network
        folders[name] = builder.add(
            "views",
            embed,
            f"Embed the genes of {name}",
            {"dataset": dataset.folder, "genes": builder.genes_folder},
            label=name,
            seconds=1e-6 * values + 1e-4 * embedded,
            memory_mb=1e-4 * values + 1e-2 * embedded,
            disk_mb=8e-6 * values + 1e-3 * embedded,
        )
    return folders


def embed(task: Task) -> None:
    with threadpool_limits(1):
        views = views_of(read_dataset(task.path("dataset")), read_genes(task.path("genes")).index)
    write_views(task, views)


def all_views(task: Task) -> list[View]:
    """Those of the job's input `views`."""
    return read_all_views(task.paths("views"))
