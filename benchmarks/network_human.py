"""The functional network on human data: what it costs, and whether it helps predict function.

python benchmarks/network_human.py cost DATA OUT
python benchmarks/network_human.py benefit DATA OUT

DATA holds the inputs of `genefunc reproduce rvm_network`. Jobs run one by one in this process.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from timing import peak_mb, timed

from genefunc.jobs.builder import PlanBuilder
from genefunc.jobs.runner import run_job
from genefunc.papers.catalogue import Paper
from genefunc.paths import RESOURCES
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.results import Results

METHODS = ["stacked", "propagation", "logistic", "svm"]
TERMS = 300


def run(builder: PlanBuilder, part: str, out: Path) -> tuple[Results, Counter[str]]:
    """Make one part of the results. Returns each rule's CPU seconds too."""
    builder.write_snapshots(out)
    makers = {job.output: job for job in builder.jobs.values()}
    seconds: Counter[str] = Counter()

    def make(folder: str) -> None:
        if not (out / folder).exists():
            job = makers[folder]
            for needed in job.input_folders:
                make(needed)
            seconds[job.rule] += timed(run_job, job, out, 1)[1]

    make(builder.parts[part])
    return Results(out, builder.tables, builder.parts), seconds


def cost(paper: Paper, out: Path) -> None:
    study = paper.study("study.yaml", "human", methods=["prior"])
    assert study.network
    study = study.model_copy(
        update={"network": study.network.model_copy(update={"negatives": None})}
    )
    inputs = read_inputs(study)
    results, seconds = run(make_plan(inputs, study, out), "network", out)
    print(f"{len(inputs.genes):,} genes. CPU seconds:", pd.Series(seconds).round(1).to_dict())
    print(f"Peak memory: {peak_mb() / 1000:.2f} GB")
    print((results.part("network") / "network" / "model.tsv").read_text())

    edges = results.read("network", "edges")
    assert inputs.network
    pathways = inputs.network.pathways
    known = pathways.genes[pathways.values.sum(axis=1) > 0]
    among = edges[edges["source"].isin(known) & edges["target"].isin(known)]
    print(f"{len(edges):,} edges. Those between pathway genes, by probability:")
    bins = pd.cut(among["probability"], [0, 0.2, 0.4, 0.6, 0.8, 1])
    print(among.groupby(bins)[["probability", "shares_pathway"]].agg(["mean", "size"]).round(2))


def benefit(paper: Paper, out: Path, methods: list[str]) -> None:
    precisions = {}
    network = {"pathways": "orghs_kegg.tsv.gz", "as_dataset": "learned"}
    for arm, keys in {"without": {}, "with": {"network": network}}.items():
        study = paper.study(RESOURCES / "studies" / "human.yaml", "human", methods=methods, **keys)
        inputs = read_inputs(study)
        terms = inputs.terms[
            np.sort(np.random.default_rng(0).permutation(len(inputs.terms))[:TERMS])
        ]
        results, _ = run(make_plan(replace(inputs, terms=terms), study, out), "evaluation", out)
        metrics = results.metrics().query("set == 'held_out'").set_index(["method", "term"])
        precisions[arm] = metrics[["average_precision", "auc"]].dropna()
    gains = (precisions["with"] - precisions["without"]).groupby("method")
    columns = {arm: table.groupby("method").mean() for arm, table in precisions.items()}
    columns |= {"gain": gains.mean(), "standard error": gains.sem(), "terms": gains.count()}
    print(pd.concat(columns, axis=1).round(4).to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["cost", "benefit"])
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--methods", nargs="+", default=METHODS, help="for benefit")
    args = parser.parse_args()
    paper = Paper("rvm_network", args.data.absolute())
    with threadpool_limits(1):
        if args.what == "cost":
            cost(paper, args.out)
        else:
            benefit(paper, args.out, args.methods)
