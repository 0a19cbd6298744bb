"""A stand-in for the paper's list of 105 terms, made from the labels alone."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from genefunc.model.labels import Labels

PAPER_TERMS = 105
MOST_GENES = 300


def sub_hierarchy(labels: Labels, candidates: pd.Index) -> pd.Index:
    """Of the specific terms with a direct annotation, the largest connected groups.

    A limit on size replaces the geneticist who judged what is specific. Groups are taken whole,
    largest first, up to the total that is nearest to the paper's.
    """
    direct = pd.Series(labels.direct.sum(axis=0), labels.ontology.ids)
    fit = (direct[candidates] > 0) & (labels.sizes[candidates] <= MOST_GENES)
    ontology = labels.ontology.among(candidates[fit])
    _, groups = connected_components(ontology.parents, directed=False)
    sizes = np.bincount(groups)
    largest = np.argsort(-sizes, kind="stable")
    taken = np.abs(sizes[largest].cumsum() - PAPER_TERMS).argmin() + 1
    return ontology.ids[np.isin(groups, largest[:taken])]
