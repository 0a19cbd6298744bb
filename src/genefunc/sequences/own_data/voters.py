"""The genes whose transferred labels are confident, and their votes on genes with similar data.

Paralogs have the same homologs, and so the same labels with the same mistakes. They also share
domains, and often partners and expression. Were they to vote on each other, any dataset that tells
families apart would seem to confirm the labels. So no gene hears from itself or its relatives.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from genefunc.learners.stacked.cosines import Cosines
from genefunc.learners.stacked.kernels import invert, kernel, learn_weights
from genefunc.learners.stacked.sizes import WEIGHING_GENES
from genefunc.learners.stacked.views import View

MOST_VOTERS = 6000
MOST_OF_A_FAMILY = 40
DEFINING_HITS = 10
CONFIDENT = 0.3
GENES_PER_BLOCK = 256


def relatives_of(hits: pd.DataFrame, genes: int) -> sparse.csr_array:
    """Marks the pairs of genes in which one's best hits are among the other's hits."""
    hits = hits.sort_values(["bits", "subject"], ascending=[False, True])
    shape = genes, hits["subject"].to_numpy().max(initial=0) + 1
    best, every = (
        sparse.csr_array((np.ones(len(rows), bool), (rows["query"], rows["subject"])), shape)
        for rows in (hits.groupby("query").head(DEFINING_HITS), hits)
    )
    shared = best @ every.T
    return shared + shared.T + sparse.eye_array(genes, dtype=bool, format="csr")


def unrelated(genes: np.ndarray, relatives: sparse.csr_array, most: int, count: int) -> np.ndarray:
    """The first `count` genes, passing over those of which `most` relatives are already taken."""
    taken: list[int] = []
    among_taken = np.zeros(relatives.shape[0], int)
    for gene in genes.tolist():
        if among_taken[gene] < most and len(taken) < count:
            taken.append(gene)
            among_taken[relatives.indices[relatives.indptr[gene] : relatives.indptr[gene + 1]]] += 1
    return np.array(taken, int)


class Voters:
    """Kernel ridge regression on the first of the `confident` genes, leaving out whole families.

    The datasets' weights are those under which the labels of unrelated genes are most likely.

    Attributes
    ----------
    genes
        The voters.
    """

    def __init__(
        self,
        views: Sequence[View],
        carried: sparse.csr_array,
        confident: np.ndarray,
        relatives: sparse.csr_array,
    ) -> None:
        self.genes = unrelated(confident, relatives, MOST_OF_A_FAMILY, MOST_VOTERS)
        self.relatives = relatives[:, self.genes].tocsr()
        strangers = unrelated(self.genes, relatives, 1, WEIGHING_GENES)
        labels = (carried[strangers] >= CONFIDENT).astype(np.float32)
        self.weights = learn_weights(views, strangers, labels)
        self.cosines = Cosines(views, self.genes)
        gram = np.empty((len(self.genes),) * 2, np.float32)
        for start in range(0, len(gram), GENES_PER_BLOCK):
            block = slice(start, start + GENES_PER_BLOCK)
            gram[:, block] = kernel(self.cosines(self.genes[block]), self.weights)
        self.inverse = invert(gram, self.weights[-1, -1])

    def votes(self, genes: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        """`genes` by voters: the weights of a ridge that was fitted without the gene's family."""
        votes = kernel(cosines, self.weights).T @ self.inverse
        starts, members = self.relatives.indptr, self.relatives.indices
        for own, gene in zip(votes, genes, strict=True):
            if len(family := members[starts[gene] : starts[gene + 1]]):
                rows = self.inverse[family]
                own -= linalg.solve(rows[:, family], own[family], assume_a="pos") @ rows
                own[family] = 0
        return votes
