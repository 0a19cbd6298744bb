"""What became of each name on a list."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from genefunc.readers.genes.faults import AMBIGUOUS, BLANK, DATE, OUTSIDE
from genefunc.readers.genes.names import Names, Rank
from genefunc.results import Results

_FAULTS = {AMBIGUOUS: "ambiguous", OUTSIDE: "not in the study", DATE: "turned into a date"}
_MATCHES = {Rank.SYMBOL: "symbol", Rank.MAPPED: "mapping", Rank.SYNONYM: "synonym"}


def names_of(results: Results) -> Names:
    if "names" not in results.parts:
        return Names.of_ids(results.genes.index)
    return Names(results.genes.index, results.read("names", "names"))


def match_names(listed: Sequence[str], names: Names, symbols: pd.Series) -> pd.DataFrame:
    """A row for each name: its `status`, `gene`, `symbol`, `matched_as` and, if ambiguous, more.

    `symbols` is indexed by the study's gene IDs.
    """
    genes, ranks, recased = names.look_up(list(listed))
    table = pd.DataFrame({"name": pd.Series(listed, dtype=str)})
    found = genes >= 0
    statuses = np.where(pd.Series(genes).duplicated(), "repeated", "used")
    table["status"] = np.where(found, statuses, [_FAULTS.get(g, "unrecognised") for g in genes])
    table["gene"] = np.where(found, symbols.index[genes.clip(0)], "")
    table["symbol"] = np.where(found, symbols.to_numpy()[genes.clip(0)], "")
    kinds = [
        _MATCHES.get(rank, "ID") + " in another case" * int(other_case)
        for rank, other_case in zip(ranks, recased, strict=True)
    ]
    table["matched_as"] = np.where(found, kinds, "")
    table["could_be"] = ""
    if (doubtful := genes == AMBIGUOUS).any():
        table.loc[doubtful, "could_be"] = [
            ", ".join(f"{symbols.iloc[row]} ({symbols.index[row]})" for row in rows)
            or "genes outside the study"
            for rows in names.meanings(table["name"][doubtful])
        ]
    return table[genes != BLANK].reset_index(drop=True)
