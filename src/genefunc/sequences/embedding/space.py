"""The reference's proteins in the space of a language model, with the heads fitted there."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import linalg

from genefunc.sequences.embedding.head import Head
from genefunc.sequences.kinship import ReferenceView
from genefunc.sequences.reference import Aspect, Reference

DIMENSIONS = 512
SEARCHED_DIMENSIONS = 128
SEARCH_RADIUS = 0.75
"""It sets how much a neighbour's kinship counts against its distance."""
WHITENING = 0.25
"""Each principal axis is divided by this power of its variance: half-way to making all alike."""
MOST_FOR_AXES = 20_000
WORTH_KEEPING = 2000
"""A head without at least this many proteins takes long enough to fit that it is kept."""


@dataclass(frozen=True)
class Space:
    """A protein's place has length 1, or is 0 if the protein has no vector.

    Attributes
    ----------
    centre, axes
        From vectors to places. No label has a say in them.
    places
        Those of the reference's proteins.
    heads
        By aspect.
    """

    centre: np.ndarray
    axes: np.ndarray
    places: np.ndarray
    heads: dict[str, Head]
    _refitted: dict[tuple[str, bytes], Head] = field(default_factory=dict, repr=False)

    @classmethod
    def fit(cls, reference: Reference, vectors: np.ndarray) -> "Space":
        sample = vectors[:: 1 + len(vectors) // MOST_FOR_AXES].astype(np.float32)
        sample = sample[~np.isnan(sample[:, 0])]
        centre, spread = sample.mean(axis=0), sample.std(axis=0)
        scale = np.divide(1, spread, np.zeros_like(spread), where=spread > 1e-5 * np.abs(centre))
        standard = (sample - centre) * scale
        kept = max(len(centre) - DIMENSIONS, 0), len(centre) - 1
        variances, axes = linalg.eigh(standard.T @ standard / len(sample), subset_by_index=kept)
        axes = (scale[:, None] * axes * variances.clip(1e-3) ** -WHITENING)[:, ::-1].copy()
        # Rounded as they will be stored.
        places = _placed(vectors, centre, axes).astype(np.float16).astype(np.float32)
        heads = {aspect.name: Head.fit(aspect, places) for aspect in reference.aspects}
        return cls(centre, axes, places, heads)

    def place(self, vectors: np.ndarray) -> np.ndarray:
        return _placed(vectors, self.centre, self.axes)

    @cached_property
    def searched(self) -> np.ndarray:
        """What `for_search` gives. A last column moves proteins with no vector out of reach."""
        searched = for_search(self.places)
        searched[:, -1] = 10 * ~self.places.any(axis=1)
        return searched

    def head(self, view: ReferenceView, aspect: Aspect) -> Head:
        """Fitted to the species that the view may see."""
        if view.visible_taxa.all():
            return self.heads[aspect.name]
        key = aspect.name, view.visible_taxa.tobytes()
        if (head := self._refitted.get(key)) is None:
            hidden = ~view.visible_taxa[view.reference.taxon_of]
            head = self.heads[aspect.name].without(aspect, self.places, hidden)
            if hidden.sum() >= WORTH_KEEPING:
                self._refitted[key] = head
        return head

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {"centre": self.centre, "axes": self.axes, "places": self.places.astype("f2")}
        for number, head in enumerate(self.heads.values()):
            arrays |= {f"{part}{number}": getattr(head, part) for part in _HEAD}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], aspects: list[str]) -> "Space":
        heads = {
            name: Head(*(arrays[f"{part}{number}"] for part in _HEAD))
            for number, name in enumerate(aspects)
        }
        return cls(arrays["centre"], arrays["axes"], arrays["places"].astype(np.float32), heads)


_HEAD = "terms", "gram", "products"


def for_search(places: np.ndarray) -> np.ndarray:
    """The leading axes alone find the neighbours almost as well, and much faster."""
    return np.pad(SEARCH_RADIUS * _of_length_one(places[:, :SEARCHED_DIMENSIONS]), [(0, 0), (0, 1)])


def _placed(vectors: np.ndarray, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
    blocks = np.array_split(vectors, 1 + len(vectors) // 2000)
    return np.vstack([_of_length_one(np.nan_to_num((block - centre) @ axes)) for block in blocks])


def _of_length_one(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
