"""From a dataset, or the training annotations, to the profiles that give features of gene pairs."""

from genefunc.network.measures import dataset_features, ontology_features
from genefunc.network.storage import write_features
from genefunc.store.objects import read_dataset, read_genes, read_labels
from genefunc.store.task import Task


def of_dataset(task: Task, name: str) -> None:
    dataset, genes = read_dataset(task.path("dataset")), read_genes(task.path("genes")).index
    diffused = read_dataset(task.path("diffused")) if dataset.kind == "network" else None
    write_features(task.folder, dataset_features(name, dataset, genes, diffused))


def of_annotations(task: Task) -> None:
    write_features(task.folder, ontology_features(read_labels(task.path("training"))))
