"""Train the model of gene pairs, and score one part of all pairs with it."""

import pickle
from typing import Any

import pandas as pd

from genefunc.network.edges import best_partners
from genefunc.network.gold import PathwayGraph
from genefunc.network.storage import read_features
from genefunc.network.training import train_model
from genefunc.store.objects import write_parts
from genefunc.store.tables import read_matrix
from genefunc.store.task import Task
from genefunc.study.network import NetworkSettings

MODEL = "model.pickle"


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
