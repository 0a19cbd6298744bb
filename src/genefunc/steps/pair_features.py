"""From a dataset, or the training annotations, to the profiles that give features of gene pairs."""

from typing import TYPE_CHECKING, Any

from genefunc.jobs.builder import PlanBuilder
from genefunc.network.measures import dataset_features, ontology_features
from genefunc.network.storage import write_features
from genefunc.steps.diffusion import plan_diffusion
from genefunc.store.objects import read_dataset, read_genes, read_labels
from genefunc.store.task import Task

if TYPE_CHECKING:
    from genefunc.study.network import NetworkSettings

FEATURES_PER_SOURCE = 6


def plan_pair_features(builder: PlanBuilder, settings: "NetworkSettings") -> list[str]:
    assert builder.inputs.network
    folders = []
    for name, dataset in sorted(builder.inputs.network.datasets.items()):
        summary = builder.store_dataset(dataset)
        inputs = {"dataset": summary.folder, "genes": builder.genes_folder}
        if summary.is_network:
            inputs["diffused"] = plan_diffusion(builder, name, summary)
        folders.append(
            builder.add(
                "pair_features",
                of_dataset,
                f"Pair features of {name}",
                inputs,
                {"name": name},
                label=name,
                **_feature_costs(summary.values),
            )
        )
    if settings.uses_go:
        folders.append(
            builder.add(
                "annotation_pair_features",
                of_annotations,
                "Pair features of the training annotations",
                {"training": builder.training_folder},
                **_feature_costs(builder.training.labels.matrix.nnz),
            )
        )
    return folders


def features_mb(builder: PlanBuilder, settings: "NetworkSettings") -> float:
    """The memory for all profiles, and for one block of pairs."""
    assert builder.inputs.network
    datasets = builder.inputs.network.datasets.values()
    values = sum(dataset.stored_values for dataset in datasets)
    values += settings.uses_go * builder.training.labels.matrix.nnz
    sources = len(datasets) + 3 * settings.uses_go
    return 100 + 1e-4 * values + 5e-4 * FEATURES_PER_SOURCE * sources * len(builder.inputs.genes)


def _feature_costs(values: int) -> dict[str, Any]:
    return {"seconds": 1e-6 * values, "memory_mb": 100 + 3e-4 * values, "disk_mb": 5e-5 * values}


def of_dataset(task: Task, name: str) -> None:
    dataset, genes = read_dataset(task.path("dataset")), read_genes(task.path("genes")).index
    diffused = read_dataset(task.path("diffused")) if "diffused" in task.job.inputs else None
    write_features(task.folder, dataset_features(name, dataset, genes, diffused))


def of_annotations(task: Task) -> None:
    write_features(task.folder, ontology_features(read_labels(task.path("training"))))
