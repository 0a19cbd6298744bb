"""How closely the reference's species are related to an organism, and which of them it may see."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from genefunc.sequences.reference import RANKS, Lineage, Reference, ranked

SAME_SPECIES = len(RANKS)


def closeness(reference: Reference, taxon: int, lineage: Lineage) -> np.ndarray:
    """For each of the reference's taxa, the deepest rank shared: 1 is the domain, and 0 none."""
    own = ranked(taxon, lineage)
    shared = (reference.ranks == own) & (own != 0)
    return (shared * np.arange(1, len(RANKS) + 1)).max(axis=1)


@dataclass(frozen=True)
class ReferenceView:
    """The reference as one organism sees it.

    Attributes
    ----------
    closeness
        Of each of the reference's taxa.
    hidden_from
        Taxa that are at least this close are hidden. By default none is.
    withheld
        Single proteins that count in no frequency, because they are the ones being predicted.
    """

    reference: Reference
    closeness: np.ndarray
    hidden_from: int = SAME_SPECIES + 1
    withheld: np.ndarray = field(default_factory=lambda: np.zeros(0, int))

    @classmethod
    def of(cls, reference: Reference, taxon: int, lineage: Lineage) -> "ReferenceView":
        return cls(reference, closeness(reference, taxon, lineage))

    @cached_property
    def visible_taxa(self) -> np.ndarray:
        return self.closeness < self.hidden_from

    @cached_property
    def relatives(self) -> np.ndarray:
        """How many visible proteins are at least as close as 0, 1, ... `SAME_SPECIES`."""
        sizes = self.reference.taxon_sizes * self.visible_taxa
        return np.bincount(self.closeness, sizes, SAME_SPECIES + 1)[::-1].cumsum()[::-1]

    @property
    def nearest(self) -> int:
        """The deepest rank within which a useful part of the reference lies."""
        enough = min(1500, self.relatives[0] / 10)
        return int(np.flatnonzero(self.relatives >= enough)[-1])
