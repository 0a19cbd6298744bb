"""The tables that all evidence comes in, whichever model it is from.

Each is a long table, whose `pair` says which of the explained pairs a row is for. Sources, genes,
terms and features go by position.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

VOTERS = 4
LEAST_PERCENT = 1
LEAST_EFFECT = 0.1
"""In log-odds, the least that is worth naming."""

COLUMNS = {
    "leads": {"pair": "int32", "lead": "int16", "beyond_sequence": "bool"},
    "effects": {"pair": "int32", "source": "int16", "effect": "float32", "percent": "uint8"},
    "voters": {"pair": "int32", "gene": "int32", "source": "int16", "percent": "uint8"},
    "traits": {"pair": "int32", "feature": "int32", "known": "int32"},
    "annotations": {"pair": "int32", "term": "int32"},
}
"""`lead` is the source with most support, or -1. `percent` is of all the support from sources, or
from voters. `known` counts the term's genes that share a trait, and is negative for a measurement
that is low in both. `annotations` has the gene's known term that speaks most for the new one."""

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Findings:
    """What a model's own terms say of some pairs.

    Attributes
    ----------
    effects
        Pairs by sources, in the unit of the evidence's basis. NaN stands for no figure.
    support
        Pairs by sources: how much each speaks for the pair. What is negative speaks against it.
    beyond_sequence
        Marks the pairs that domains and homologs alone would not have given.
    voters, via, shares
        Pairs by their strongest voters: the gene, the source that links the two most, and the
        gene's share of the votes for the term.
    least
        A source is left out of the tables if its support is nearer zero, unless it leads.
    """

    effects: np.ndarray
    support: np.ndarray
    beyond_sequence: np.ndarray
    voters: np.ndarray
    via: np.ndarray
    shares: np.ndarray
    least: float = 0.0

    def tables(self, numbers: np.ndarray) -> Tables:
        """`leads`, `effects` and `voters`, the strongest first, for pairs with these numbers."""
        order = np.argsort(-self.support, axis=1, kind="stable")
        effects, support = (np.take_along_axis(a, order, 1) for a in (self.effects, self.support))
        is_named = (np.abs(support) >= self.least) & (support != 0)
        is_named[:, 0] |= support[:, 0] > 0
        percents, votes = np.round(100 * shares_of(support)), np.round(100 * self.shares)
        return {
            "leads": table("leads", numbers, leads_of(self.support), self.beyond_sequence),
            "effects": long_table("effects", numbers, is_named, order, effects, percents),
            "voters": long_table(
                "voters", numbers, votes >= LEAST_PERCENT, self.voters, self.via, votes
            ),
        }


def leads_of(support: np.ndarray) -> np.ndarray:
    """For each row, the column that speaks most for it, or -1 if none does."""
    return np.where((support > 0).any(axis=1), support.argmax(axis=1), -1)


def shares_of(support: np.ndarray) -> np.ndarray:
    """Along the last axis, each one's part of all that speaks for a pair."""
    positive = support.clip(0)
    return positive / positive.sum(axis=-1, keepdims=True).clip(1e-30)


def mostly_beyond_sequence(support: np.ndarray, is_sequence: np.ndarray) -> np.ndarray:
    """Marks the pairs that have more of their support from other sources than from sequence."""
    return shares_of(support)[:, ~is_sequence].sum(axis=1) > 0.5


def table(name: str, *columns: np.ndarray) -> pd.DataFrame:
    """With no `columns`, an empty one."""
    kinds = COLUMNS[name]
    given = zip(kinds.items(), columns or [()] * len(kinds), strict=True)
    return pd.DataFrame({title: np.asarray(column, kind) for (title, kind), column in given})


def long_table(
    name: str, numbers: np.ndarray, kept: np.ndarray, *columns: np.ndarray
) -> pd.DataFrame:
    """The `kept` cells of arrays that have a row for each of the numbered pairs."""
    return table(name, numbers[kept.nonzero()[0]], *(column[kept] for column in columns))


def joined(parts: list[Tables]) -> Tables:
    """Tables of one name end to end. Each of `COLUMNS` is there."""
    names = dict.fromkeys(name for part in parts for name in part)
    found = {name: [part[name] for part in parts if name in part] for name in names}
    empty = {name: table(name) for name in COLUMNS}
    return empty | {name: pd.concat(own, ignore_index=True) for name, own in found.items()}
