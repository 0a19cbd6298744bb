"""The subgraph around each term."""

import pandas as pd

from genefunc.bayes.subgraphs import Neighbourhoods, Subgraph
from genefunc.store.objects import Training
from genefunc.store.tables import write_table
from genefunc.store.task import Task


def cut_subgraphs(task: Task, min_genes: int, max_terms: int) -> None:
    """Write each method's distinct subgraphs. A term too small to join others stands alone."""
    training = Training.read(task.path("training"))
    sizes = training.labels.sizes[training.terms]
    joining = sizes.index[sizes >= min_genes]
    around = Neighbourhoods(training.labels.ontology.among(joining), sizes, max_terms)
    alone = {Subgraph((term,), (0,)) for term in sizes.index[sizes < min_genes]}
    for method, cut in {"hier_mb": around.markov_blanket, "hier_bfs": around.descendants}.items():
        subgraphs = sorted(alone.union(map(cut, joining)))
        write_table(task.folder / f"{method}.parquet", pd.DataFrame(subgraphs))
