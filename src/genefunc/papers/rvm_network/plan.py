"""The jobs of the reproduction."""

from pathlib import Path

from genefunc.jobs.builder import PlanBuilder
from genefunc.jobs.listing import JobList
from genefunc.papers.catalogue import Paper
from genefunc.papers.rvm_network.arms import ARMS, POLICIES, TEST_SETS
from genefunc.papers.rvm_network.draw import draw
from genefunc.papers.rvm_network.experiments import (
    compare_releases,
    draw_pairs,
    try_model,
    try_negatives,
)
from genefunc.readers.inputs import read_inputs
from genefunc.steps.network import plan_gold
from genefunc.steps.pair_features import features_mb, plan_pair_features
from genefunc.study.schema import Study

FOLDS = 10
OLDER_KEGG = "msigdb_v7.4_kegg.symbols.gmt.gz"


def plan_paper(paper: Paper, out: Path) -> JobList:
    study = paper.study("study.yaml", "human")
    if not (paper.data / "human" / OLDER_KEGG).exists():
        del study.datasets["older_kegg"]
    return plan_comparison(study, paper.published, FOLDS)


def plan_comparison(study: Study, published: list[dict[str, str]], folds: int) -> JobList:
    assert study.network
    builder, network = PlanBuilder(read_inputs(study), study), study.network
    genes, datasets = builder.inputs.genes.index, builder.inputs.datasets
    tests = builder.snapshot("tests", {name: datasets[name].aligned(genes) for name in TEST_SETS})
    pairs = builder.add(
        "experiment",
        draw_pairs,
        "Draw the pairs and work out their features",
        {
            "features": plan_pair_features(builder, network),
            "gold": plan_gold(builder),
            "tests": tests,
        },
        {"most": network.pairs, "seed": study.seed},
        label="pairs",
        seconds=30,
        memory_mb=features_mb(builder, network) + 800,
        disk_mb=300,
    )
    shared = {"seed": study.seed, "sample_size": network.sample_size, "rounds": network.rounds}
    trials = [
        builder.add(
            "experiment",
            try_model,
            f"Cross-validate and test {arm.title}",
            {"pairs": pairs},
            {"name": name, "folds": folds, **shared},
            label=name,
            seconds=(folds + 2) * arm.seconds_per_fit,
            memory_mb=900,
        )
        for name, arm in ARMS.items()
    ]
    negatives = builder.add(
        "experiment",
        try_negatives,
        "Compare the choices of negatives",
        {"pairs": pairs},
        shared,
        label="negatives",
        seconds=8 * len(POLICIES),
        memory_mb=900,
    )
    releases = None
    if "older_kegg" in datasets:
        older = builder.snapshot("older", {"pathways": datasets["older_kegg"].aligned(genes)})
        releases = builder.add(
            "experiment",
            compare_releases,
            "Find the pairs that KEGG joined later",
            {"older": older, "gold": plan_gold(builder)},
            label="releases",
            seconds=3,
            memory_mb=400,
        )
    builder.parts["figures"] = builder.add(
        "figures",
        draw,
        "Draw the figures",
        {"pairs": pairs, "trials": trials, "negatives": negatives, "releases": releases},
        {"published": published},
        seconds=3,
    )
    return builder
