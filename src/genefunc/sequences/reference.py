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

from genefunc.model.go import PROTEIN_BINDING
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology

Lineage = Mapping[int, str]
"""The rank of a taxon and of each of its ancestors, by NCBI's number, from the root down."""
RANKS = ("domain", "kingdom", "phylum", "class", "order", "family", "genus", "species")


def ranked(taxon: int, lineage: Lineage) -> np.ndarray:
    """The ancestor at each of `RANKS`, or 0. A taxon that no species holds counts as one."""
    found = {rank.replace("superkingdom", "domain"): node for node, rank in lineage.items()}
    found.setdefault("species", -1 - taxon)
    return np.array([found.get(rank, 0) for rank in RANKS])


@dataclass(frozen=True)
class Proteins:
    """Sequences in upper case, each with its ID and its taxon (0 if unknown).

    `embeddings` are their vectors from a language model, if one is used: NaN where there is none.
    """

    ids: pd.Index
    sequences: Sequence[str]
    taxa: np.ndarray
    embeddings: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, positions: np.ndarray) -> "Proteins":
        sequences = [self.sequences[position] for position in positions]
        embeddings = None if self.embeddings is None else self.embeddings[positions]
        return Proteins(self.ids[positions], sequences, self.taxa[positions], embeddings)


@dataclass(frozen=True)
class Aspect:
    """The reference's labels in one aspect. A protein with none says nothing about the aspect.

    Attributes
    ----------
    terms
        Positions in the reference's ontology, without the roots.
    ontology
        Of these terms alone.
    labels
        Proteins by `terms`: how many of a protein's annotations lie at or below the term.
    taxa
        The reference's taxa by its proteins: 1 where the protein is the taxon's.
    """

    name: str
    terms: np.ndarray
    ontology: Ontology
    labels: sparse.csr_array
    taxa: sparse.csr_array

    @cached_property
    def held(self) -> sparse.csr_array:
        """Proteins by `terms`: 1 where the protein has the term."""
        return self.labels.sign()

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of terms of each protein."""
        return np.diff(self.labels.indptr)

    @cached_property
    def known(self) -> np.ndarray:
        return self.sizes > 0

    @cached_property
    def known_by_taxon(self) -> np.ndarray:
        return self.taxa @ self.known

    @cached_property
    def holders(self) -> sparse.csr_array:
        """Taxa by `terms`: the number of proteins."""
        return self.taxa @ self.held


@dataclass(frozen=True)
class Reference:
    """Annotated proteins of any number of species. `labels.genes` are the proteins' IDs."""

    proteins: Proteins
    labels: Labels
    lineages: Mapping[int, Lineage]

    @cached_property
    def aspects(self) -> list[Aspect]:
        ontology, rows = self.labels.ontology, self.labels.annotations
        rows = rows[rows["term"] != PROTEIN_BINDING].drop_duplicates(["gene", "term", "evidence"])
        genes = self.labels.genes.get_indexer(rows["gene"]).astype(np.int32)
        places = genes, ontology.ids.get_indexer(rows["term"]).astype(np.int32)
        shape = len(self.proteins), len(ontology.ids)
        stated = sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)
        support = stated @ ontology.ancestors
        names = ontology.terms["aspect"].mask(ontology.is_root)
        taxa = sparse.eye_array(len(self.taxa), dtype=np.float32, format="csr")[self.taxon_of].T
        aspects = []
        for name, terms in sorted(names.groupby(names).indices.items()):
            own = Ontology(ontology.terms.iloc[terms], ontology.parents[terms][:, terms])
            labels = support[:, terms].sorted_indices()
            aspects.append(Aspect(str(name), terms, own, labels, taxa.tocsr()))
        return [aspect for aspect in aspects if aspect.labels.nnz]

    @cached_property
    def taxa(self) -> np.ndarray:
        """The distinct taxa, sorted."""
        return np.unique(self.proteins.taxa)

    @cached_property
    def taxon_of(self) -> np.ndarray:
        """Each protein's position in `taxa`."""
        return np.searchsorted(self.taxa, self.proteins.taxa)

    @cached_property
    def taxon_sizes(self) -> np.ndarray:
        return np.bincount(self.taxon_of)

    @cached_property
    def ranks(self) -> np.ndarray:
        """`taxa` by `RANKS`."""
        return np.array([ranked(taxon, self.lineages.get(taxon, {})) for taxon in self.taxa])
