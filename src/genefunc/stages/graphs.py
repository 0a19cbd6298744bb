"""A dataset as a graph of genes. It depends on no label, so new annotations leave it alone."""

from threadpoolctl import threadpool_limits

from genefunc.learners.neighbours import gene_graph
from genefunc.store.objects import read_dataset, read_genes, write_parts
from genefunc.store.task import Task


def link_neighbours(task: Task) -> None:
    with threadpool_limits(1):
        graph = gene_graph(read_dataset(task.path("dataset")), read_genes(task.path("genes")).index)
    write_parts(task.folder, {"graph": graph})
