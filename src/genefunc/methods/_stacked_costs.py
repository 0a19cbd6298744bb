"""How `stacked` is divided into jobs, and what each will take."""

import math
from dataclasses import dataclass
from typing import Any

from genefunc.jobs.builder import PlanBuilder, shard_count
from genefunc.learners.stacked.roles import HALVES
from genefunc.learners.stacked.sampling import MOST_POSITIVES
from genefunc.learners.stacked.sizes import (
    GENES_PER_BLOCK,
    MOST_EXAMPLE_GENES,
    WEIGHING_GENES,
    region_halvings,
)
from genefunc.methods._curated import SEQUENCE_VIEWS

MOST_SECONDS_IN_ONE_JOB = 60
MOST_SHARDS = 16
EXAMPLES_PER_POSITIVE = 12
STORED_SHARE = 0.6
"""Of an inverse's 16-bit numbers, once compressed."""
MOST_SCORES_PER_SHARD = 10**8
SECONDS_PER_VIEW = 0.2
TRAINING_SECONDS = 5
SECONDS_PER_SCORE = 7e-8
SECONDS_PER_OPERATION = 1.2e-11
"""Of a product of dense matrices. A term of a sparse one counts as `SPARSE` operations."""
SPARSE = 8

Cost = dict[str, Any]
"""Keywords of `PlanBuilder.add`."""


@dataclass(frozen=True)
class Costs:
    """Of the jobs that follow one another: the weights, each ridge, the combiners, each shard."""

    weights: Cost
    ridges: int
    ridge: Cost
    combiners: Cost
    shards: int
    shard: Cost

    @property
    def whole(self) -> Cost:
        """Of one job that does it all. It keeps the inverses, and may work on both at once."""
        jobs = [self.weights, *[self.ridge] * self.ridges, self.combiners]
        jobs += [self.shard] * self.shards
        total = {name: sum(job[name] for job in jobs) for name in ("seconds", "disk_mb")}
        inverse_mb = self.ridge["disk_mb"] / STORED_SHARE
        memory_mb = max(job["memory_mb"] for job in jobs) + self.ridges * inverse_mb
        thread_mb = max(4 * inverse_mb, *(job["thread_mb"] for job in jobs))
        return {**total, "memory_mb": memory_mb, "thread_mb": thread_mb}

    @property
    def is_one_job(self) -> bool:
        return self.shards == 1 and self.whole["seconds"] <= MOST_SECONDS_IN_ONE_JOB


def stacked_costs(builder: PlanBuilder, tables: int) -> Costs:
    labels, values = builder.training.labels, builder.all_values
    genes, terms, all_terms = len(labels.genes), len(builder.inputs.terms), len(labels.sizes)
    annotated, pairs = int(labels.annotated.sum()), labels.matrix.nnz
    views = sum(1 + dataset.is_network for dataset in builder.datasets.values())
    views += SEQUENCE_VIEWS * bool(builder.inputs.sequences)
    regions = 2 ** region_halvings(annotated)
    reference, teaching = math.ceil(annotated / regions), min(annotated, MOST_EXAMPLE_GENES)

    # Operations for one gene: its cosines, its components, and the ridge if it is not annotated.
    cosines = reference * (100 * views + 2 * values / genes)
    components = cosines + SPARSE * (views / 2 + 3) * pairs / regions
    new = cosines + 2 * reference * min(reference, all_terms)
    scoring = SECONDS_PER_SCORE * genes * terms
    scoring += SECONDS_PER_OPERATION * (genes * components + (genes - annotated) * new)
    shards = max(
        shard_count(scoring, MOST_SHARDS), math.ceil(genes * terms / MOST_SCORES_PER_SHARD)
    )
    loading = 1e-6 * pairs + 1e-8 * reference**2 * HALVES * regions

    data_mb = 100 + 15 * views + 2e-5 * values + 1e-4 * pairs + 2e-3 * genes
    inverse_mb = 1e-6 * reference**2
    examples_mb = 4e-6 * EXAMPLES_PER_POSITIVE * min(pairs, MOST_POSITIVES) * (3 * views + 20)
    weighing_mb = 8e-6 * (views + 5) * min(annotated, WEIGHING_GENES) ** 2
    tile_mb = 128e-6 * (views * reference + (2 * views + 30) * all_terms)
    block_mb = tile_mb + 8e-6 * GENES_PER_BLOCK * (reference + all_terms)
    voting_mb = data_mb + 5 * inverse_mb + block_mb + tables * 4e-6 * genes * terms
    scores_mb = 4e-6 * genes * terms / shards + 4e-6 * reference * min(reference, all_terms)

    def cost(seconds: float, memory_mb: float, thread_mb: float, disk_mb: float) -> Cost:
        return {
            "seconds": seconds,
            "memory_mb": memory_mb,
            "thread_mb": thread_mb,
            "disk_mb": disk_mb,
        }

    inverting = SECONDS_PER_OPERATION * reference * (reference**2 + cosines)
    training = TRAINING_SECONDS * min(1, pairs / MOST_POSITIVES) * (1 + views / 30)
    training += loading + SECONDS_PER_OPERATION * teaching * components
    return Costs(
        cost(SECONDS_PER_VIEW * views + 2e-6 * pairs, data_mb + weighing_mb, weighing_mb, 1),
        HALVES * regions,
        cost(inverting, data_mb + 5 * inverse_mb + tile_mb, tile_mb, STORED_SHARE * inverse_mb),
        cost(training, voting_mb + 3 * examples_mb, max(block_mb, examples_mb), 1),
        shards,
        cost(
            loading + scoring / shards,
            voting_mb + scores_mb,
            block_mb,
            builder.stored_mb(terms) / shards,
        ),
    )
