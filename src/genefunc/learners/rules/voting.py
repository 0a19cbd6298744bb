"""Rules for one process at a time, and the share of the votes that they give each gene."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from genefunc.learners.rules.reducts import (
    LONGEST,
    add_votes,
    as_bits,
    condition_bits,
    find_matches,
    find_reducts,
)
from genefunc.learners.rules.templates import Templates

FOLDS = 5
BACKGROUND_GENES = 500
EVEN_VOTES = 0.01
"""Added to both sides, so that a gene that few rules match stays near an even share."""
_SEARCH_DEPTH = 32


class Rules(NamedTuple):
    """Distinct rules, with the number of members and of other genes that each one matches."""

    conditions: np.ndarray
    support: np.ndarray
    errors: np.ndarray


class Voters:
    """Genes described by their templates, among which rules are found and votes are cast."""

    def __init__(self, codes: np.ndarray) -> None:
        self.codes, self.bits = codes, condition_bits(codes)

    def matches(self, conditions: np.ndarray) -> np.ndarray:
        """For each rule, its genes as bits."""
        matches = np.empty((len(conditions), self.bits.shape[1]), np.uint64)
        find_matches(self.bits, conditions, matches)
        return matches

    def votes(self, rules: Rules, among: np.ndarray | None = None) -> np.ndarray:
        """Each rule casts its support. A gene gets the part of all votes that its rules cast."""
        votes = np.zeros(len(self.codes))
        voters = self.bits[0] if among is None else as_bits(among)
        add_votes(self.matches(rules.conditions), rules.support.astype(float), voters, votes)
        return votes / max(rules.support.sum(), 1)


class Inducer(Voters):
    """Finds rules. `keys` holds each gene's random number, as `profile_keys` gives them."""

    def __init__(
        self, codes: np.ndarray, keys: np.ndarray, discerned: float, searches: int
    ) -> None:
        super().__init__(codes)
        self.keys, self.discerned, self.searches = keys, discerned, searches
        self.folds = (keys >> np.uint64(32)) % np.uint64(FOLDS)
        self._own = [
            (4 * np.flatnonzero(row) + row[row > 0]).astype(np.int32) for row in self.codes
        ]
        self._scratch = np.empty((_SEARCH_DEPTH, self.bits.shape[1]), np.uint64)

    def rules(self, members: np.ndarray, others: np.ndarray) -> Rules:
        """Minimal rules that tell the marked members from the marked others."""
        rows, other_bits = np.flatnonzero(members), as_bits(others)
        own = [np.zeros(0, np.int32), *(self._own[row] for row in rows)]
        starts = np.cumsum([len(conditions) for conditions in own])
        found = np.zeros((len(rows), self.searches, LONGEST), np.int32)
        given = np.concatenate(own), starts, self.keys[rows], other_bits, float(self.discerned)
        find_reducts(self.bits, *given, self._scratch, found)
        as_bytes = found[found[..., 0] > 0].view(f"V{found.itemsize * LONGEST}")
        conditions = np.unique(as_bytes).view(np.int32).reshape(-1, LONGEST)
        matches = self.matches(conditions)
        support, errors = (
            np.bitwise_count(matches & genes).sum(axis=1, dtype=np.int64)
            for genes in (as_bits(members), other_bits)
        )
        return Rules(conditions, support, errors)

    @cached_property
    def background(self) -> Rules:
        """The rules of genes at large, which vote against every process. They see no label."""
        drawn = self.keys <= np.sort(self.keys)[:BACKGROUND_GENES][-1]
        return self.rules(drawn, np.ones(len(drawn), bool))

    @cached_property
    def against(self) -> np.ndarray:
        return self.votes(self.background)

    def cross_fitted(self, states: np.ndarray) -> np.ndarray:
        """Each gene's share, from rules that saw no label of its fold.

        `states` is 1 for a member, 0 for another gene and -1 for an unlabelled one, which all
        labels vote on.
        """
        shares = np.full(len(states), 0.5)
        labelled = states >= 0
        for scored in [*(labelled & (self.folds == fold) for fold in range(FOLDS)), ~labelled]:
            if scored.any():
                rules = self.rules((states == 1) & ~scored, (states == 0) & ~scored)
                if len(rules.support):
                    shares[scored] = share(self.votes(rules, scored), self.against)[scored]
        return shares


def inducer_of(
    profiles: np.ndarray,
    series: Sequence[str],
    discerned: float,
    searches: int,
    seed: int,
    **thresholds: Any,
) -> Inducer:
    codes = Templates(**thresholds).match(profiles, series)
    return Inducer(codes, profile_keys(profiles, seed), discerned, searches)


def share(votes: np.ndarray, against: np.ndarray) -> np.ndarray:
    """The portion of a gene's votes that go to the process. One half says nothing either way."""
    return (votes + EVEN_VOTES) / (votes + against + 2 * EVEN_VOTES)


def profile_keys(profiles: np.ndarray, seed: int) -> np.ndarray:
    """A random number for each row, from its values alone: copies of a gene share a fold."""
    rows = np.nan_to_num(profiles.astype("<f4"), nan=np.inf) + np.float32(0)
    salt = str(seed).encode()
    digests = (hashlib.blake2b(row.tobytes(), digest_size=8, key=salt).digest() for row in rows)
    return np.frombuffer(b"".join(digests), "<u8").copy()


def balanced_threshold(shares: np.ndarray, members: np.ndarray) -> float:
    """The share above which sensitivity and specificity are most nearly equal."""
    if members.all() or not members.any():
        return 0.5
    values = np.unique(shares)
    cuts = np.append((values[:-1] + values[1:]) / 2, values[-1])
    below = [
        np.searchsorted(np.sort(shares[side]), cuts, "right") / side.sum()
        for side in (members, ~members)
    ]
    return float(cuts[np.argmin(np.abs(1 - below[0] - below[1]))])
