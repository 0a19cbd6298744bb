"""Learn a functional network: train on pairs of genes, score all pairs, and keep the best."""

import pickle
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from genefunc.errors import GenefuncError
from genefunc.jobs.builder import DatasetSummary, PlanBuilder, shard_count
from genefunc.model.datasets import Dataset
from genefunc.network.cytoscape import write_graphml
from genefunc.network.edges import best_partners, merge_partners
from genefunc.network.gold import PathwayGraph
from genefunc.network.storage import read_features
from genefunc.network.training import train_model
from genefunc.output.spreadsheet import write_tsv
from genefunc.steps.pair_features import features_mb, plan_pair_features
from genefunc.store.objects import dataset_parts, read_dataset, read_genes, write_parts
from genefunc.store.tables import read_matrix, read_table
from genefunc.store.task import Task
from genefunc.study.network import NetworkSettings

MOST_JOBS = 200
SECONDS_PER_PAIR = {"boosting": 7e-7, "naive_bayes": 4e-7, "m3": 1.5e-6, "kc2": 2e-6}
TRAINING_KEYS = {"model", "negatives", "pairs", "sample_size", "rounds"}
MODEL = "model.pickle"
FOLDER = "network"
WEAK_AUC = 0.6


def plan_network(builder: PlanBuilder, settings: NetworkSettings) -> None:
    """Must come before the methods' planners, to which the network may be one more dataset."""
    features, gold = plan_pair_features(builder, settings), plan_gold(builder)
    genes, count = len(builder.inputs.genes), settings.edges_per_gene
    memory_mb = features_mb(builder, settings)
    model = builder.add(
        "pair_model",
        train,
        "Train the model of gene pairs",
        {"features": features, "gold": gold},
        {"network": settings.model_dump(include=TRAINING_KEYS), "seed": builder.settings.seed},
        seconds=5 + 3e-5 * len(features) * settings.pairs,
        memory_mb=memory_mb + 4e-4 * len(features) * settings.pairs + 1e-6 * genes**2,
    )
    seconds = SECONDS_PER_PAIR.get(settings.model, 1e-6) * genes**2 / 2
    parts = shard_count(2 * seconds, MOST_JOBS)
    scored = [
        builder.add(
            "score_pairs",
            score,
            f"Score gene pairs, part {part + 1} of {parts}",
            {"features": features, "model": model},
            {"count": count, "part": part, "parts": parts},
            seconds=seconds / parts,
            memory_mb=memory_mb + 5e-5 * genes * count,
            disk_mb=1e-5 * genes * count,
        )
        for part in range(parts)
    ]
    costs: dict[str, Any] = {"memory_mb": 4e-4 * genes * count, "disk_mb": 2e-4 * genes * count}
    network = builder.add(
        "network",
        join,
        "Keep the best edges",
        {"parts": scored, "model": model, "genes": builder.genes_folder},
        {"count": count, "prior": settings.prior, "min_probability": settings.min_probability},
        seconds=1e-6 * genes * count * parts,
        **costs,
    )
    names = builder.snapshot("genes", {"genes": builder.inputs.genes.reset_index(names="gene")})
    builder.parts["network"] = builder.add(
        "network_files",
        export,
        "Write the network for Cytoscape",
        {"network": network, "gold": gold, "genes": names},
        seconds=6e-6 * genes * count,
        **costs,
    )
    if settings.as_dataset:
        assert builder.inputs.network
        sources = builder.inputs.network.datasets.values()
        origins = frozenset(origin for source in sources for origin in source.origins)
        summary = DatasetSummary("network", origins, network, genes, genes, 2 * count * genes)
        builder.datasets[settings.as_dataset] = summary


def plan_gold(builder: PlanBuilder) -> str:
    """`pathways.parquet` and perhaps `compartments.parquet`, each with a row for every gene."""
    inputs = builder.inputs.network
    assert inputs
    sets = {"pathways": inputs.pathways, "compartments": inputs.compartments}
    genes = builder.inputs.genes.index
    return builder.snapshot("gold", {name: one.aligned(genes) for name, one in sets.items() if one})


def train(task: Task, network: dict[str, Any], seed: int) -> None:
    settings, gold = NetworkSettings(**network), task.path("gold")
    graph = PathwayGraph(read_matrix(gold / "pathways.parquet"))
    compartments = None
    if settings.negative_policy == "compartments":
        compartments = read_matrix(gold / "compartments.parquet")
    model = train_model(read_features(task.paths("features")), graph, settings, seed, compartments)
    (task.folder / MODEL).write_bytes(pickle.dumps((model.classifier, model.columns)))
    summary = {
        "model": settings.model,
        "negatives": settings.negative_policy,
        **model.accuracy,
        "slope": float(model.calibration.parameters[1]),
        "intercept": float(model.calibration.parameters[0]),
        "prior": graph.prior,
    }
    write_parts(task.folder, {"summary": pd.DataFrame([summary])})


def score(task: Task, count: int, part: int, parts: int) -> None:
    classifier, columns = pickle.loads((task.path("model") / MODEL).read_bytes())
    features = read_features(task.paths("features"))
    features = [features[column] for column in columns]
    best = best_partners(features, classifier.decision_function, count, part, parts)
    write_parts(task.folder, {"partners": best})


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
