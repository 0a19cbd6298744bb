"""The evidence of a finished run."""

from functools import cached_property
from typing import TYPE_CHECKING, get_args

import numpy as np
import pandas as pd

from genefunc.evidence.bases import Basis, basis_of
from genefunc.evidence.earlier import EarlierEvidence
from genefunc.evidence.findings import COLUMNS, Tables, table
from genefunc.evidence.naming import named_effects, named_rules, named_traits, named_voters
from genefunc.evidence.pairs import read_listed
from genefunc.evidence.sources import described, sources_of
from genefunc.model.datasets import Kind
from genefunc.results import Results
from genefunc.store.tables import read_table

if TYPE_CHECKING:
    from genefunc.evidence.explain import Explainer

FOR_ALL_PAIRS = ("features", "datasets", "coverage", "conditions", "times", "profiles")
"""The tables that only the first job stores."""


class Explanations:
    """Its tables are those of `findings.COLUMNS`, whose `pair` is a row of the table `listed`."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.names = [*COLUMNS, *["fired", "rules"] * ("time_courses" in results.parts)]

    @cached_property
    def basis(self) -> Basis:
        return basis_of(self.results)

    @cached_property
    def sources(self) -> pd.DataFrame:
        return sources_of(self.results)

    @property
    def sequence_sources(self) -> list[str]:
        """Those that count as domains and homologs."""
        return self.sources["source"][self.sources["is_sequence"]].tolist()

    @cached_property
    def features(self) -> pd.DataFrame:
        """`dataset`, `kind`, `feature`, how many `genes` have it, its `name` and its `url`."""
        return described(self.results, self.table("features"))

    @property
    def datasets(self) -> pd.DataFrame:
        return self.table("datasets")

    @property
    def coverage(self) -> pd.DataFrame:
        return self.table("coverage")

    def table(self, name: str) -> pd.DataFrame:
        """A pair's rows are adjacent, the strongest first."""
        if "evidence" not in self.results.parts:
            return self._earlier.table(name)
        folders = self.results.paths("evidence")[: 1 if name in FOR_ALL_PAIRS else None]
        paths = (folder / f"{name}.parquet" for folder in folders)
        return pd.concat(map(read_table, paths), ignore_index=True)

    def with_leads(self, pairs: pd.DataFrame, leads: pd.DataFrame | None = None) -> pd.DataFrame:
        """Rows of `listed` with the `lead` source, or -1. If any source is of domains or homologs,
        `beyond_sequence` marks the pairs that these alone would not have given."""
        leads = self.table("leads") if leads is None else leads
        places = pd.Index(leads["pair"]).get_indexer(pairs.index)
        columns = {"lead": np.append(leads["lead"], np.int16(-1))[places]}
        if self.sequence_sources:
            columns["beyond_sequence"] = np.append(leads["beyond_sequence"], False)[places]
        return pairs.assign(**columns)

    def of_listed(self, pair: int) -> Tables:
        """One pair's rows, and the tables that they refer to."""
        names = [*self.names, "features", *["conditions"] * ("rules" in self.names)]
        found = {name: self.table(name) for name in names}
        return {
            n: rows[rows["pair"] == pair] if "pair" in rows else rows for n, rows in found.items()
        }

    def of_unlisted(self, pairs: pd.DataFrame) -> Tables:
        """The same for rows like those of `listed`, found now."""
        explainer = self._explainer()
        return explainer.explain(pairs) | {"features": explainer.features}

    def voters(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The table `voters` for any new pairs of `gene` and `term`, which their index numbers."""
        columns = ["gene", "term"]
        listed = read_listed(self.results)[columns].reset_index(names="row")
        asked = pairs[columns].reset_index(names="asked").merge(listed, "left")
        stored = self.table("voters").merge(asked[["asked", "row"]], left_on="pair", right_on="row")
        found = [stored.assign(pair=stored["asked"])[list(COLUMNS["voters"])]]
        rest = pairs[columns][asked["row"].isna().to_numpy()].assign(
            known=False, probability=np.nan, informativeness=0
        )
        if len(rest):
            explainer, rest = self._explainer(), rest.sort_values("term", kind="stable")
            found.append(explainer.effects(rest[explainer.is_learned(rest)])["voters"])
        return pd.concat(found, ignore_index=True)

    def named(self, found: Tables, term: int, symbols: pd.Series) -> Tables:
        """One pair's tables in words. A dataset that had no notable effect is there too."""
        sources, effects = pd.Index(self.sources["source"]), found["effects"]
        is_idle = self.sources["kind"].isin(get_args(Kind)) & ~self.sources.index.isin(
            effects["source"]
        )
        idle = np.flatnonzero(is_idle)
        nothing = np.zeros(len(idle))
        rest = table("effects", nothing, idle, nothing + self.basis.no_effect, nothing)
        features = found["features"].take(found["traits"]["feature"]).reset_index(drop=True)
        known = self.results.annotations.ontology.terms["name"].take(found["annotations"]["term"])
        return {
            "datasets": named_effects(pd.concat([effects, rest]), sources),
            "neighbours": named_voters(found["voters"], sources, symbols),
            "annotations": known.rename("term_name").reset_index(),
            "features": named_traits(found["traits"], described(self.results, features)),
            "rules": named_rules(term, found),
        }

    def _explainer(self) -> "Explainer":
        from genefunc.evidence.explain import Explainer  # Late, since it loads numba.

        return Explainer(self.results)

    @cached_property
    def _earlier(self) -> EarlierEvidence:
        return EarlierEvidence(self.results, self.basis, self.sources)
