"""The local subgraphs of Guan et al. (2008), within which the hierarchy corrects the SVMs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd
from scipy import sparse

from genefunc.model.ontology import Ontology


class Subgraph(NamedTuple):
    """Sorted terms, each with the bit set of its ancestors among them."""

    terms: tuple[str, ...]
    above: tuple[int, ...]


class Neighbourhoods:
    """Cuts subgraphs of at most `max_terms` from an ontology.

    Where not all of a generation fit, those with more genes go first, and then those of lower ID.
    """

    def __init__(self, ontology: Ontology, sizes: pd.Series, max_terms: int) -> None:
        self.max_terms = max_terms
        self._ids = ontology.ids.tolist()
        self._sizes = sizes.to_dict()
        self._parents = self._lists(ontology.parents)
        self._children = self._lists(ontology.parents.T.tocsr())
        self._ancestors = {term: set(up) for term, up in self._lists(ontology.ancestors).items()}

    def markov_blanket(self, term: str) -> Subgraph:
        """The term, its parents, its children, and then its parents' other children."""
        parents = self._parents[term]
        siblings = self._largest_first(c for parent in parents for c in self._children[parent])
        nearest = dict.fromkeys([term, *parents, *self._children[term], *siblings])
        return self.subgraph(list(nearest)[: self.max_terms])

    def descendants(self, term: str) -> Subgraph:
        """The term and what lies below it, breadth first."""
        found, generation = {term: None}, [term]
        while generation and len(found) < self.max_terms:
            below = (child for parent in generation for child in self._children[parent])
            generation = self._largest_first(child for child in below if child not in found)
            found |= dict.fromkeys(generation)
        return self.subgraph(list(found)[: self.max_terms])

    def subgraph(self, terms: Sequence[str]) -> Subgraph:
        bits = {term: 1 << node for node, term in enumerate(sorted(terms))}
        above = (
            sum(bits[ancestor] for ancestor in self._ancestors[term] & bits.keys()) - bit
            for term, bit in bits.items()
        )
        return Subgraph(tuple(bits), tuple(above))

    def _largest_first(self, terms: Iterable[str]) -> list[str]:
        return sorted(set(terms), key=lambda term: (-self._sizes[term], term))

    def _lists(self, marked: sparse.csr_array) -> dict[str, list[str]]:
        rows = zip(self._ids, marked.tolil().rows, strict=True)
        return {term: self._largest_first(self._ids[i] for i in row) for term, row in rows}


def subgraphs_of(table: pd.DataFrame) -> list[Subgraph]:
    rows = zip(table["terms"], table["above"], strict=True)
    return [Subgraph(tuple(terms), tuple(above.tolist())) for terms, above in rows]
