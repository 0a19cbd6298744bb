"""The experiments of Wu et al. (2010)."""

import numpy as np
import pandas as pd

from genefunc.network.gold import PathwayGraph
from genefunc.network.storage import read_features
from genefunc.papers.rvm_network.arms import DEFAULT, POLICIES, TEST_SETS
from genefunc.papers.rvm_network.samples import Samples, by_distance, draw_samples, joined_later
from genefunc.papers.rvm_network.trials import Trial
from genefunc.store.objects import write_parts
from genefunc.store.tables import read_matrix
from genefunc.store.task import Task


def draw_pairs(task: Task, most: int, seed: int) -> None:
    kegg = PathwayGraph(read_matrix(task.path("gold") / "pathways.parquet"))
    compartments = read_matrix(task.path("gold") / "compartments.parquet")
    tests = {n: PathwayGraph(read_matrix(task.path("tests") / f"{n}.parquet")) for n in TEST_SETS}
    drawn = draw_samples(kegg, tests, compartments, most, np.random.default_rng(seed))
    samples = Samples.of(drawn, read_features(task.paths("features")))
    write_parts(task.folder, {**samples.parts(), "distances": by_distance(kegg, samples)})
    sizes = {"kegg_genes": len(kegg.genes), "kegg_pairs": int(kegg.counts[1])}
    task.facts["sizes"] = sizes | {f"{name}_pairs": len(drawn[name]) for name in TEST_SETS}


def compare_releases(task: Task) -> None:
    older, newer = (
        PathwayGraph(read_matrix(task.path(name) / "pathways.parquet"))
        for name in ("older", "gold")
    )
    write_parts(task.folder, {"joined": joined_later(older, newer)})


def try_model(task: Task, name: str, folds: int, seed: int, **boosted_rvm: int) -> None:
    trial = Trial(name, Samples.read(task.path("pairs")), seed, boosted_rvm)
    rows, curve = trial.cross_validate(folds)
    tables = {"measures": pd.DataFrame([*rows, *trial.by_gene()]), "curve": curve}
    write_parts(task.folder, {key: table.assign(model=name) for key, table in tables.items()})


def try_negatives(task: Task, seed: int, **boosted_rvm: int) -> None:
    samples = Samples.read(task.path("pairs"))
    rows = [
        {"model": name, "negatives": policy, **row}
        for name in ("m3", DEFAULT)
        for policy in POLICIES
        for row in Trial(name, samples, seed, boosted_rvm, policy).once()
    ]
    write_parts(task.folder, {"measures": pd.DataFrame(rows)})
