"""What a new genome's own data, and other tools, did to the probabilities from its homologs."""

from functools import cached_property

import numpy as np
import pandas as pd

from genefunc.results import Results


class Support:
    """Genes and terms go by position."""

    def __init__(self, results: Results, symbols: pd.Series) -> None:
        self.results, self.symbols = results, symbols

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each `source` that moved a pair, its `change`, and what it came `via`; largest first."""
        rows = self.results.read("support", "support")
        alike = self.symbols.array.take(rows["neighbour"].clip(0))
        rows = rows.assign(
            term=self.results.annotations.ontology.ids.get_indexer(rows["term"]),
            via=rows["via"].astype(str).mask(rows["neighbour"] >= 0, "like " + alike),
        )
        order = np.argsort(-rows["change"].abs().to_numpy(), kind="stable")
        return rows.drop(columns="neighbour").take(order)

    def of(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Those of `rows` that concern the pairs, with the place of each `pair` among them."""
        asked = pairs[["gene", "term"]].assign(pair=np.arange(len(pairs)))
        return self.rows.merge(asked).drop(columns=["gene", "term"])

    def described(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """For each pair, its `support` in words, and the source that gave `most` of it, if any."""
        rows, every = self.of(pairs), range(len(pairs))
        via = (" (" + rows["via"] + ")").where(rows["via"] != "", "")
        words = rows["source"].astype(str) + rows["change"].map(" {:+.2f}".format).astype(str) + via
        turn, text = rows.groupby("pair").cumcount(), pd.Series("", every, str)
        for number in range(turn.to_numpy().max(initial=-1) + 1):
            own = words[turn == number].set_axis(rows["pair"][turn == number])
            text += ("; " * (number > 0) + own).reindex(every, fill_value="")
        first = rows[turn == 0].set_index("pair")
        from_homologs = pairs["probability"].to_numpy()[first.index]
        from_homologs = from_homologs - rows.groupby("pair")["change"].sum()[first.index]
        most = first["source"].astype(str)[first["change"] > from_homologs]
        return pd.DataFrame({"support": text, "most": most.reindex(every, fill_value="")})
