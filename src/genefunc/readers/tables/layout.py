"""Tell a table's title, header and data apart."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from genefunc.readers.tables.numbers import MISSING, YES_NO, is_number

TOP_ROWS = 20
"""The header lies within this many rows of the top."""
_JUDGED_COLUMNS = 40

_GENE_WORDS = {
    "bait", "ensembl", "entrez", "entrezid", "from", "gene", "geneid", "genes", "hit", "identifier",
    "interactor", "locus", "marker", "node", "orf", "prey", "probe", "protein", "proteins",
    "regulator", "source", "symbol", "symbols", "target", "tf", "to", "transcript", "uniprot",
    "yorf",
}  # fmt: skip
_OTHER_WORDS = {
    "accession", "alias", "aliases", "annotation", "category", "class", "code", "col", "column",
    "date", "db", "description", "domain", "domains", "evidence", "feature", "features", "g", "go",
    "human", "id", "ids", "list", "mouse", "name", "names", "object", "official", "pathway",
    "phenotype", "qualifier", "relation", "score", "stable", "synonym", "synonyms", "systematic",
    "tax", "taxon", "term", "terms", "test", "type", "v", "value", "var", "weight", "x",
}  # fmt: skip
_USUAL_WORDS = _GENE_WORDS | _OTHER_WORDS
_ENDINGS = {"a", "b", "1", "2", "3"}
_ALSO_GENES = {"tf", "to", "db", "g", "v", "x"}
"""Transferrin, takeout and the like, which tell nothing about the row that they are in."""

KnownGenes = Callable[[Sequence[str]], np.ndarray]


def words_of(name: str) -> list[str]:
    """`GeneID_A` is gene, id, a."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def name_key(name: str) -> str:
    """What is left of a column's name without case, spaces and punctuation."""
    return "".join(words_of(name))


def names_genes(name: str) -> bool:
    words = set(words_of(name))
    about = words & {"type", "biotype", "description", "length", "size", "count", "status"}
    return not about and bool(words & _GENE_WORDS or (words - _ENDINGS) in ({"id"}, {"g"}))


def is_column_name(name: str) -> bool:
    """Whether a word such as `Symbol`, `hits` or `gene_id` could head a lone column."""
    words = [word for word in words_of(name) if word not in _ENDINGS]
    is_usual = all(word in _USUAL_WORDS or word.removesuffix("s") in _USUAL_WORDS for word in words)
    return bool(words) and name.lower() != "tf" and (names_genes(name) or is_usual)


def find_layout(
    rows: list[list[str]],
    width: int,
    header: bool | None,
    wanted: set[str],
    known: KnownGenes | None,
) -> tuple[list[str] | None, int]:
    """The columns' names, if there is a header, and the number of rows above the data.

    `rows` are the top rows and then a sample. `wanted` are the keys of the names by which the
    study calls columns.
    """
    body, top = _Body(rows, width, known), rows[:TOP_ROWS]
    last = next((i for i, row in enumerate(top) if body.holds(row)), len(top) - 1)
    signs = [body.signs_of_header(row, wanted) for row in top[: last + 1]]
    wide = [body.is_wide(row) or (i == last and 2 * len(row) > width) for i, row in enumerate(top)]
    best = max(range(len(signs)), key=lambda i: (signs[i], sum(map(bool, top[i])), i))
    if header is False or not any(signs[best]):
        best = int(np.argmax(wide))
        if not header:
            return None, best
    return [""] * body.is_one_short(top[best]) + top[best], best + 1


