"""A Bayes net over terms: a term is true if a child is, and otherwise with its own probability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

PSEUDO_COUNT = 0.5


def members(bits: int) -> Iterator[int]:
    """The positions of the ones in a bit set."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def bit_set(marked: np.ndarray) -> int:
    return int.from_bytes(np.packbits(marked, bitorder="little").tobytes(), "little")


@dataclass(frozen=True)
class Net:
    """Nodes are numbered from zero.

    Attributes
    ----------
    above
        For each node, the bit set of all its ancestors in the net.
    leak
        For each node, the probability that it is true when none of its children is.
    """

    above: tuple[int, ...]
    leak: tuple[float, ...]

    @classmethod
    def fit(cls, above: Sequence[int], positive: Sequence[int], labelled: Sequence[int]) -> "Net":
        """Count the leaks, given each node's positive and labelled genes as bit sets."""
        explained = [0] * len(above)
        for node, ancestors in enumerate(above):
            for ancestor in members(ancestors):
                explained[ancestor] |= positive[node]
        leak = (
            ((has & ~below).bit_count() + PSEUDO_COUNT)
            / ((known & ~below).bit_count() + 2 * PSEUDO_COUNT)
            for has, known, below in zip(positive, labelled, explained, strict=True)
        )
        return cls(tuple(above), tuple(leak))

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Each child with each of its nearest ancestors."""
        edges = []
        for child, ancestors in enumerate(self.above):
            farther = 0
            for ancestor in members(ancestors):
                farther |= self.above[ancestor]
            edges += [(child, parent) for parent in members(ancestors & ~farther)]
        return edges
