"""The job that judges the methods."""

from typing import Any

from genefunc.evaluation.evaluator import MAX_POOLED_GENES
from genefunc.evaluation.paralogs import describes_domains
from genefunc.model.inputs import study_origins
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
    as_new = [f"{method}_as_new" for method in builder.tables]
    parts = chosen_parts(builder, "training", "labels", "later_labels", *as_new)
    held_out = int(builder.training.is_test.sum())
    pooled = min(held_out or len(builder.inputs.genes), MAX_POOLED_GENES)
    method_mb = 150 + terms * (0.006 + 1e-5 * pooled)
    builder.parts["evaluation"] = builder.add(
        "evaluate",
        "evaluate:evaluate",
        "Measure accuracy",
        {"tables": dict(builder.tables), "parts": parts, "domains": domains},
        {"methods": list(builder.tables), "origins": sorted(study_origins(builder.inputs.sources))},
        seconds=2 + SECONDS_PER_SCORE * len(builder.tables) * terms * len(builder.inputs.genes),
        memory_mb=150 + method_mb + 0.003 * terms * len(builder.tables),
        thread_mb=method_mb,
        disk_mb=0.003 * terms,
    )


def chosen_parts(builder: PlanBuilder, *names: str) -> dict[str, Any]:
    """Those of the named parts that this study has."""
    return {name: builder.parts[name] for name in names if name in builder.parts}
