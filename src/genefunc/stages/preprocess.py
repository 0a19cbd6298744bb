"""From a dataset as it was read to the features that the learners use."""

from typing import Any

from genefunc.model.preprocess import preprocess
from genefunc.store.objects import dataset_parts, read_dataset, write_parts
from genefunc.store.task import Task


def preprocess_dataset(task: Task, **settings: Any) -> None:
    dataset = preprocess(read_dataset(task.path("dataset")), **settings)
    write_parts(task.folder, dataset_parts(dataset))
