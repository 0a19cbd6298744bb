"""The Bayes net that corrected a term in a finished run."""

from typing import TYPE_CHECKING

import pandas as pd

from genefunc.bayes.correction import Corrector
from genefunc.bayes.export import to_pgmpy
from genefunc.bayes.subgraphs import Subgraph, subgraphs_of
from genefunc.errors import GenefuncError
from genefunc.report.answers import Answers
from genefunc.results import Results
from genefunc.store.tables import read_table

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork


def bayes_net(results: Results, term: str, method: str = "hier_mb") -> "DiscreteBayesianNetwork":
    """The Bayes net from which `hier_mb` or `hier_bfs` took the term's scores, as a pgmpy model.

    The term may be given by its ID or its name.
    """
    subgraphs, corrector = chosen_subgraphs(results, method), corrector_of(results)
    subgraph = subgraphs.get(Answers(results).identify(term, "term")["id"])
    if subgraph is None:
        raise GenefuncError(f"{term} is not among the modelled terms.")
    outputs = [corrector.node(member).gaussians for member in subgraph.terms]
    return to_pgmpy(corrector.net(subgraph), subgraph.terms, outputs)


def chosen_subgraphs(results: Results, method: str) -> dict[str, Subgraph]:
    if method not in ("hier_mb", "hier_bfs"):
        raise GenefuncError(f"{method} has no local nets: choose hier_mb or hier_bfs.")
    nets = pd.concat(read_table(shard / "nets.parquet") for shard in results.table(method).shards)
    return dict(zip(nets["term"], subgraphs_of(nets), strict=True))


def corrector_of(results: Results) -> Corrector:
    columns, training = results.table("svm").columns, results.training
    return Corrector(lambda term: columns[term].coded(), training.states, len(training.genes))
