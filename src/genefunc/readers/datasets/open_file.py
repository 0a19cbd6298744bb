"""A data file while it is read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.model.origins import Origin
from genefunc.readers.genes.columns import open_table
from genefunc.readers.genes.names import Names, OpenNames
from genefunc.readers.log import FileLog
from genefunc.readers.readings import Readings, unclear
from genefunc.readers.tables.rows import tidy
from genefunc.readers.tables.table import Table
from genefunc.study.datasets import DataFile, DatasetFile
from genefunc.study.files import Column, File

_JUDGED_ROWS = 20_000
_LONGEST_TITLE = 150


@dataclass
class OpenFile:
    """One file of a dataset, with all that its reader needs.

    Attributes
    ----------
    open
        Gives the log of a further file that this one's keys name.
    origins
        What the format says that the data was made from.
    gene_column
        The table's column of genes, once it is found.
    titles
        The features' names in words, by the features in lower case.
    """

    file: DataFile
    dataset: DatasetFile
    log: FileLog
    names: Names
    open: Callable[[File], FileLog]
    origins: set[Origin] = field(default_factory=set)
    gene_column: int | None = None
    titles: dict[str, str] = field(default_factory=dict)

    @cached_property
    def table(self) -> Table:
        return open_table(self.file, self.log, self.names)

    def take_for(self, title: str, *origins: Origin) -> None:
        self.log.source.format = title
        self.origins = set(origins)

    def name_features(self, features: pd.Series, titles: pd.Series) -> None:
        """Keep the title of each feature on which its rows agree."""
        named = pd.DataFrame({"feature": features.array, "title": titles.array}).drop_duplicates()
        named = named.astype(str)
        named = named[~np.fromiter(map(self.table.is_missing, named["title"].tolist()), bool)]
        for feature, title in named.drop_duplicates("feature", keep=False).to_numpy():
            if title != feature and not title.startswith(("http:", "https:")):
                self.titles.setdefault(feature.casefold(), " ".join(title.split())[:_LONGEST_TITLE])

    def unclear(self, doubt: str, readings: Readings) -> InputError:
        return unclear(self.file, self.log, doubt, readings)

    def given(self, column: Column | None) -> int | None:
        return None if column is None else self.table.column(column)

    def cells(self, column: int) -> list[str]:
        """A column's cells in rows from all over the table's first block."""
        head = self.table.head
        return list(tidy(head[:: len(head) // _JUDGED_ROWS + 1].grid([column])).to_pylist())

    def best_known(self, choices: Sequence[Iterable[str]], most: int | None = None) -> int | None:
        """The first list of names of which the study knows about as many as of any.

        Knowing more than `most` is no better.
        """
        for names in self._genes_known():
            counts = [(names.look_up(list(cells))[0] >= 0).sum() for cells in choices]
            if best := min(max(counts), most or max(counts)):
                return int(np.argmax(np.array(counts) >= 0.9 * best))
        return None

    def ranks(self, cells: list[str]) -> np.ndarray:
        """How surely each name is that of one of the study's genes; the lower, the surer."""
        return next(self._genes_known()).look_up(cells)[1]

    def best_column(self, columns: Sequence[int]) -> int:
        """The study's `gene`, or else the best known of these columns, or else the first."""
        if self.file.gene is not None:
            return self.table.column(self.file.gene)
        if len(columns) == 1:
            return columns[0]
        firsts = [[first_item(cell) for cell in self.table.sample[:, j]] for j in columns]
        return columns[self.best_known(firsts) or 0]

    def _genes_known(self) -> Iterator[Names]:
        """With no gene table: the annotations' genes, and then those of the files read so far."""
        if not isinstance(self.names, OpenNames):
            yield self.names
            return
        if self.names.annotated:
            yield Names.of_ids(pd.Index(sorted(self.names.annotated()), dtype=str))
        yield Names.of_ids(self.names.ids)


def first_item(cell: str) -> str:
    return re.split(r"[,;]", cell, maxsplit=1)[0]
