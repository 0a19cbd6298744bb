"""The Bayes net that corrected a term in a finished run."""

from typing import TYPE_CHECKING

import pandas as pd

from genefunc.bayes.export import to_pgmpy
from genefunc.bayes.subgraphs import Subgraph, subgraphs_of
from genefunc.errors import GenefuncError
from genefunc.fitted.corrector import corrector_of
from genefunc.report.answers import Answers
from genefunc.report.models import NET_METHODS
from genefunc.results import Results
from genefunc.store.tables import read_table

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork


def bayes_net(results: Results, term: str, method: str = "hier_mb") -> "DiscreteBayesianNetwork":
    """The Bayes net from which `hier_mb` or `hier_bfs` took the term's scores, as a pgmpy model.

    The term may be given by its ID or its name.
    """
    subgraphs = chosen_subgraphs(results, method)
    corrector = corrector_of(results.table("svm"), results.training)
    subgraph = subgraphs.get(Answers(results).identify(term, "term")["id"])
    if subgraph is None:
        raise GenefuncError(f"{term} is not among the modelled terms.")
    outputs = [corrector.node(member).gaussians for member in subgraph.terms]
    return to_pgmpy(corrector.net(subgraph), subgraph.terms, outputs)


def chosen_subgraphs(results: Results, method: str) -> dict[str, Subgraph]:
    if method not in NET_METHODS:
        raise GenefuncError(f"{method} has no local nets: choose hier_mb or hier_bfs.")
    nets = pd.concat(read_table(shard / "nets.parquet") for shard in results.table(method).shards)
    return dict(zip(nets["term"], subgraphs_of(nets), strict=True))
