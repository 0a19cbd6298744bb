"""What `genefunc predict` needs of a run, whichever methods it has."""

from genefunc.planning.builder import PlanBuilder
from genefunc.planning.stacked import plan_views


def plan_gene_lists(builder: PlanBuilder) -> None:
    builder.parts["views"] = plan_views(builder)
    if builder.inputs.names is not None:
        builder.parts["names"] = builder.snapshot("names", {"names": builder.inputs.names})
