"""Join the scored parts into the network, as a dataset and as files for people."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.errors import GenefuncError
from genefunc.model.datasets import Dataset
from genefunc.network.cytoscape import write_graphml
from genefunc.network.edges import merge_partners
from genefunc.output.spreadsheet import write_tsv
from genefunc.store.objects import dataset_parts, read_dataset, read_genes, write_parts
from genefunc.store.tables import read_matrix, read_table
from genefunc.store.task import Task

FOLDER = "network"
WEAK_AUC = 0.6


def join(task: Task, count: int, prior: float | None, min_probability: float) -> None:
    parts = (read_table(folder / "partners.parquet") for folder in task.paths("parts"))
    edges, summary = (
        merge_partners(parts, count),
        read_table(task.path("model") / "summary.parquet"),
    )
    if prior:
        summary["prior"] = prior
    log_odds = (
        summary["slope"].item() * edges["score"].to_numpy(float) + summary["intercept"].item()
    )
    # Bayes' rule replaces the even odds of the calibration by the prior odds.
    chances = expit(log_odds + logit(summary["prior"].item()))
    if not (kept := chances >= min_probability).any():
        raise GenefuncError(
            f"No edge reaches network.min_probability: the most probable has {chances.max():.3g}."
        )
    linked, ends = np.unique(edges.loc[kept, ["first", "second"]], return_inverse=True)
    genes = read_genes(task.path("genes")).index[linked]
    half = sparse.csr_array(
        (chances[kept].astype(np.float32), tuple(ends.reshape(-1, 2).T)), (len(genes), len(genes))
    )
    network = Dataset("network", genes, genes, half + half.T)
    write_parts(task.folder, {**dataset_parts(network), "summary": summary})


def export(task: Task) -> None:
    network, symbols = read_dataset(task.path("network")), read_genes(task.path("genes"))["symbol"]
    half = sparse.triu(network.values)
    order = np.lexsort((half.col, half.row, -half.data))
    places = symbols.index.get_indexer(network.genes)
    first, second = places[half.row[order]], places[half.col[order]]
    pathways = read_matrix(task.path("gold") / "pathways.parquet")
    edges = pd.DataFrame(
        {
            "source": symbols.index[first],
            "target": symbols.index[second],
            "source_symbol": symbols.array[first],
            "target_symbol": symbols.array[second],
            "probability": half.data[order],
            "shares_pathway": (pathways[first] * pathways[second]).sum(axis=1) > 0,
        }
    )
    summary = read_table(task.path("network") / "summary.parquet")
    write_parts(task.folder, {"edges": edges})
    (shown := task.folder / FOLDER).mkdir()
    write_tsv(shown / "edges.tsv", edges)
    write_tsv(shown / "model.tsv", summary)
    write_graphml(shown / "network.graphml", edges, symbols)
    if (auc := summary["auc"].item()) < WEAK_AUC:
        task.facts["warning"] = (
            f"The network hardly tells pairs in a pathway from others: its AUC is {auc:.2f}."
        )
