"""The jobs of the method `rules`."""

import json

import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.planning.builder import PlanBuilder, deal, shard_count

MOST_JOBS = 100
SECONDS_PER_TERM = 3e-3
SECONDS_PER_SEARCH_AND_GENE = 2.5e-9


def time_courses(builder: PlanBuilder) -> dict[str, str]:
    """The stored time courses, by name."""
    named = sorted(builder.inputs.datasets.items())
    return {name: builder.raw_datasets[name] for name, data in named if data.series}


def plan_rules(builder: PlanBuilder) -> list[str]:
    """A cross-fitted table: no gene's score has seen a label of that gene."""
    if not (courses := time_courses(builder)):
        raise GenefuncError("The method `rules` needs a dataset of `kind: timecourse`.")
    settings = builder.settings.rules.model_dump() | {"seed": builder.settings.seed}
    as_table = {"rules": pd.DataFrame({"json": [json.dumps(settings)]})}
    builder.parts.update(time_courses=courses, rule_settings=builder.snapshot("rules", as_table))
    shapes = [builder.inputs.datasets[name].values.shape for name in courses]
    genes, cells = max(n for n, _ in shapes), sum(n * points**2 / 2 for n, points in shapes)
    sizes = builder.training.labels.sizes[builder.inputs.terms]
    searches = builder.settings.rules.searches
    seconds = SECONDS_PER_TERM + SECONDS_PER_SEARCH_AND_GENE * searches * genes * sizes
    terms = sizes.sort_values(ascending=False, kind="stable").index.tolist()
    hands = deal(terms, shard_count(seconds.sum(), MOST_JOBS))
    return [
        builder.add(
            "vote",
            "rules:vote",
            f"Rules from time courses, part {number} of {len(hands)}",
            {"training": builder.training_folder, "courses": courses},
            {"terms": hand, "rules": settings},
            seconds=seconds[hand].sum(),
            memory_mb=200 + 5e-6 * cells + 2.5e-7 * searches * genes * sizes.max(),
            disk_mb=builder.table_mb(len(hand)),
        )
        for number, hand in enumerate(hands, 1)
    ]
