"""A network as features whose inner products are its diffusion kernel."""

import pandas as pd

from genefunc.jobs.builder import DatasetSummary, PlanBuilder
from genefunc.learners.svm.diffusion import diffusion_features
from genefunc.model.datasets import Dataset
from genefunc.store.objects import dataset_parts, read_dataset, write_parts
from genefunc.store.task import Task

DIFFUSED_VALUES_PER_GENE = 100


def plan_diffusion(builder: PlanBuilder, name: str, network: DatasetSummary) -> str:
    values = DIFFUSED_VALUES_PER_GENE * network.genes
    return builder.add(
        "diffusion",
        diffuse,
        f"Diffusion kernel of {name}",
        {"dataset": network.folder},
        label=name,
        seconds=(6e-4 + 5e-10 * min(network.values, 2e7)) * network.genes,
        memory_mb=300 + 1e-4 * (values + network.values),
        disk_mb=8e-6 * values,
    )


def diffuse(task: Task) -> None:
    network = read_dataset(task.path("dataset"))
    features, task.facts["error"] = diffusion_features(network.adjacency())
    columns = pd.RangeIndex(features.shape[1]).astype(str)
    write_parts(task.folder, dataset_parts(Dataset("network", network.genes, columns, features)))
