"""Approximate reducts and their votes, on sets of genes kept as bits.

A condition is a template on an interval, numbered `4 * interval + template`. A rule is a row of
conditions, rising and padded with 0: the condition that every gene meets.
"""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic

LONGEST = 8
"""The most conditions in a rule."""
_ONE = np.uint64(1)
_OPTIONS: Any = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
_kernel = njit(**_OPTIONS)


def as_bits(marks: np.ndarray) -> np.ndarray:
    """Booleans as 64-bit words along the last axis."""
    padding = [(0, 0)] * (marks.ndim - 1) + [(0, -marks.shape[-1] % 64)]
    packed = np.packbits(np.pad(marks, padding), axis=-1, bitorder="little")
    return np.ascontiguousarray(packed).view(np.uint64)


def condition_bits(codes: np.ndarray) -> np.ndarray:
    """For each condition, the genes that meet it."""
    bits = np.zeros((1 + 4 * codes.shape[1], -(-len(codes) // 64)), np.uint64)
    bits[0] = as_bits(np.ones(len(codes), bool))
    for template in (1, 2, 3):
        bits[template::4] = as_bits(np.equal(codes.T, template))
    return bits


def _count_ones(_typing: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


_ones: Any = intrinsic(_count_ones)


@njit(inline="always")
def _narrow(genes: np.ndarray, condition: np.ndarray, kept: np.ndarray) -> int:
    """Put the genes that meet the condition in `kept`, and count them."""
    count = np.uint64(0)
    for word in range(len(genes)):
        both = genes[word] & condition[word]
        kept[word] = both
        count += _ones(both)
    return np.int64(count)  # type: ignore[return-value]


@_kernel
def find_reducts(
    bits: np.ndarray,
    conditions: np.ndarray,
    starts: np.ndarray,
    seeds: np.ndarray,
    others: np.ndarray,
    discerned: float,
    scratch: np.ndarray,
    rules: np.ndarray,
) -> None:
    """Fill `rules`, members by searches by `LONGEST`; a failed search leaves its row 0.

    Member m meets `conditions[starts[m]:starts[m + 1]]`. A reduct is a minimal part of them that
    tells it from the share `discerned` of those `others` from which all of them together do. Each
    search takes conditions in a random order until they suffice, and drops those it can spare.
    """
    depth = len(scratch) - 2
    left, trial = scratch[depth], scratch[depth + 1]
    total = _narrow(others, bits[0], scratch[0])
    for member in range(len(seeds)):
        own, state = conditions[starts[member] : starts[member + 1]], seeds[member]
        alike = _narrow(others, bits[0], left)
        for condition in own:
            alike = _narrow(left, bits[condition], left)
            if alike == 0:
                break
        allowed = alike + int((1 - discerned) * (total - alike) + 1e-9)
        for rule in rules[member]:
            # Taken conditions move to the front of `own`; scratch[k] is what the first k leave.
            taken, count = 0, total
            for tried in range(len(own)):
                if count <= allowed or taken == depth - 1:
                    break
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                pick = tried + np.int64(state >> np.uint64(33)) % (len(own) - tried)
                own[tried], own[pick] = own[pick], own[tried]
                fewer = _narrow(scratch[taken], bits[own[tried]], scratch[taken + 1])
                if fewer < count:
                    own[taken], own[tried] = own[tried], own[taken]
                    taken, count = taken + 1, fewer
            if count > allowed:
                continue
            length = 0
            _narrow(others, bits[0], left)
            for k in range(taken - 1, -1, -1):
                if _narrow(scratch[k], left, trial) > allowed:
                    if length == LONGEST:
                        rule[0] = 0
                        break
                    _narrow(left, bits[own[k]], left)
                    place, length = length, length + 1
                    while place and rule[place - 1] > own[k]:
                        rule[place] = rule[place - 1]
                        place -= 1
                    rule[place] = own[k]


@_kernel
def find_matches(bits: np.ndarray, rules: np.ndarray, matches: np.ndarray) -> None:
    """Fill `matches` with the genes that meet all the conditions of each rule."""
    for r in range(len(rules)):
        _narrow(bits[0], bits[rules[r, 0]], matches[r])
        for k in range(1, LONGEST):
            if rules[r, k]:
                _narrow(matches[r], bits[rules[r, k]], matches[r])


@_kernel
def add_votes(
    matches: np.ndarray, weights: np.ndarray, voters: np.ndarray, votes: np.ndarray
) -> None:
    """Give each rule's weight to those of its genes that are among `voters`."""
    for r in range(len(matches)):
        for word in range(len(voters)):
            genes = matches[r, word] & voters[word]
            while genes:
                rest = genes & (genes - _ONE)
                votes[64 * word + np.int64(_ones((genes ^ rest) - _ONE))] += weights[r]
                genes = rest
