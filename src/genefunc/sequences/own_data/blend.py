"""Let each source of evidence adjust the probabilities from homologs, and record what it did."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.learners.products import compact
from genefunc.model.ontology import Ontology
from genefunc.progress import track
from genefunc.sequences.model import LEAST_PROBABILITY, OWN_RECORD
from genefunc.sequences.outcomes import promise
from genefunc.sequences.pairs import at_least, consistent, rows_of, valued

GENES_PER_BLOCK = 256
NOTABLE = 0.05
"""The least change of a probability that the evidence names."""
SURELY = 0.97
SUPPORT = {"source": str, "via": str, "neighbour": "int32"}


@dataclass(frozen=True)
class Genome:
    """A study's genes, and what their homologs suggest.

    Attributes
    ----------
    ontology
        The scored terms alone. A root has no probability, and would cap all below it.
    carried, ruled_out
        Genes by the ontology's terms: the probabilities, and what a gene's organism cannot have.
    """

    genes: pd.Index
    ontology: Ontology
    carried: sparse.csr_array
    hits: pd.DataFrame
    ruled_out: sparse.csr_array

    @cached_property
    def aspects(self) -> np.ndarray:
        """Each term's, as a number."""
        return pd.factorize(self.ontology.terms["aspect"], sort=True)[0]

    @cached_property
    def promises(self) -> np.ndarray:
        """Aspects by genes: the F that the probabilities lead one to expect."""
        count = self.aspects.max() + 1
        return np.array([promise(self.carried[:, self.aspects == n]) for n in range(count)], "f4")

    def confident(self, covered: np.ndarray) -> np.ndarray:
        """The covered genes that have a homolog, those that promise most first."""
        has_homolog = np.bincount(self.hits["query"], minlength=len(self.genes)) > 0
        genes = np.flatnonzero(has_homolog & covered)
        order = np.argsort(-self.promises[:, genes].mean(axis=0), kind="stable")
        return genes[order]


class Opinion(Protocol):
    """What a source says of a block of genes. Pairs are given by their rows and their terms."""

    @property
    def proposed(self) -> sparse.csr_array:
        """Marks the pairs that are worth scoring."""

    def adjusted(self, rows: np.ndarray, terms: np.ndarray, before: np.ndarray) -> np.ndarray:
        """The pairs' new probabilities."""

    def reasons(self, rows: np.ndarray, terms: np.ndarray, rose: np.ndarray) -> pd.DataFrame:
        """For each pair, the `source`, and a domain as `via` or a gene as `neighbour`, or -1."""


class Source(Protocol):
    def opinion(self, genes: np.ndarray) -> Opinion: ...

    def summary(self) -> pd.DataFrame:
        """Each `source` by name, with the number of `genes` that it covers."""


def blend(genome: Genome, sources: Sequence[Source]) -> tuple[sparse.csr_array, pd.DataFrame]:
    """The new probabilities, and each notable `change` of a `gene` and `term` with its reasons.

    No term exceeds a parent, and a protein keeps what the reference says of its very self.
    """
    count, ancestors = len(genome.genes), compact(genome.ontology.ancestors)
    scores, support = [], []
    starts = range(0, count, GENES_PER_BLOCK)
    for start in track(starts, "Adding the genome's own data", "blocks"):
        genes = np.arange(start, min(start + GENES_PER_BLOCK, count))
        carried, opinions = genome.carried[genes], [source.opinion(genes) for source in sources]
        pairs = sum((opinion.proposed @ ancestors for opinion in opinions), carried)
        pairs = (pairs.astype(bool) > genome.ruled_out[genes]).sorted_indices()
        rows, terms = rows_of(pairs), pairs.indices
        steps = [carried.toarray()[rows, terms]]
        for opinion in opinions:
            highest = np.maximum(steps[-1], SURELY)
            steps.append(opinion.adjusted(rows, terms, steps[-1]).clip(0, highest))
        repaired = consistent(valued(pairs, steps[-1].astype(np.float32)), genome.ontology)
        final = np.where(steps[0] >= np.float32(OWN_RECORD), steps[0], repaired)
        scores.append(at_least(valued(pairs, final), LEAST_PROBABILITY))

        # What the repair changed is put down to the source that moved the pair most.
        changes = np.diff(steps, axis=0)
        changes[np.abs(changes).argmax(axis=0), np.arange(len(rows))] += final - steps[-1]
        for opinion, change in zip(opinions, changes, strict=True):
            at = np.flatnonzero(np.abs(change) >= NOTABLE)
            reasons = opinion.reasons(rows[at], terms[at], change[at] > 0).astype(SUPPORT)
            places = {"gene": genes[rows[at]], "term": genome.ontology.ids[terms[at]]}
            support.append(reasons.assign(**places, change=change[at].astype(np.float32)))
    return sparse.vstack(scores, "csr", np.float32), pd.concat(support, ignore_index=True)
