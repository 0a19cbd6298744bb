"""Each dataset as a graph of genes, for label propagation and for the report's evidence."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from genefunc.jobs.builder import DatasetSummary, PlanBuilder
from genefunc.learners.cells import MOST_EXACT_ROWS
from genefunc.learners.neighbours import NEIGHBOURS, gene_graph
from genefunc.learners.propagation import Propagation
from genefunc.store.objects import Training, read_dataset, read_genes, write_parts
from genefunc.store.tables import read_matrix, write_table
from genefunc.store.task import Task

TERMS_PER_BLOCK = 64


def plan_graphs(builder: PlanBuilder) -> dict[str, str]:
    """Each dataset's graph over all genes, as `graph.parquet`."""
    folders = {}
    for name, dataset in builder.datasets.items():
        pairs = 0 if dataset.is_network else dataset.genes * min(dataset.genes, MOST_EXACT_ROWS)
        folders[name] = builder.add(
            "graph",
            link_neighbours,
            f"Link the neighbours in {name}",
            {"dataset": dataset.folder, "genes": builder.genes_folder},
            label=name,
            seconds=pairs * (2e-9 + 3e-11 * dataset.dense_columns) + 3e-7 * _edges(dataset),
            memory_mb=50 + 1e-4 * _edges(dataset) + 6e-5 * dataset.values,
            disk_mb=1e-5 * _edges(dataset),
        )
    return folders


def plan_dataset_weights(builder: PlanBuilder) -> str:
    """`weights.parquet`, with the columns `term`, `dataset` and `weight`."""
    return builder.add(
        "dataset_weights",
        weigh_datasets,
        "Weigh the datasets for each term",
        {"training": builder.training_folder, "graphs": plan_graphs(builder)},
        seconds=1e-3 * len(builder.inputs.terms),
        memory_mb=4e-5 * all_edges(builder),
    )


def _edges(dataset: DatasetSummary) -> int:
    return dataset.values if dataset.is_network else int(1.5 * NEIGHBOURS * dataset.genes)


def all_edges(builder: PlanBuilder) -> int:
    return sum(map(_edges, builder.datasets.values()))


def link_neighbours(task: Task) -> None:
    with threadpool_limits(1):
        graph = gene_graph(read_dataset(task.path("dataset")), read_genes(task.path("genes")).index)
    write_parts(task.folder, {"graph": graph})


def weigh_datasets(task: Task) -> None:
    """Store the weights that `propagation` gives to each term's graphs."""
    training = Training.read(task.path("training"))
    learner, terms = read_propagation(task, training), training.terms
    blocks = (terms[at : at + TERMS_PER_BLOCK] for at in range(0, len(terms), TERMS_PER_BLOCK))
    positives = (training.labels.columns(block).toarray(order="C") for block in blocks)
    weights = np.vstack([learner.weights(block) for block in positives])
    table = pd.DataFrame(weights, terms, sorted(task.paths("graphs")))
    long = table.stack().rename_axis(["term", "dataset"]).reset_index(name="weight")
    write_table(task.folder / "weights.parquet", long)


def read_propagation(task: Task, training: Training) -> Propagation:
    """Label propagation on the job's input `graphs`."""
    folders = sorted(task.paths("graphs").items())
    graphs = [read_matrix(folder / "graph.parquet") for _, folder in folders]
    return Propagation(graphs, ~training.is_test)
