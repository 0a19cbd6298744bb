"""GO's taxon constraints: terms that exist only in a taxon, or never in it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import pandas as pd

from genefunc.sequences.reference import Lineage


def _no_rows() -> pd.DataFrame:
    return pd.DataFrame(columns=["term", "taxon"], dtype=str)


@dataclass(frozen=True)
class Constraints:
    """A constraint holds for its term, for all terms below it, and for their regulation.

    Attributes
    ----------
    only_in, never_in
        With the columns `term` and `taxon`. A taxon is NCBI's number as text, or a union's name.
    unions
        The members of each union, which may be unions too.
    """

    only_in: pd.DataFrame = field(default_factory=_no_rows)
    never_in: pd.DataFrame = field(default_factory=_no_rows)
    unions: Mapping[str, Collection[str]] = field(default_factory=dict)

    def broken_by(self, lineage: Lineage) -> list[str]:
        """The terms whose own constraint the organism breaks. An unknown one breaks none."""
        if not lineage:
            return []
        within = {str(taxon) for taxon in lineage}
        while more := {u for u, members in self.unions.items() if within & {*members}} - within:
            within |= more
        only, never = self.only_in, self.never_in
        # Nobody can be shown to lie outside a union whose members are not given.
        defined = only["taxon"].str.isdigit() | only["taxon"].isin(list(self.unions))
        return [
            *only["term"][defined & ~only["taxon"].isin(within)],
            *never["term"][never["taxon"].isin(within)],
        ]
