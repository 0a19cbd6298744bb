"""A network as features whose inner products are its diffusion kernel."""

import pandas as pd

from genefunc.learners.svm.diffusion import diffusion_features
from genefunc.model.datasets import Dataset
from genefunc.store.objects import dataset_parts, read_dataset, write_parts
from genefunc.store.task import Task


def diffuse(task: Task) -> None:
    network = read_dataset(task.path("dataset"))
    features, task.facts["error"] = diffusion_features(network.adjacency())
    columns = pd.RangeIndex(features.shape[1]).astype(str)
    write_parts(task.folder, dataset_parts(Dataset("network", network.genes, columns, features)))
