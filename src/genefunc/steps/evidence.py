"""Find the evidence for each listed prediction."""

import numpy as np

from genefunc.evidence.bases import USING_DATASET_SVMS
from genefunc.evidence.explain import Explainer
from genefunc.evidence.findings import joined
from genefunc.evidence.pairs import read_listed
from genefunc.evidence.stored import FOR_ALL_PAIRS
from genefunc.jobs.builder import PlanBuilder
from genefunc.learners.stacked.sizes import MOST_REFERENCE_GENES
from genefunc.results import Results
from genefunc.steps.graphs import all_edges, plan_graphs
from genefunc.steps.predictions import carried_pairs
from genefunc.store.objects import write_parts
from genefunc.store.task import Task

READ_PARTS = ["genes", "training", "labels", "sources", "predictions", "raw_datasets", "views"]
READ_PARTS += ["reference", "taxon", "hits", "support", "time_courses", "rule_settings"]
PAIRS_PER_TERM, PAIRS_PER_GENE = 100, 15
MOST_JOBS = 64
SECONDS_PER_JOB = 25
SECONDS_PER_PAIR = 4e-6
SECONDS_PER_PAIR_AND_VOTER = 7e-10
SECONDS_PER_COSINE = 3e-9
SECONDS_PER_GAIN = 9e-8


def plan_evidence(builder: PlanBuilder) -> None:
    """`seconds` and `shared_mb` are shared out among the jobs, and each job pays the rest."""
    method, parts = next(iter(builder.tables)), builder.chosen_parts(*READ_PARTS)
    genes, terms, carried = (
        len(builder.inputs.genes),
        len(builder.inputs.terms),
        carried_pairs(builder),
    )
    pairs = PAIRS_PER_TERM * terms + PAIRS_PER_GENE * genes * (terms > 0)
    seconds, start_up = SECONDS_PER_PAIR * pairs + 1e-6 * carried, 2.0
    memory_mb = 200 + 6e-5 * builder.all_values + 1e-4 * (pairs + carried)
    shared_mb = 1e-3 * pairs
    if "stacked_model" in builder.parts:
        parts |= builder.chosen_parts("stacked_model", "stacked_weights", "gains", "gains_model")
        annotated = int(builder.inputs.labels.annotated.sum())
        voters, cosines = min(annotated, MOST_REFERENCE_GENES), genes * (len(builder.datasets) + 2)
        seconds += voters * (SECONDS_PER_PAIR_AND_VOTER * pairs + SECONDS_PER_COSINE * cosines)
        seconds += SECONDS_PER_GAIN * annotated * terms
        start_up += 3e-8 * voters**2 + 4e-4 * terms
        memory_mb += 6e-6 * voters**2 + 4e-6 * voters * terms
        shared_mb += 8e-6 * annotated * terms
    elif builder.datasets and terms:
        # `show` needs them too, for the pairs that are not listed.
        builder.parts["graphs"] = plan_graphs(builder)
        parts |= builder.chosen_parts("graphs", *["dataset_svms"] * (method in USING_DATASET_SVMS))
        seconds += 5e-4 * terms
        memory_mb += 4e-5 * all_edges(builder)
    count = min(1 + int(seconds / SECONDS_PER_JOB), MOST_JOBS)
    builder.parts["evidence"] = [
        builder.add(
            "evidence",
            explain,
            f"Find the evidence for the predictions, part {part + 1} of {count}",
            {"tables": builder.tables, "parts": parts},
            {"part": part, "parts": count},
            seconds=start_up + seconds / count,
            memory_mb=memory_mb + shared_mb / count,
            disk_mb=(3e-5 * pairs + 1e-6 * carried) / count,
        )
        for part in range(count)
    ]


def explain(task: Task, part: int, parts: int) -> None:
    """Traits cost most for each term. Effects are shared out as suits their model."""
    results = Results(task.out, **task.job.inputs)
    explainer, listed = Explainer(results), read_listed(results)
    new = listed[~listed["known"]]
    pieces = np.array_split(explainer.in_cheapest_order(new), parts)
    own, of_terms = new.take(np.sort(pieces[part])), new[new["term"] % parts == part]
    tables = joined([explainer.effects(own), explainer.traits(of_terms)])
    if part == 0:
        write_parts(task.folder, tables | explainer.about_datasets())
    else:
        write_parts(task.folder, {n: rows for n, rows in tables.items() if n not in FOR_ALL_PAIRS})
