"""The job that judges the methods."""

from typing import Any

from genefunc.evaluation.paralogs import describes_domains
from genefunc.planning.builder import PlanBuilder

SECONDS_PER_SCORE = 2e-8


def plan_evaluation(builder: PlanBuilder) -> None:
    datasets, terms = builder.inputs.datasets, len(builder.inputs.terms)
    # Unprocessed, because preprocessing drops the domain that only two paralogs share.
    domains = {
        name: folder
        for name, folder in builder.raw_datasets.items()
        if describes_domains(name, datasets[name])
    }
    parts = chosen_parts(builder, "training", "labels", "later_labels")
    builder.parts["evaluation"] = builder.add(
        "evaluate",
        "evaluate:evaluate",
        "Measuring accuracy",
        {"tables": dict(builder.tables), "parts": parts, "domains": domains},
        {"methods": ordered_methods(builder)},
        seconds=2 + SECONDS_PER_SCORE * len(builder.tables) * terms * len(builder.inputs.genes),
        memory_mb=300 + 0.06 * terms,
        disk_mb=0.003 * terms,
    )


def ordered_methods(builder: PlanBuilder) -> list[str]:
    """The default method first. A job's name does not depend on the order of a dict's keys."""
    return [method for method in builder.settings.methods_to_run() if method in builder.tables]


def chosen_parts(builder: PlanBuilder, *names: str) -> dict[str, Any]:
    """Those of the named parts that this study has."""
    return {name: builder.parts[name] for name in names if name in builder.parts}
