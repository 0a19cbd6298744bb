"""Account for every column of a plain table: it is used, is left out for a reason, or is asked
about."""

import re
from collections.abc import Callable, Iterable
from itertools import islice, product

import pandas as pd

from genefunc.readers.datasets import headers
from genefunc.readers.datasets.headers import is_headed
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.origins import origins_of_features
from genefunc.readers.genes.columns import gene_columns, same_genes
from genefunc.readers.log import counted, examples
from genefunc.readers.readings import MOST_READINGS, Readings
from genefunc.readers.tables.layout import name_key, names_genes

_MOST_COMPARED = 40
_NUMBERED_ID = re.compile(r"(ids?|gene|pm)[ab12]")


def find_gene_column(data: OpenFile, *taken: int | None) -> int:
    """`taken` are the columns to which the study gives other roles."""
    if data.gene_column is None:
        data.gene_column = _likeliest_genes(data, *taken)
    return data.gene_column


def _likeliest_genes(data: OpenFile, *taken: int | None) -> int:
    table = data.table
    if data.file.gene is not None:
        return table.column(data.file.gene)
    if not (ranked := gene_columns(table, data.names, *taken)):
        raise table.too_narrow()
    if not data.names.is_open:
        return ranked[0]
    if not (possible := [j for j in ranked if may_name_genes(data, j)]):
        labels = examples(map(table.label, table.usable), 6)
        raise data.log.error(f"none of its columns ({labels}) holds IDs of genes")
    return possible[0] if possible[0] == min(possible) else data.best_column(possible)


def may_name_genes(data: OpenFile, column: int) -> bool:
    """Counts can pass for Entrez IDs, so under a header numbers need a name or the first place."""
    table = data.table
    if is_headed(table, column, headers.WEIGHT, headers.CHANCE) and table.kinds[column] != "text":
        return False
    if table.kinds[column] == "number":
        is_placed = column == table.usable[0] or not table.has_header
        return table.is_whole(column) and (is_placed or names_genes(table.names[column]))
    if table.kinds[column] != "text":
        return False
    return "unknown" in origins_of_features(pd.Index(table.sample[:20, column], dtype=str)) or (
        column == table.usable[0] and names_genes(table.names[column])
    )


def genes_repeat(data: OpenFile, gene: int) -> bool:
    genes = data.table.head_cells(gene)
    return len(set(genes)) < 0.9 * len(genes)


class Account:
    """The columns of a plain table that no role has claimed yet.

    Those that hold other identifiers of the gene, or its place in the genome, are left out at once.
    """

    def __init__(self, data: OpenFile, used: Iterable[int] = (), **roles: int | None) -> None:
        self.data, self.table = data, data.table
        self.roles = {role: column for role, column in roles.items() if column is not None}
        taken = {*used, *self.roles.values()}
        self.free = [j for j in self.table.usable if j not in taken]
        self._left_out: dict[str, list[int]] = {}
        self._questions: list[tuple[str, Readings]] = []
        table = self.table
        skipped = [table.column(given) for given in data.file.skip_columns or []]
        self.leave_out(skipped, "that `skip_columns` names")
        genes = [self.roles[role] for role in ("gene", "partner") if role in self.roles]
        suspects = self.of_kind("text")[:_MOST_COMPARED] + [
            j for j in self.free[:3] if table.kinds[j] == "number" and table.is_whole(j)
        ]
        self.leave_out(
            [j for j in suspects if any(same_genes(table, data.names, g, j) for g in genes)],
            "with other names of the same genes",
        )
        if table.find("start") is not None and table.find("end", "stop") is not None:
            self.leave_out(self.headed(headers.POSITION, headers.LENGTH), "of positions")

    def of_kind(self, *kinds: str) -> list[int]:
        return [j for j in self.free if self.table.kinds[j] in kinds]

    def headed(self, *patterns: re.Pattern[str]) -> list[int]:
        return [j for j in self.free if is_headed(self.table, j, *patterns)]

    def identifiers(self) -> list[int]:
        """Beside ID3, the columns ID1 and ID2 are samples; and no identifier has a fraction."""
        stems = {name_key(name)[:-1] for name in self.table.names if name.endswith("3")}
        return [
            j
            for j in self.headed(headers.IDENTIFIER, headers.NAME)
            if name_key(self.table.names[j])[:-1] not in stems
            and (self.table.is_whole(j) or not is_headed(self.table, j, _NUMBERED_ID))
        ]

    def take(self, role: str, column: int) -> None:
        self.roles[role] = column
        self.free = [j for j in self.free if j != column]

    def leave_out(self, columns: Iterable[int], reason: str) -> None:
        """`reason` follows the words "Left out 2 columns"."""
        if left := set(columns) & set(self.free):
            self._left_out.setdefault(reason, []).extend(sorted(left))
            self.free = [j for j in self.free if j not in left]

    def leave_out_where(self, test: Callable[[int], object], reason: str) -> None:
        self.leave_out(filter(test, self.free), reason)

    @property
    def is_unclear(self) -> bool:
        return bool(self._questions)

    def ask(self, doubt: str, readings: Readings) -> None:
        self._questions.append((doubt, readings))

    def labels(self, columns: Iterable[int]) -> str:
        return examples(map(self.table.label, columns), 8)

    def close(self, reason: str = "") -> None:
        """Leave out the columns that remain, and say what became of all; or else ask."""
        if self._questions:
            doubts, choices = zip(*self._questions, strict=True)
            combined = islice(product(*(choice.items() for choice in choices)), MOST_READINGS)
            readings = {
                "; ".join(words for words, _ in parts): {
                    key: value for _, keys in parts for key, value in keys.items()
                }
                for parts in combined
            }
            raise self.data.unclear("; and ".join(doubts), readings)
        self.leave_out(self.free, reason)
        self.table.note_columns(self.roles)
        for why, columns in self._left_out.items():
            count = counted(len(columns), "column")
            self.data.log.note(f"Left out {count} {why}: {self.labels(columns)}.")
