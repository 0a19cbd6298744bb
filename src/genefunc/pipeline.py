"""All the jobs of a study, in the order of its steps."""

from pathlib import Path

from genefunc.jobs.builder import PlanBuilder
from genefunc.methods import plan_method
from genefunc.model.inputs import Inputs
from genefunc.steps.evaluate import plan_evaluation
from genefunc.steps.evidence import plan_evidence
from genefunc.steps.graphs import plan_graphs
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
    # `genefunc predict` needs these, whichever methods are run.
    matrices = [name for name, dataset in builder.datasets.items() if dataset.kind == "matrix"]
    builder.parts["graphs"] = plan_graphs(builder, matrices)
    builder.parts["views"] = plan_views(builder)
    plan_evaluation(builder)
    plan_predictions(builder)
    plan_evidence(builder)
    plan_report(builder)
    return builder
