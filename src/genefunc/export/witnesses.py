"""What a prediction was inferred from, as GAF's With/From names it."""

import numpy as np
import pandas as pd

from genefunc.evidence.stored import Explanations
from genefunc.export.identifiers import global_ids
from genefunc.results import Results

MOST = 3


def witnesses(results: Results, pairs: pd.DataFrame, gene_ids: pd.Series) -> pd.Series:
    """For pairs of `gene` and `term` positions, a few IDs joined by `|`, or NaN if there is none.

    These are the best homologs that have the term, or else the genes of the study that voted most.
    """
    found = pd.Series(np.nan, range(len(pairs)), dtype=str)
    if len(pairs) and "reference" in results.parts:
        from genefunc.evidence.homologs import Homologs

        homologs = Homologs(results)
        rows = homologs.supporting(pairs)
        proteins = global_ids(results.reference.genes)["whole"]
        found = _joined(rows["pair"], proteins.take(homologs.hits["protein"].take(rows["hit"])))
        found = found.reindex(range(len(pairs)))
    if found.isna().any():
        rows = Explanations(results).voters(pairs[found.isna()]).groupby("pair").head(MOST)
        found = found.fillna(_joined(rows["pair"], gene_ids.take(rows["gene"])))
    return found


def _joined(pairs: pd.Series, ids: pd.Series) -> pd.Series:
    barred = (ids + "|").astype(object).groupby(pairs.to_numpy()).sum()
    return barred.astype(str).str.removesuffix("|")
