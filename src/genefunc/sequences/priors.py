"""How often each term occurs in the reference, from all of life down to the nearest relatives."""

import numpy as np

from genefunc.sequences.kinship import ReferenceView
from genefunc.sequences.reference import Aspect

CIRCLES = np.array([0, 1, 2, 3, 4, 8])
"""The least closeness of each circle of relatives."""
SATURATION = 1000
"""A species counts for at most this many proteins, or the best studied would speak for all."""
PULL = 60
"""A circle's frequencies start from those of the next wider, as if from this many proteins."""


def frequencies(view: ReferenceView, aspect: Aspect) -> np.ndarray:
    """`CIRCLES` by terms: the share of the proteins, known in the aspect, that have the term."""
    weights = view.visible_taxa * SATURATION / (aspect.known_by_taxon + SATURATION)
    weights = (weights[:, None] * (view.closeness[:, None] >= CIRCLES)).astype(np.float32)
    withheld = weights[view.reference.taxon_of[view.withheld]]
    holders = aspect.holders.T @ weights - aspect.held[view.withheld].T @ withheld
    totals = aspect.known_by_taxon @ weights - aspect.known[view.withheld] @ withheld
    shares = holders.clip(0) / max(totals[0], 1)
    for circle in range(1, len(CIRCLES)):
        start = PULL * shares[:, circle - 1]
        shares[:, circle] = (holders[:, circle].clip(0) + start) / (totals[circle] + PULL)
    return shares.T.astype(np.float32, order="C")
