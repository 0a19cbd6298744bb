"""Resolve any spelling of a term's ID to a live term."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from genefunc.model.ontology import Ontology
from genefunc.readers.tables.cells import split_list

_ID = re.compile(r"(?<![A-Za-z])([A-Za-z]+)[:_.] ?(\d+)")
_MSIGDB = r"GO(?:BP|MF|CC)_|GO_[0-9]*_?[A-Z]"


@dataclass(frozen=True)
class Vocabulary:
    """An ontology, and what has become of the IDs that are no longer its terms."""

    ontology: Ontology
    current: dict[str, str]
    """The live term for each merged or replaced ID."""
    obsolete: frozenset[str]
    release: str = ""
    subsets: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each `subset` with each `term`: the slims, GO's checks, and the complexes."""
    synonyms: dict[str, str] = field(default_factory=dict)
    """A term's other names, joined by `|`. They stay out of the ontology, which names jobs."""

    def table(self) -> pd.DataFrame:
        """Every live `term`, with its `name`, `aspect`, `former_ids` and `synonyms`."""
        terms = self.ontology.terms[["name", "aspect", "former_ids"]].reset_index()
        return terms.assign(synonyms=[self.synonyms.get(term, "") for term in self.aspects])

    @cached_property
    def aspects(self) -> dict[str, str]:
        """The namespace of each live term."""
        return dict(
            zip(self.ontology.ids.tolist(), self.ontology.terms["aspect"].tolist(), strict=True)
        )

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return {
            prefix.lower(): prefix for prefix in {term.partition(":")[0] for term in self.aspects}
        }

    def knows(self, term: str) -> bool:
        return term in self.aspects or term in self.current or term in self.obsolete

    def ids_in(self, cell: str) -> list[str]:
        """The IDs in a cell such as `go_0005634`, `nucleus [GO:0005634]` or a list of those."""
        if self.knows(cell):
            return [cell]
        ids = []
        for prefix, number in _ID.findall(cell):
            if known := self.prefixes.get(prefix.lower()):
                padded = f"{known}:{number.zfill(7)}"
                ids.append(padded if self.knows(padded) else f"{known}:{number}")
        return ids or split_list(cell)

    def is_named_in(self, cell: str) -> bool:
        return any(map(self.knows, self.ids_in(cell)))

    def has_ids(self, cell: str) -> bool:
        """Whether a cell names a term, or has an ID that another release might know."""
        prefixes = (prefix.lower() for prefix, number in _ID.findall(cell) if len(number) > 3)
        return not self.prefixes.keys().isdisjoint(prefixes) or self.is_named_in(cell)

    def are_terms(self, names: pd.Index) -> np.ndarray:
        """Marks names such as `GO:0005634`, `nucleus (GO:0005634)` and MSigDB's `GOCC_NUCLEUS`."""
        prefixes = "|".join(map(re.escape, self.prefixes))
        marked = np.array(names.str.contains(rf"(?i)(?:^|\W)(?:{prefixes})[:_.] ?\d"), bool)
        # A term of a later release gives its ancestors away just as well.
        is_whole = re.compile(rf"(?i)(?:^|\W)(?:{prefixes})[:_.] ?\d{{7}}").search
        marked[marked] = [bool(is_whole(name)) or self.is_named_in(name) for name in names[marked]]
        return marked | (names.str.match(_MSIGDB) & ("go" in self.prefixes))

    def live(self, term: str) -> str:
        """The term that an ID now stands for, or the ID itself."""
        return self.current.get(term, term)
