"""From a dataset as it was read to the features that the learners use. No label is seen."""

from typing import Any

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.preprocess import preprocess
from genefunc.store.objects import dataset_parts, read_dataset, write_parts
from genefunc.store.task import Task


def plan_datasets(builder: PlanBuilder) -> dict[str, str]:
    """Each dataset, preprocessed. `read_dataset` opens the folders."""
    folders, settings = {}, builder.settings.preprocessing
    for name, dataset in builder.datasets.items():
        folders[name] = builder.add(
            "preprocess",
            preprocess_dataset,
            f"Preprocess {name}",
            {"dataset": dataset.folder},
            settings.model_dump(),
            label=name,
            seconds=(5e-6 if settings.impute_neighbours else 1e-7) * dataset.values,
            memory_mb=6e-5 * dataset.values,
            disk_mb=8e-6 * dataset.values,
        )
    return folders


def preprocess_dataset(task: Task, **settings: Any) -> None:
    dataset = preprocess(read_dataset(task.path("dataset")), **settings)
    write_parts(task.folder, dataset_parts(dataset))
