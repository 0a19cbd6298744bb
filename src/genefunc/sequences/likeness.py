"""What the references give a curated study's model: further components, and further views.

None of it involves the study's labels.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.learners.products import unit_rows
from genefunc.learners.stacked.views import View, rare_first
from genefunc.sequences.pairs import at_least, valued

LEAST_SURPRISE = 0.03


def shared_homologs(hits: pd.DataFrame, genes: int) -> View:
    """Genes are alike if the same proteins are close to both, as with paralogs."""
    closeness = (hits["bits"] / hits.groupby("query")["bits"].transform("max")) ** 2
    shape = genes, hits["subject"].to_numpy().max(initial=0) + 1
    found = sparse.csr_array((closeness, (hits["query"], hits["subject"])), shape)
    return View("homologs", unit_rows(rare_first(found)))


def shared_functions(carried: sparse.csr_array) -> View:
    """Genes are alike if the references give them the same unusual terms.

    The study's genes can then teach what a foreign term means in this organism.
    """
    usual = carried.mean(axis=0)[carried.indices]
    surprise = at_least(valued(carried, carried.data - usual), LEAST_SURPRISE)
    rarity = sparse.diags_array((carried.sum(axis=0) + 1) ** -0.5)
    return View("functions", unit_rows(surprise @ rarity))


def filled_in(carried: sparse.csr_array, has_homolog: np.ndarray) -> sparse.csr_array:
    """A gene with no protein gets the mean of the proteins with no homolog.

    That a gene has a sequence may only show that it was studied, and should not be a feature.
    """
    is_scored = np.diff(carried.indptr) > 0
    lonely = carried[is_scored & ~has_homolog]
    usual = sparse.csr_array(lonely.sum(axis=0)[None] / max(lonely.shape[0], 1), dtype="f4")
    return carried + sparse.csr_array(~is_scored[:, None]) @ at_least(usual, 0.01)
