"""One source of evidence about genes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.origins import Origin
from genefunc.model.picking import picking

Kind = Literal["sets", "matrix", "network"]


@dataclass(frozen=True)
class Dataset:
    """A genes-by-features table over the genes that it covers.

    Attributes
    ----------
    kind
        `sets` holds ones, `matrix` measurements, and `network` edge weights. A network's
        features are gene IDs; with edge types or directions they are `GENE<tab>TYPE`.
    genes
        The covered genes' IDs, sorted.
    features
        The columns' names, in an order that does not depend on the order of the file's rows.
    values
        float32. Dense for a matrix, with NaN for missing until preprocessed; otherwise sparse.
    series
        For a matrix that is a time course, until preprocessed: the series that each column is of.
        The rest of a column's name is its time.
    origins
        What the data was made from. Only the readers' datasets say; it is not stored with them.
    titles
        The features' names in words, where the file has them. They are stored apart, so that a
        changed name refits nothing.
    """

    kind: Kind
    genes: pd.Index
    features: pd.Index
    values: np.ndarray | sparse.csr_array
    series: list[str] | None = None
    origins: tuple[Origin, ...] = ("unknown",)
    titles: Mapping[str, str] = field(default_factory=dict)

    @property
    def stored_values(self) -> int:
        return self.values.size if isinstance(self.values, np.ndarray) else self.values.nnz

    def aligned(self, genes: pd.Index) -> sparse.csr_array:
        """The values with one row for each of `genes`, empty where a gene is not covered."""
        pick = picking(self.genes.get_indexer(genes), len(self.genes)).T
        return (pick @ sparse.csr_array(self.values)).sorted_indices()

    def adjacency(self) -> sparse.csr_array:
        """A network's symmetric weights among its genes, each pair's strongest over edge types."""
        edges = sparse.coo_array(self.values)
        partner = self.genes.get_indexer([name.partition("\t")[0] for name in self.features])
        ends = partner.astype(edges.row.dtype)[edges.col]
        pairs = pd.DataFrame({"a": edges.row, "b": ends, "weight": edges.data}, copy=False)
        if pd.Index(partner).has_duplicates:
            pairs = pairs.groupby(["a", "b"], as_index=False, sort=False).max()
        shape = len(self.genes), len(self.genes)
        weights = sparse.csr_array((pairs["weight"], (pairs["a"], pairs["b"])), shape=shape)
        return weights.maximum(weights.T).tocsr()
