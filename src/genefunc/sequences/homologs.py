"""What a protein's homologs say of each term: their votes, weighted in several ways."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.sequences.kinship import SAME_SPECIES, ReferenceView
from genefunc.sequences.pairs import tally
from genefunc.sequences.reference import Aspect

COPY_IDENTITY, COPY_COVERAGE = 0.98, 0.9
_MEASURES = ("bits", "identity", "query_coverage", "subject_coverage")


class Hits:
    """A table of hits as arrays, by query and then by falling bit score."""

    def __init__(self, columns: Mapping[str, np.ndarray], n_proteins: int) -> None:
        self.columns, self.n_proteins = columns, n_proteins
        self.query, self.subject = columns["query"], columns["subject"]
        self.bits, self.identity = columns["bits"], columns["identity"]
        self.coverages = columns["query_coverage"], columns["subject_coverage"]
        self.starts = np.searchsorted(self.query, np.arange(n_proteins + 1))

    @classmethod
    def of(cls, table: pd.DataFrame, n_proteins: int) -> "Hits":
        """The order of the table's rows never matters."""
        columns = {name: table[name].to_numpy(np.int64) for name in ("query", "subject")}
        columns |= {name: table[name].to_numpy(np.float32) for name in _MEASURES}
        order = np.lexsort((columns["subject"], -columns["bits"], columns["query"]))
        return cls({name: values[order] for name, values in columns.items()}, n_proteins)

    def where(self, kept: np.ndarray) -> "Hits":
        return Hits({name: values[kept] for name, values in self.columns.items()}, self.n_proteins)

    def of_proteins(self, proteins: np.ndarray) -> "Hits":
        """The hits of some queries, which are numbered anew."""
        counts = np.diff(self.starts)[proteins]
        query = np.repeat(np.arange(len(proteins)), counts)
        rows = np.arange(len(query)) + (self.starts[proteins] + counts - counts.cumsum())[query]
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Hits(columns | {"query": query}, len(proteins))

    @property
    def rank(self) -> np.ndarray:
        return np.arange(len(self.query)) - self.starts[self.query]

    def are_copies(self, view: ReferenceView) -> np.ndarray:
        """Marks the hits that are the query's own record, under whatever ID."""
        same_species = view.closeness[view.reference.taxon_of[self.subject]] == SAME_SPECIES
        covered = np.minimum(*self.coverages) >= COPY_COVERAGE
        return same_species & covered & (self.identity >= COPY_IDENTITY)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each protein, the sum over its hits."""
        return np.bincount(self.query, values, self.n_proteins)

    def of_best(self, values: np.ndarray) -> np.ndarray:
        """For each protein, the value of its best hit, or 0."""
        return np.where(np.diff(self.starts) > 0, np.append(values, 0)[self.starts[:-1]], 0)

    def shares(self, weights: np.ndarray) -> np.ndarray:
        """The weights, scaled to sum to 1 for each protein."""
        return weights / self.total(weights)[self.query].clip(1e-30)

    def matrix(self, values: np.ndarray, n_subjects: int) -> sparse.csr_array:
        """Proteins by the reference's proteins."""
        parts = values.astype(np.float32), self.subject.astype("i4"), self.starts.astype("i4")
        return sparse.csr_array(parts, (self.n_proteins, n_subjects))


class Homologs:
    """The hits that are known in one aspect."""

    def __init__(self, view: ReferenceView, hits: Hits, aspect: Aspect) -> None:
        self.view, self.aspect = view, aspect
        self.hits = hits = hits.where(aspect.known[hits.subject])
        self.relative = hits.bits / hits.of_best(hits.bits)[hits.query].clip(1e-9)

    @cached_property
    def voters(self) -> sparse.csr_array:
        return self.hits.matrix(self.hits.shares(self.relative**3), len(self.aspect.known))

    @cached_property
    def vote(self) -> sparse.csr_array:
        """Proteins by terms: each term's share of the cubed bit scores."""
        return self.voters @ self.aspect.held

    def components(self, pairs: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Inputs by pairs, and inputs by proteins.

        The first of each is the square root of `vote`, and the strength of all hits together.
        """
        hits, relative, identity = self.hits, self.relative, self.hits.identity
        taxon = self.view.reference.taxon_of[hits.subject]
        closeness, size = self.view.closeness[taxon], self.aspect.sizes[hits.subject]
        coverage, strength = np.sqrt(np.multiply(*hits.coverages)), np.log1p(hits.bits) / 5
        # A species' best hit is its likeliest ortholog.
        leads = ~pd.Index(hits.query << 32 | taxon).duplicated()
        voting = [
            relative**3,
            relative,
            relative**10,
            relative**2 * 2.0 ** closeness.clip(max=4),
            relative**2 * leads,
            relative**2 / size,
            relative**2 * size,
            identity**4 * coverage**2,
        ]
        summed = [
            identity**2 * coverage,
            relative * leads,
            relative**2 * (closeness >= 2),
            relative**2 * (closeness == SAME_SPECIES),
            np.ones_like(relative),
        ]
        marks = [relative, identity, identity * coverage, strength, closeness / 4, size**-0.5]
        shares = [hits.shares(weights) for weights in voting]
        by_pair = tally(pairs, self.voters, self.aspect.labels, [*shares, *summed], marks)
        votes, sums = by_pair[: len(voting)], by_pair[len(voting) : len(voting) + len(summed)]
        np.sqrt(votes, out=votes)
        np.log(sums + 1, out=sums)
        by_protein = [
            *(np.log1p(hits.total(weights)) for weights in [*summed, voting[0]]),
            *map(hits.of_best, [identity, strength, closeness / 4, *hits.coverages]),
            hits.total(shares[0] * np.log(size)),
            hits.total(shares[0] * closeness.clip(max=4)),
        ]
        return by_pair, np.array(by_protein, np.float32)
