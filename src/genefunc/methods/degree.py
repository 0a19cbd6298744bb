"""The baseline that knows only how well connected each gene is."""

import numpy as np

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import Method
from genefunc.store.objects import Training, read_dataset
from genefunc.store.task import Task


def plan(builder: PlanBuilder) -> list[str]:
    datasets = [dataset for _, dataset in sorted(builder.datasets.items())]
    datasets = [dataset for dataset in datasets if dataset.is_network] or datasets
    folders = [dataset.folder for dataset in datasets]
    values = sum(dataset.values for dataset in datasets)
    job = builder.add(
        "degree",
        degree,
        "Score genes by their degree",
        {"training": builder.training_folder, "datasets": folders},
        seconds=3e-7 * values,
        memory_mb=1e-4 * values,
    )
    return [job]


def degree(task: Task) -> None:
    """For all terms alike, a gene's partners in the networks; with no network, its data values."""
    training = Training.read(task.path("training"))
    datasets = [read_dataset(folder) for folder in task.paths("datasets")]
    counts = np.zeros(len(training.genes))
    for dataset in datasets:
        values = dataset.adjacency() if dataset.kind == "network" else dataset.values
        present = ~np.isnan(values) if isinstance(values, np.ndarray) else values != 0
        counts[training.genes.get_indexer(dataset.genes)] += present.sum(axis=1)
    keys = dict.fromkeys(training.terms, task.key(training.genes, counts))
    task.write_scores(training.genes, keys, lambda terms: [(terms[0], counts)])


METHOD = Method(
    description="a gene's number of network links, the same for every term",
    scale="score",
    on_training_genes="cross_fitted",
    rank=120,
    plan=plan,
)
