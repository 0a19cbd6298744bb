"""Each dataset as a graph of genes, for label propagation, `predict` and some methods' evidence."""

from collections.abc import Iterable

from threadpoolctl import threadpool_limits

from genefunc.jobs.builder import DatasetSummary, PlanBuilder
from genefunc.learners.cells import MOST_EXACT_ROWS
from genefunc.learners.neighbours import NEIGHBOURS, gene_graph
from genefunc.learners.propagation import Propagation
from genefunc.store.objects import Training, read_dataset, read_genes, write_parts
from genefunc.store.tables import read_matrix
from genefunc.store.task import Task


def plan_graphs(builder: PlanBuilder, names: Iterable[str] | None = None) -> dict[str, str]:
    """The graph over all genes of each dataset, or of those named, as `graph.parquet`."""
    folders = {}
    for name in builder.datasets if names is None else names:
        dataset = builder.datasets[name]
        pairs = 0 if dataset.is_network else dataset.genes * min(dataset.genes, MOST_EXACT_ROWS)
        folders[name] = builder.add(
            "graph",
            link_neighbours,
            f"Link the neighbours in {name}",
            {"dataset": dataset.folder, "genes": builder.genes_folder},
            label=name,
            seconds=pairs * (1e-9 + 3e-11 * dataset.dense_columns) + 3e-7 * _edges(dataset),
            memory_mb=50 + 1e-4 * _edges(dataset) + 6e-5 * dataset.values,
            disk_mb=1e-5 * _edges(dataset),
        )
    return folders


def _edges(dataset: DatasetSummary) -> int:
    return dataset.values if dataset.is_network else int(1.5 * NEIGHBOURS * dataset.genes)


def all_edges(builder: PlanBuilder) -> int:
    return sum(map(_edges, builder.datasets.values()))


def link_neighbours(task: Task) -> None:
    with threadpool_limits(1):
        graph = gene_graph(read_dataset(task.path("dataset")), read_genes(task.path("genes")).index)
    write_parts(task.folder, {"graph": graph})


def read_propagation(task: Task, training: Training) -> Propagation:
    """Label propagation on the job's input `graphs`."""
    folders = sorted(task.paths("graphs").items())
    graphs = [read_matrix(folder / "graph.parquet") for _, folder in folders]
    return Propagation(graphs, ~training.is_test)
