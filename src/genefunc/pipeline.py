"""All the jobs of a study, in the order of its steps."""

from pathlib import Path

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import plan_method
from genefunc.model.inputs import Inputs
from genefunc.steps.evaluate import plan_evaluation
from genefunc.steps.graphs import all_edges, plan_dataset_weights, plan_graphs
from genefunc.steps.predictions import plan_predictions
from genefunc.steps.record import plan_record
from genefunc.steps.report import plan_report
from genefunc.steps.views import plan_views
from genefunc.study.schema import Study


def make_plan(inputs: Inputs, study: Study, out: Path) -> PlanBuilder:
    """All but the publishing job. `out` is read for the last run's results, and not written to."""
    builder = PlanBuilder(inputs, study)
    if study.network:
        from genefunc.steps.network import plan_network  # Late, since it loads scikit-learn.

        plan_network(builder, study.network)
    for method in study.methods:
        plan_method(builder, method)
    plan_record(builder, study, out)
    # The report's evidence and `genefunc predict` need these, whichever methods are run.
    builder.parts["graphs"] = plan_graphs(builder)
    if study.learns_from_data:
        builder.parts["dataset_weights"] = plan_dataset_weights(builder)
    builder.parts["views"] = plan_views(builder)
    plan_evaluation(builder)
    plan_predictions(builder, all_edges(builder))
    plan_report(builder)
    return builder
