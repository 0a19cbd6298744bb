"""The jobs that learn a functional network."""

from dataclasses import replace
from typing import Any

import numpy as np

from genefunc.model.datasets import Dataset
from genefunc.planning.builder import PlanBuilder, shard_count
from genefunc.planning.preprocess import stored_values
from genefunc.planning.svm import plan_diffusion
from genefunc.store.objects import dataset_parts
from genefunc.study.network import NetworkSettings

MOST_JOBS = 200
FEATURES_PER_SOURCE = 6
SECONDS_PER_PAIR = {"boosting": 7e-7, "naive_bayes": 4e-7, "m3": 1.5e-6, "kc2": 2e-6}
TRAINING_KEYS = {"model", "negatives", "pairs", "sample_size", "rounds"}


def plan_network(builder: PlanBuilder, settings: NetworkSettings) -> None:
    """Must come before the methods' planners, to which the network may be one more dataset."""
    features, gold = plan_pair_features(builder, settings), plan_gold(builder)
    genes, count = len(builder.inputs.genes), settings.edges_per_gene
    memory_mb = features_mb(builder, settings)
    model = builder.add(
        "pair_model",
        "pair_model:train",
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
            "pair_model:score",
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
        "network:join",
        "Keep the best edges",
        {"parts": scored, "model": model, "genes": builder.genes_folder},
        {"count": count, "prior": settings.prior, "min_probability": settings.min_probability},
        seconds=1e-6 * genes * count * parts,
        **costs,
    )
    names = builder.snapshot("genes", {"genes": builder.inputs.genes.reset_index(names="gene")})
    builder.parts["network"] = builder.add(
        "network_files",
        "network:export",
        "Write the network for Cytoscape",
        {"network": network, "gold": gold, "genes": names},
        seconds=6e-6 * genes * count,
        **costs,
    )
    if settings.as_dataset:
        _add_dataset(builder, settings.as_dataset, network, 2 * count)


def plan_gold(builder: PlanBuilder) -> str:
    """`pathways.parquet` and perhaps `compartments.parquet`, each with a row for every gene."""
    inputs = builder.inputs.network
    assert inputs
    sets = {"pathways": inputs.pathways, "compartments": inputs.compartments}
    genes = builder.inputs.genes.index
    return builder.snapshot("gold", {name: one.aligned(genes) for name, one in sets.items() if one})


def plan_pair_features(builder: PlanBuilder, settings: NetworkSettings) -> list[str]:
    assert builder.inputs.network
    folders = []
    for name, dataset in sorted(builder.inputs.network.datasets.items()):
        raw, values = builder.snapshot("dataset", dataset_parts(dataset)), stored_values(dataset)
        inputs = {"dataset": raw, "genes": builder.genes_folder}
        if dataset.kind == "network":
            inputs["diffused"] = plan_diffusion(builder, name, dataset, raw)
        folders.append(
            builder.add(
                "pair_features",
                "pair_features:of_dataset",
                f"Pair features of {name}",
                inputs,
                {"name": name},
                label=name,
                **_feature_costs(values),
            )
        )
    if settings.uses_go:
        folders.append(
            builder.add(
                "pair_features",
                "pair_features:of_annotations",
                "Pair features of the training annotations",
                {"training": builder.training_folder},
                **_feature_costs(builder.training.labels.matrix.nnz),
            )
        )
    return folders


def features_mb(builder: PlanBuilder, settings: NetworkSettings) -> float:
    """The memory for all profiles, and for one block of pairs."""
    assert builder.inputs.network
    datasets = builder.inputs.network.datasets.values()
    values = sum(map(stored_values, datasets))
    values += settings.uses_go * builder.training.labels.matrix.nnz
    sources = len(datasets) + 3 * settings.uses_go
    return 100 + 1e-4 * values + 5e-4 * FEATURES_PER_SOURCE * sources * len(builder.inputs.genes)


def _feature_costs(values: int) -> dict[str, Any]:
    return {"seconds": 1e-6 * values, "memory_mb": 100 + 3e-4 * values, "disk_mb": 5e-5 * values}


def _add_dataset(builder: PlanBuilder, name: str, folder: str, partners: int) -> None:
    """Jobs read the folder. Planners only estimate costs, for which the size will do."""
    builder.raw_datasets[name] = folder
    genes = builder.inputs.genes.index
    unknown = np.broadcast_to(np.float32("nan"), (len(genes), partners))
    outline = Dataset("network", genes, genes, unknown)
    builder.inputs = replace(builder.inputs, datasets=builder.inputs.datasets | {name: outline})
