"""Find the evidence for each listed prediction."""

import numpy as np

from genefunc.evidence.bases import USING_DATASET_SVMS
from genefunc.evidence.explain import Explainer
from genefunc.evidence.findings import joined
from genefunc.evidence.stored import FOR_ALL_PAIRS
from genefunc.jobs.builder import PlanBuilder, shard_count
from genefunc.results import Results
from genefunc.steps.graphs import all_edges, plan_graphs
from genefunc.steps.predictions import carried_pairs
from genefunc.store.objects import write_parts
from genefunc.store.task import Task

READ_PARTS = ["genes", "training", "labels", "sources", "predictions", "raw_datasets", "views"]
READ_PARTS += ["reference", "taxon", "hits", "support", "time_courses", "rule_settings"]
PAIRS_PER_TERM, PAIRS_PER_GENE = 100, 15
MOST_JOBS = 64
SECONDS_PER_PAIR = 4e-6
SECONDS_PER_PAIR_AND_VOTER = 6e-10
SECONDS_PER_COSINE = 2e-9


def plan_evidence(builder: PlanBuilder) -> None:
    method, parts = next(iter(builder.tables)), builder.chosen_parts(*READ_PARTS)
    genes, terms = len(builder.inputs.genes), len(builder.inputs.terms)
    pairs = PAIRS_PER_TERM * terms + PAIRS_PER_GENE * genes * (terms > 0)
    seconds = SECONDS_PER_PAIR * pairs + 1e-6 * carried_pairs(builder)
    memory_mb = 200 + 6e-5 * builder.all_values + 1e-4 * carried_pairs(builder)
    if method == "stacked" and "stacked_model" in builder.parts:
        parts |= builder.chosen_parts("stacked_model", "gains", "gains_model")
        voters = min(int(builder.training.labels.annotated.sum()), 20_000)
        cosines = genes * (len(builder.datasets) + 2)
        seconds += voters * (SECONDS_PER_PAIR_AND_VOTER * pairs + SECONDS_PER_COSINE * cosines)
        memory_mb += 6e-6 * voters**2 + 4e-6 * voters * terms
    elif builder.datasets and terms:
        # `show` needs them too, for the pairs that are not listed.
        builder.parts["graphs"] = plan_graphs(builder)
        parts |= builder.chosen_parts("graphs", *["dataset_svms"] * (method in USING_DATASET_SVMS))
        seconds += 1e-3 * terms
        memory_mb += 4e-5 * all_edges(builder)
    parts |= builder.chosen_parts("stacked_weights")
    count = shard_count(2 * seconds, MOST_JOBS)
    builder.parts["evidence"] = [
        builder.add(
            "evidence",
            explain,
            f"Find the evidence for the predictions, part {part + 1} of {count}",
            {"tables": builder.tables, "parts": parts},
            {"part": part, "parts": count},
            seconds=2 + seconds / count,
            memory_mb=memory_mb + 1e-4 * pairs + 1e-3 * pairs / count,
            disk_mb=4e-5 * pairs / count + 1e-6 * carried_pairs(builder) / count,
        )
        for part in range(count)
    ]


def explain(task: Task, part: int, parts: int) -> None:
    """Traits cost most for each term. Effects are shared out as suits their model."""
    results = Results(task.out, **task.job.inputs)
    explainer, listed = Explainer(results), results.read("predictions", "listed")
    new = listed[~listed["known"]]
    pieces = np.array_split(explainer.in_cheapest_order(new), parts)
    own, of_terms = new.take(np.sort(pieces[part])), new[new["term"] % parts == part]
    tables = joined([explainer.effects(own), explainer.traits(of_terms)])
    if part == 0:
        write_parts(task.folder, tables | explainer.about_datasets())
    else:
        write_parts(task.folder, {n: rows for n, rows in tables.items() if n not in FOR_ALL_PAIRS})