class _Signs(NamedTuple):
    """What speaks for a row being the header, the strongest first."""

    names_in_the_study: int = 0
    usual_words: int = 0
    unlike_its_columns: bool = False
    corner_is_blank: bool = False


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _is_text(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_number(cell)


def _is_coded(cell: str) -> bool:
    """A number, a yes or no, or an accession."""
    return is_number(cell) or cell.lower() in YES_NO or bool(re.search(r"\d{3}", cell))


def _filled_width(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


class _Column:
    """What a column's cells look like."""

    def __init__(self, cells: list[str], known: KnownGenes | None) -> None:
        cells = [cell for cell in cells if cell.lower() not in MISSING]
        texts, tail = list(filter(_is_text, cells)), cells[min(len(cells) // 2, TOP_ROWS) :]
        self.shapes = Counter(map(_shape, texts))
        self.is_numeric = bool(cells) and is_number(cells[-1])
        self.is_coded = sum(map(_is_coded, tail)) >= 0.9 * len(tail) > 0
        self.genes: set[str] = set()
        if known and 2 * len(texts) > len(cells) and (found := known(texts)).mean() > 0.3:
            self.genes = {t for t in compress(texts, found) if t.lower() not in _ALSO_GENES}

    def has_more_like(self, cell: str) -> bool:
        return self.shapes[_shape(cell)] > 1 and cell.lower() not in _ALSO_GENES


class _Body:
    """The rows that a header stands out from."""

    def __init__(self, rows: list[list[str]], width: int, known: KnownGenes | None) -> None:
        self.width, self.filled_width = width, max(map(_filled_width, rows[len(rows) // 2 :]))
        distinct = dict.fromkeys(tuple(row[:_JUDGED_COLUMNS]) for row in rows)
        self.columns = [
            _Column([row[j] for row in distinct if j < len(row)], known if j < 8 else None)
            for j in range(min(width, _JUDGED_COLUMNS))
        ]

    def _cells(self, row: list[str]) -> list[tuple[str, _Column]]:
        return list(zip(row, self.columns, strict=False))

    def _has_gene(self, row: list[str]) -> bool:
        return any(cell in column.genes for cell, column in self._cells(row))

    def holds(self, row: list[str]) -> bool:
        """Whether a row looks like data."""
        is_whole = len(row) >= self.width and bool(row[0])
        return (
            (is_whole and not any(map(_is_text, row[:_JUDGED_COLUMNS])))
            or self._has_gene(row)
            or any(column.has_more_like(cell) for cell, column in self._cells(row))
        )

    def is_wide(self, row: list[str]) -> bool:
        filled = sum(map(bool, row))
        return filled >= min(2, self.filled_width) and 2 * len(row) > min(self.width, 20)

    def is_one_short(self, row: list[str]) -> bool:
        """R's write.table gives the row names no cell in the header."""
        return len(row) == self.width - 1 and _filled_width(row) < self.filled_width

    def signs_of_header(self, row: list[str], wanted: set[str]) -> _Signs:
        short, is_data, filled = self.is_one_short(row), self.holds(row), sum(map(bool, row))
        if not (short or self.is_wide(row) or (not row[0] and filled)):
            return _Signs()
        cells = self._cells([""] * short + row)
        coded = [cell for cell, column in cells if column.is_coded and cell]
        odd = sum(_is_text(cell) and not _is_coded(cell) and cell.upper() != "TF" for cell in coded)
        numeric = [_is_text(cell) for cell, column in cells if column.is_numeric]
        is_unlike = 2 * odd >= max(len(coded), 1) or 2 * sum(numeric) > len(numeric)
        if is_data:
            is_unlike &= short or (odd > 2 and not self._has_gene(row))
        return _Signs(
            len(wanted.intersection(map(name_key, row))) if wanted else 0,
            0 if self._has_gene(row) else self._usual_words(row, is_data),
            is_unlike,
            not cells[0][0] and not is_data and filled >= self.filled_width - 1,
        )

    def _usual_words(self, row: list[str], is_data: bool) -> int:
        sure, doubtful = list[int](), list[int]()
        for j, (cell, column) in enumerate(self._cells(row)):
            stem = [word for word in words_of(cell) if word not in _ENDINGS]
            if stem and _USUAL_WORDS.issuperset(stem) and not column.has_more_like(cell):
                # Id2 or TF alone may be a gene, but gene1 beside gene2 is a header.
                may_be_gene = len(stem) == 1 and (stem != words_of(cell) or stem[0] in _ALSO_GENES)
                (doubtful if may_be_gene else sure).append(j)
        count = len(sure) + len(doubtful) * (len(doubtful) > 1)
        return count if not is_data or count > 1 or sure == [0] else 0
