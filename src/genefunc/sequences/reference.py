"""Proteins, and the reference whose labels are carried over to them.

Hits are a table with a row for each pair that a search found. `query` and `subject` are positions
among the proteins searched and among the reference's. `identity`, `query_coverage` and
`subject_coverage` are fractions, and `bits` is the bit score.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.labels import Labels

Lineage = Mapping[int, str]
"""The rank of a taxon and of each of its ancestors, by NCBI's number, from the root down."""


@dataclass(frozen=True)
class Proteins:
    """Sequences in upper case, each with its ID and its taxon (0 if unknown)."""

    ids: pd.Index
    sequences: Sequence[str]
    taxa: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, positions: np.ndarray) -> "Proteins":
        sequences = [self.sequences[position] for position in positions]
        return Proteins(self.ids[positions], sequences, self.taxa[positions])


@dataclass(frozen=True)
class Aspect:
    """The reference's labels in one aspect. A protein with none says nothing about the aspect.

    Attributes
    ----------
    terms
        Positions in the reference's ontology, without the roots.
    labels
        Proteins by `terms`: how many of a protein's annotations lie at or below the term.
    """

    name: str
    terms: np.ndarray
    labels: sparse.csr_array

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of terms of each protein."""
        return np.diff(self.labels.indptr)

    @cached_property
    def known(self) -> np.ndarray:
        return self.sizes > 0


@dataclass(frozen=True)
class Reference:
    """Annotated proteins of any number of species. `labels.genes` are the proteins' IDs."""

    proteins: Proteins
    labels: Labels
    lineages: Mapping[int, Lineage]

    @cached_property
    def aspects(self) -> list[Aspect]:
        ontology, rows = self.labels.ontology, self.labels.annotations
        places = self.labels.genes.get_indexer(rows["gene"]), ontology.ids.get_indexer(rows["term"])
        shape = len(self.proteins), len(ontology.ids)
        stated = sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)
        support = stated @ ontology.ancestors
        names = ontology.terms["aspect"].mask(ontology.ids.isin(ontology.roots))
        return [
            Aspect(str(name), terms, support[:, terms].sorted_indices())
            for name, terms in sorted(names.groupby(names).indices.items())
        ]

    @cached_property
    def taxa(self) -> np.ndarray:
        """The distinct taxa, sorted."""
        return np.unique(self.proteins.taxa)

    @cached_property
    def taxon_of(self) -> np.ndarray:
        """Each protein's position in `taxa`."""
        return np.searchsorted(self.taxa, self.proteins.taxa)
