"""Terms, and the is_a and part_of edges between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse


@dataclass(frozen=True)
class Ontology:
    """An acyclic graph of live terms, with no edge across aspects.

    Attributes
    ----------
    terms
        Indexed by sorted term ID, with the columns `name`, `aspect`, `do_not_annotate` and
        `former_ids` (the merged and replaced IDs, joined by `|`).
    parents
        Boolean, terms by terms: a row marks that term's parents.
    """

    terms: pd.DataFrame
    parents: sparse.csr_array

    @classmethod
    def from_edges(cls, terms: pd.DataFrame, edges: pd.DataFrame) -> "Ontology":
        """Build from a table of terms and a table with the columns `child` and `parent`."""
        terms = terms.sort_index().rename_axis("term")
        ends = terms.index.get_indexer(edges["child"]), terms.index.get_indexer(edges["parent"])
        shape = len(terms), len(terms)
        return cls(terms, sparse.csr_array((np.ones(len(edges), bool), ends), shape=shape))

    @property
    def ids(self) -> pd.Index:
        return self.terms.index

    @property
    def edges(self) -> pd.DataFrame:
        child, parent = self.parents.nonzero()
        return pd.DataFrame({"child": self.ids[child], "parent": self.ids[parent]})

    @property
    def is_root(self) -> np.ndarray:
        return np.diff(self.parents.indptr) == 0

    @property
    def roots(self) -> pd.Index:
        return self.ids[self.is_root]

    @property
    def current_ids(self) -> dict[str, str]:
        """The live term for each of the `former_ids`."""
        former = self.terms["former_ids"].str.split("|").explode().loc[lambda ids: ids != ""]
        return dict(zip(former, former.index, strict=True))

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """Boolean, terms by terms: a row marks the term itself and all that lie above it."""
        reached = frontier = sparse.eye_array(len(self.terms), dtype=bool, format="csr")
        while frontier.nnz:
            frontier = (frontier @ self.parents) > reached
            reached = reached + frontier
        return reached

    @cached_property
    def above(self) -> sparse.csr_array:
        """As `ancestors`, without the term itself."""
        return self.ancestors > sparse.eye_array(len(self.terms), dtype=bool, format="csr")

    def with_ancestors(self, ids: Iterable[str]) -> "Ontology":
        """The given terms and all above them."""
        kept = self.ids.isin(list(ids))
        while (missing := (kept @ self.parents) & ~kept).any():
            kept |= missing
        return Ontology(self.terms[kept], self.parents[kept][:, kept])

    def joined(self, other: "Ontology") -> "Ontology":
        """The terms of two parts of one ontology, each of which holds its terms' ancestors."""
        if (more := other.terms[~other.ids.isin(self.ids)]).empty:
            return self
        edges = pd.concat([self.edges, other.edges]).drop_duplicates()
        return Ontology.from_edges(pd.concat([self.terms, more]), edges)

    def among(self, ids: Iterable[str]) -> "Ontology":
        """The given terms alone, each joined to the nearest of them that lie above it."""
        kept = self.ids.isin(list(ids))
        above = self.above[kept][:, kept]
        return Ontology(self.terms[kept], (above > above @ above).sorted_indices())
