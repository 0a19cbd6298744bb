"""All the jobs of a study."""

from collections.abc import Callable
from pathlib import Path

from genefunc.model.inputs import Inputs
from genefunc.planning import baselines, paper
from genefunc.planning.builder import PlanBuilder
from genefunc.planning.evaluation import plan_evaluation
from genefunc.planning.gene_lists import plan_gene_lists
from genefunc.planning.network import plan_network
from genefunc.planning.record import plan_record
from genefunc.planning.report import plan_report
from genefunc.planning.rules import plan_rules
from genefunc.planning.stacked import plan_stacked
from genefunc.planning.svm import plan_combined_svms
from genefunc.planning.whole_net import plan_hier_map, plan_hier_net
from genefunc.study.schema import Study
from genefunc.study.settings import Method

PLANNERS: dict[Method, Callable[[PlanBuilder], list[str]]] = {
    "stacked": plan_stacked,
    "svm": plan_combined_svms,
    "hier_mb": paper.plan_hier_mb,
    "hier_bfs": paper.plan_hier_bfs,
    "hier_net": plan_hier_net,
    "hier_map": plan_hier_map,
    "naive_bayes": paper.plan_naive_bayes,
    "ensemble": paper.plan_ensemble,
    "propagation": baselines.plan_propagation,
    "logistic": baselines.plan_logistic,
    "rules": plan_rules,
    "degree": baselines.plan_degree,
    "prior": baselines.plan_prior,
}
"""Each adds a method's jobs, and returns the shards of its score table."""


def make_plan(inputs: Inputs, study: Study, out: Path) -> PlanBuilder:
    """All but the publishing job. `out` is read for the last run's results, and not written to."""
    builder = PlanBuilder(inputs, study)
    if study.network:
        plan_network(builder, study.network)
    for method in study.methods_to_run():
        builder.tables[method] = PLANNERS[method](builder)
    if "time_courses" in builder.parts:  # `stacked` has learned rules, so they are judged too.
        builder.tables["rules"] = plan_rules(builder)
    plan_record(builder, study, out)
    plan_evaluation(builder)
    plan_report(builder)
    plan_gene_lists(builder)
    return builder
