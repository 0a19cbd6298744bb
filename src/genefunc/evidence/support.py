"""What a new genome's own data, and other tools, did to the probabilities from its homologs."""

from functools import cached_property

import numpy as np
import pandas as pd

from genefunc.results import Results


def has_support(results: Results) -> bool:
    return "support" in results.parts and results.default_method == "stacked"


class Support:
    """Genes and terms go by position."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each `source` that moved a pair, its `change`, and the domain that it came `via` or the
        `neighbour` that it came from; the largest first."""
        rows = self.results.read("support", "support").astype({"source": str, "via": str})
        rows["term"] = self.results.annotations.ontology.ids.get_indexer(rows["term"])
        return rows.take(np.argsort(-rows["change"].abs().to_numpy(), kind="stable"))

    def of(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Those of `rows` that concern the pairs, with the place of each `pair` among them."""
        asked = pairs[["gene", "term"]].assign(pair=np.arange(len(pairs)))
        return self.rows.merge(asked).drop(columns=["gene", "term"])

    def in_words(self, pairs: pd.DataFrame, symbols: pd.Series) -> pd.Series:
        """For each pair, a text such as `tissues +0.31 (like RPL3)`."""
        rows, every = self.of(pairs), range(len(pairs))
        alike = "like " + symbols.array.take(rows["neighbour"].clip(0))
        via = rows["via"].mask(rows["neighbour"] >= 0, alike)
        words = rows["source"] + rows["change"].map(" {:+.2f}".format).astype(str)
        words += (" (" + via + ")").where(via != "", "")
        turn, text = rows.groupby("pair").cumcount(), pd.Series("", every, str)
        for number in range(turn.to_numpy().max(initial=-1) + 1):
            own = words[turn == number].set_axis(rows["pair"][turn == number])
            text += ("; " * (number > 0) + own).reindex(every, fill_value="")
        return text
