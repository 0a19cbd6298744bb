"""The evidence that results of formats 1 and 2 hold beside their predictions, in today's tables."""

from functools import cached_property

import numpy as np
import pandas as pd

from genefunc.evidence.bases import CARRIED, Basis
from genefunc.evidence.findings import COLUMNS, Tables, joined, table
from genefunc.evidence.pairs import read_listed
from genefunc.results import Results


class EarlierEvidence:
    def __init__(self, results: Results, basis: Basis, sources: pd.DataFrame) -> None:
        self.results, self.basis, self.sources = results, basis, sources

    def table(self, name: str) -> pd.DataFrame:
        if name in COLUMNS:
            return joined([self._converted(name), self._carried])[name]
        if name == "features" and name in self._carried:
            return self._carried[name]
        return self._read(name)

    def _read(self, name: str) -> pd.DataFrame:
        return self.results.read("predictions", name)

    def _converted(self, name: str) -> Tables:
        if name == "annotations":
            return {}
        if name == "traits":
            return {name: self._read(name)}
        if name == "voters":
            return {name: table(name, *(column for _, column in self._read("neighbours").items()))}
        rows = self._read("drivers")
        if name == "leads":
            is_other = ~self.sources["is_sequence"].to_numpy()[rows["dataset"]]
            beyond = (rows["percent"].astype(int) * is_other).groupby(rows["pair"]).sum() > 50
            first = rows.drop_duplicates("pair")
            return {name: table(name, first["pair"], first["dataset"], beyond.loc[first["pair"]])}
        rows = rows.merge(self._read("svms"), "outer", ["pair", "dataset"]).fillna({"percent": 0})
        rows = rows.take(np.lexsort((-rows["percent"].to_numpy(float), rows["pair"])))
        return {name: table(name, *(rows[c] for c in ("pair", "dataset", "percentile", "percent")))}

    @cached_property
    def _carried(self) -> Tables:
        """These formats stored nothing for the terms that only the references teach."""
        if "hits" not in self.results.parts:
            return {}
        from genefunc.evidence.explain import Explainer  # Late, since it loads numba.

        explainer, listed = Explainer(self.results), read_listed(self.results)
        found = explainer.effects(listed[~listed["known"] & ~explainer.is_learned(listed)])
        return found | ({"features": explainer.features} if self.basis is CARRIED else {})
