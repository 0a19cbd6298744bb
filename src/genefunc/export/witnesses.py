"""What a prediction was inferred from, as GAF's With/From names it."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.export.identifiers import global_ids
from genefunc.report.models import neighbour_graphs
from genefunc.results import Results

MOST = 3
_PAIRS_PER_BLOCK = 20_000


def witnesses(results: Results, pairs: pd.DataFrame, gene_ids: pd.Series) -> pd.Series:
    """For pairs of `gene` and `term` positions, a few IDs joined by `|`, or NaN if there is none.

    These are the best homologs that have the term, or else the closest such genes of the study.
    """
    found = pd.Series(np.nan, range(len(pairs)), dtype=str)
    if len(pairs) and "reference" in results.parts:
        from genefunc.report.homologs import Homologs

        homologs = Homologs(results)
        rows = homologs.supporting(pairs)
        proteins = global_ids(results.reference.genes)["whole"]
        found = _joined(rows["pair"], proteins.take(homologs.hits["protein"].take(rows["hit"])))
        found = found.reindex(range(len(pairs)))
    if found.isna().any() and results.parts.get("graphs") and not results.is_new_genome:
        rows = _neighbours(results, pairs[found.isna()])
        found = found.fillna(_joined(rows["pair"], gene_ids.take(rows["neighbour"])))
    return found


def _neighbours(results: Results, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each `pair` with the training genes that have its term and the strongest links to it."""
    links = sparse.csr_array(sum(neighbour_graphs(results).values()))
    holders = results.training.labels.columns(results.annotations.ontology.ids).T.tocsr()
    found = []
    for start in range(0, len(pairs), _PAIRS_PER_BLOCK):
        block = pairs[start : start + _PAIRS_PER_BLOCK]
        votes = links[block["gene"].to_numpy()].multiply(holders[block["term"].to_numpy()]).tocoo()
        rows = pd.DataFrame({"pair": block.index[votes.row], "neighbour": votes.col})
        strongest = np.argsort(-votes.data, kind="stable")[: np.sum(votes.data > 0)]
        found.append(rows.take(strongest).groupby("pair").head(MOST))
    return pd.concat(found)


def _joined(pairs: pd.Series, ids: pd.Series) -> pd.Series:
    barred = (ids + "|").astype(object).groupby(pairs.to_numpy()).sum()
    return barred.astype(str).str.removesuffix("|")
