"""The methods of Barutcuoglu et al. (2006): a job for the net of each aspect."""

from genefunc.planning.builder import PlanBuilder
from genefunc.planning.svm import plan_combined_svms

SECONDS_PER_SCORE = 3e-7


def plan_hier_net(builder: PlanBuilder) -> list[str]:
    return _plan(builder, "hier_net", "Marginals")


def plan_hier_map(builder: PlanBuilder) -> list[str]:
    return _plan(builder, "hier_map", "Most probable labels")


def _plan(builder: PlanBuilder, method: str, product: str) -> list[str]:
    inputs = {"training": builder.training_folder, "svm": plan_combined_svms(builder)}
    settings = builder.settings.hierarchy.model_dump(include={"outputs", "condition_on"})
    aspects = builder.training.labels.ontology.terms["aspect"][builder.inputs.terms]
    return [
        builder.add(
            "whole_net",
            "whole_net:solve",
            f"{product} of one Bayes net over {aspect}",
            inputs,
            {"aspect": aspect, "labelling": method == "hier_map", **settings},
            label=method,
            seconds=2 + SECONDS_PER_SCORE * terms * len(builder.inputs.genes),
            memory_mb=600 + 1.5 * builder.table_mb(terms),
            disk_mb=builder.table_mb(terms),
        )
        for aspect, terms in aspects.value_counts().sort_index().items()
    ]
