"""Stratified bootstraps that depend on the seed and the genes' IDs alone.

Each gene has a Poisson count for each round, made from its ID. For a term, random draws are then
added to or taken from each class until it has as many draws as genes. That gives the multinomial
distribution of the classic bootstrap for the square root of the work.
"""

import hashlib
import math
from collections.abc import Iterable

import numpy as np

from genefunc.learners.compiled.lanes import WIDTH, inlined, kernel, load, store, table

_MOST_DRAWS = 7
_POISSON_CDF = np.cumsum([math.exp(-1) / math.factorial(k) for k in range(_MOST_DRAWS)])
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def gene_keys(gene_ids: Iterable[object], seed: int) -> np.ndarray:
    digests = (hashlib.blake2b(f"{seed}:{gene}".encode(), digest_size=8) for gene in gene_ids)
    return np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")


@inlined
def random_bits(key: int, counter: int) -> np.uint64:
    """Output number `counter` of the SplitMix64 generator that starts at `key`."""
    bits = np.uint64(key) + np.uint64(counter + 1) * _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def below(bits: np.uint64, limit: int) -> np.int64:
    """A number under `limit`, from the upper half of `bits`."""
    return np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


@inlined
def shuffle(items: np.ndarray, key: int) -> None:
    for at in range(1, len(items)):
        other = np.uint64(below(random_bits(key, at), at + 1))
        items[at], items[other] = items[other], items[at]


@kernel
def _fill_poisson(keys: np.ndarray, first_round: int, counts: np.ndarray) -> None:
    for gene in range(len(keys)):
        for lane in range(WIDTH):
            uniform = below(random_bits(keys[gene], first_round + lane), 2**31) / 2**31
            count = 0
            for k in range(_MOST_DRAWS):
                count += uniform > _POISSON_CDF[k]
            counts[gene, lane] = count


@kernel
def _stratify(
    members: np.ndarray,
    keys: np.ndarray,
    first_round: int,
    rounds: int,
    counts: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Give a class as many draws as members. Member k sits out round k modulo `rounds`."""
    size = len(members)
    n_lanes = min(WIDTH, rounds - first_round)
    for lane in range(n_lanes):
        for member in range(first_round + lane, size, rounds):
            counts[members[member], lane] = 0
    total = load(totals, 0) * 0
    for member in range(size):
        total = total + load(counts, members[member])
    store(totals, 0, total)

    for lane in range(n_lanes):
        this_round = first_round + lane
        if size == 0 or (size == 1 and this_round == 0):
            continue
        stream = random_bits(keys[members[0]], -2 - this_round)
        missing, tries = size - int(totals[0, lane]), 0
        while missing:
            bits = random_bits(stream, tries)
            tries += 1
            member = below(bits, size)
            gene = members[member]
            if missing < 0:
                # A gene loses a draw in proportion to the draws that it has.
                taken = np.int64(bits & np.uint64(7)) < counts[gene, lane]
                counts[gene, lane] -= taken
                missing += taken
            elif member % rounds != this_round:
                counts[gene, lane] += 1
                missing -= 1


class Bootstraps:
    """The draws of `rounds` rounds, in groups of `WIDTH`, for genes with the given rising keys."""

    def __init__(self, keys: np.ndarray, rounds: int) -> None:
        self.keys, self.rounds = keys, rounds
        self.groups = [range(at, min(at + WIDTH, rounds)) for at in range(0, rounds, WIDTH)]
        self._poisson = np.empty((len(self.groups), len(keys), WIDTH), np.uint8)
        for group, counts in zip(self.groups, self._poisson, strict=True):
            _fill_poisson(keys, group.start, counts)
            counts[:, len(group) :] = 0

    def draw(self, labels: np.ndarray, group: range, counts: np.ndarray) -> None:
        """Fill `counts`, genes by lanes, with how often each gene is drawn; unlabelled, never."""
        counts[:] = self._poisson[group.start // WIDTH]
        counts[labels < 0] = 0
        for label in (0, 1):
            members = np.flatnonzero(labels == label)
            _stratify(members, self.keys, group.start, self.rounds, counts, table(1))
