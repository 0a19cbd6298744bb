"""A fitted net as a pgmpy model, which pgmpy can check, query and write out for GeNIe."""

import re
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import pairwise

import numpy as np
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork
from scipy.special import ndtr

from genefunc.bayes.evidence import Gaussians
from genefunc.bayes.net import Net

STATES = ["no", "yes"]
OUTPUT_BINS = 12


def node_name(term: str) -> str:
    """GeNIe's identifiers are letters, digits and underscores, and start with a letter."""
    name = re.sub(r"[^A-Za-z0-9]", "_", term)
    return name if name[0].isalpha() else f"term_{name}"


def to_pgmpy(
    net: Net, terms: Sequence[str], outputs: Sequence[Gaussians] = ()
) -> DiscreteBayesianNetwork:
    """Children are joined two at a time in `NAME_any_N` nodes, so no table has over 8 cells.

    With `outputs`, each term gets a node `NAME_output`: its Gaussians, cut into bins.
    """
    names = [node_name(term) for term in terms]
    tables, edges = [], net.edges
    for node, (name, leak) in enumerate(zip(names, net.leak, strict=True)):
        children = [names[child] for child, parent in edges if parent == node]
        while len(children) > 1:
            either = f"{name}_any_{len(children) - 1}"
            tables.append(_binary(either, [0, 1, 1, 1], children[-2:]))
            children[-2:] = [either]
        tables.append(_binary(name, [leak, 1] if children else [leak], children))
    tables += map(_output, names, outputs)

    causes = {table.variable: table.variables[1:] for table in tables}
    model = DiscreteBayesianNetwork()
    # GeNIe reads a node only after those that it depends on.
    model.add_nodes_from(list(TopologicalSorter(causes).static_order()))
    model.add_edges_from([(cause, name) for name in causes for cause in causes[name]])
    model.add_cpds(*tables)
    model.check_model()
    return model


def _binary(name: str, p_true: Sequence[float], causes: list[str]) -> TabularCPD:
    values = [1 - np.array(p_true), p_true]
    states = dict.fromkeys([name, *causes], STATES)
    return TabularCPD(name, 2, values, causes or None, [2] * len(causes) or None, states)


def _output(name: str, fit: Gaussians) -> TabularCPD:
    means = np.array([fit.negative_mean, fit.positive_mean])
    spreads = np.array([fit.negative_spread, fit.positive_spread])
    inner = np.linspace(means[0] - spreads[0], means[1] + spreads[1], OUTPUT_BINS - 1)
    edges = np.array([-np.inf, *inner, np.inf])
    values = np.diff(ndtr((edges[:, None] - means) / spreads), axis=0)
    bins = [
        f"bin{number}_{low:.3f}_to_{high:.3f}".replace("-", "minus").replace(".", "p")
        for number, (low, high) in enumerate(pairwise(edges), 1)
    ]
    output = f"{name}_output"
    return TabularCPD(output, OUTPUT_BINS, values, [name], [2], {output: bins, name: STATES})
