"""The usual ways to copy labels from hits. Each gives proteins by the reference's terms."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.sequences.homologs import Hits
from genefunc.sequences.pairs import at_least, widened
from genefunc.sequences.reference import Reference

LEAST_SCORE = 0.01


def best_hit(reference: Reference, n_proteins: int, hits: pd.DataFrame) -> sparse.csr_array:
    """The terms of the best hit that is known in each aspect, scored by its identity."""
    return _copied(reference, Hits.of(hits, n_proteins), by_vote=False)


def homology(reference: Reference, n_proteins: int, hits: pd.DataFrame) -> sparse.csr_array:
    """Each term's share of the bit scores of the hits that are known in its aspect."""
    return _copied(reference, Hits.of(hits, n_proteins), by_vote=True)


def _copied(reference: Reference, hits: Hits, by_vote: bool) -> sparse.csr_array:
    parts = []
    for aspect in reference.aspects:
        known = hits.where(aspect.known[hits.subject])
        voters = known if by_vote else known.where(known.rank == 0)
        weights = voters.shares(voters.bits) if by_vote else voters.identity
        scores = voters.matrix(weights, len(reference.proteins)) @ aspect.held
        np.minimum(scores.data, 1, out=scores.data)
        parts.append(at_least(scores, LEAST_SCORE))
    return widened(parts, reference.aspects, len(reference.labels.ontology.ids)).sorted_indices()
