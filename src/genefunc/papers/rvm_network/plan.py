"""The jobs of the reproduction."""

from pathlib import Path

from genefunc.jobs.builder import PlanBuilder
from genefunc.jobs.listing import JobList
from genefunc.papers.catalogue import Paper
from genefunc.papers.rvm_network.arms import ARMS, POLICIES, TEST_SETS
from genefunc.papers.rvm_network.draw import draw
from genefunc.papers.rvm_network.experiments import draw_pairs, try_model, try_negatives
from genefunc.readers.inputs import read_inputs
from genefunc.steps.network import plan_gold
from genefunc.steps.pair_features import features_mb, plan_pair_features
from genefunc.study.schema import Study

FOLDS = 10


def plan_paper(paper: Paper, out: Path) -> JobList:
    return plan_comparison(paper.study("study.yaml", "human"), paper.published, FOLDS)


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
    builder.parts["figures"] = builder.add(
        "figures",
        draw,
        "Draw the figures",
        {"pairs": pairs, "trials": trials, "negatives": negatives},
        {"published": published},
        seconds=3,
    )
    return builder
