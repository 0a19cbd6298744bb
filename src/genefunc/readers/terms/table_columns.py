"""What each column of a user's own table of genes and terms holds."""

import re
from collections.abc import Callable

import pandas as pd

from genefunc.readers.log import examples
from genefunc.readers.tables.cells import rewritten, split_list
from genefunc.readers.tables.layout import name_key, names_genes, words_of
from genefunc.readers.tables.numbers import YES_NO
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.evidence import CODES, evidence_code, is_qualifier
from genefunc.readers.terms.term_columns import with_prefix
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.sources import AnnotationFile

_NO_LABELS = re.compile(
    r"slim|^with|withfrom|extension|parent|ancestor|replace|obsolete|comment|notes?$|definition"
)
"""Headers of columns whose terms are not the gene's own annotations."""
_NEGATION_WORDS = {"not", "negated", "negation", "negative", "excluded"}
_DESCRIPTIVE_WORDS = {
    "aspect", "ontology", "namespace", "category", "domain", "depth", "name", "names", "term",
    "description", "desc", "definition", "label", "symbol", "synonym", "synonyms", "id", "ids",
    "db", "database", "source", "assigned", "reference", "references", "ref", "pubmed", "pmid",
    "with", "biotype", "chromosome", "chr", "strand", "start", "end", "length", "extension",
}  # fmt: skip
_JUDGING_WORDS = {"score", "value", "evalue", "confidence", "probability", "status"}
_ASPECT = re.compile(r"(?i)[pfc]|bp|mf|cc|(biological.)?process|(molecular.)?function|.*component")
_DAY = re.compile(r"(19|20)\d\d-?[01]\d-?[0-3]\d")
_FLAGS = {word: "NOT" * int(yes) for word, yes in (YES_NO | {"1": 1, "0": 0}).items()}
_FEW_VALUES = 10
_OUR_EXPORT = ["gene", "symbol", "term", "name", "aspect", "precision", "status", "evidence"]


class TableColumns:
    """Each column is read whole, since a NOT or a second list of terms may first come far down.

    Attributes
    ----------
    cells
        By column number, categorical text indexed by line.
    values
        Up to about 200 distinct values of each column, with no missing one.
    words
        The words of each column's header.
    """

    def __init__(self, table: Table, file: AnnotationFile, vocabulary: Vocabulary) -> None:
        self.table, self.file, self.vocabulary = table, file, vocabulary
        given = [file.gene, file.value, *(file.term or [])]
        wanted = {*range(table.usable[0], table.width), *map(table.column, filter(None, given))}
        rows = table.read({str(j): j for j in sorted(wanted)})
        self.cells = {int(j): rows[j] for j in rows}
        self.values = {j: self._some_values(cells) for j, cells in self.cells.items()}
        self.words = {j: set(words_of(table.names[j])) for j in self.cells}

    def is_filled(self, cell: str) -> bool:
        return not (self.table.is_missing(cell) or cell in (".", "---NA---"))

    def _some_values(self, cells: pd.Series) -> list[str]:
        texts = cells.cat.categories
        return list(filter(self.is_filled, texts[:: 1 + len(texts) // 200].tolist()))

    def _where(self, test: Callable[[str], object], share: float = 0.5) -> list[int]:
        """The columns of whose values more than a share pass a test."""
        return [
            j
            for j, texts in self.values.items()
            if sum(bool(test(text)) for text in texts) > share * len(texts)
        ]

    def has_few_values(self, column: int) -> bool:
        count = len(self.values[column])
        return count <= _FEW_VALUES and 2 * count <= len(self.cells[column])

    def is_negative(self, column: int) -> bool:
        return bool(self.words[column] & _NEGATION_WORDS)

    def terms(self) -> list[int]:
        table = self.table
        if self.file.term:
            return list(map(table.column, self.file.term))
        found = self._where(self.vocabulary.has_ids, 0.2)
        if own := [j for j in found if not _NO_LABELS.search(name_key(table.names[j]))] or found:
            return own
        if (numbers := table.find("GO ID", "GO")) is not None and table.kinds[numbers] == "number":
            return [numbers]
        raise table.log.error(
            f"no column holds terms of the ontology: a row has {examples(table.sample[-1], 6)} "
            f"where the ontology has {examples(self.vocabulary.ontology.ids[:4])}. Name the column "
            "with `term`"
        )

    def as_terms(self, column: int) -> pd.Series:
        is_bare = self.table.kinds[column] == "number" and "go" in self.vocabulary.prefixes
        return with_prefix(self.cells[column]) if is_bare else self.cells[column]

    def evidence(self, terms: list[int]) -> int | None:
        """GO's codes are taken before ECO's, and those before a header that promises some."""
        eco = self._where(lambda text: text.upper().startswith("ECO:"))
        coded = self._where(lambda text: evidence_code(split_list(text)[0]) in CODES)
        found = [j for j in coded if j not in eco + terms] + eco
        headed = self.table.find("evidence", "evidence code", "go evidence code", "evidence type")
        return found[0] if found else headed

    def date(self) -> int | None:
        headed = [j for j, words in self.words.items() if "date" in words]
        unnamed = [j for j in self._where(_DAY.fullmatch, 0.9) if not self.words[j]]
        return next(iter(headed + unnamed), None)

    def reference(self) -> int | None:
        cited = self._where(lambda text: text.upper().startswith(("PMID:", "GO_REF:", "DOI:")))
        headed = self.table.find("reference", "references", "db reference", "pubmed", "pmid")
        return cited[0] if cited else headed

    def qualifiers(self) -> list[int]:
        headed = map(self.table.find, ["qualifier", "qualifiers", "relation"])
        flags = filter(self.is_negative, self._where(lambda text: text.lower() in _FLAGS, 0.99))
        found = {*self._where(is_qualifier), *flags, *headed}
        return [j for j in self.cells if j in found]

    def as_qualifier(self, column: int) -> pd.Series:
        """A column headed `negated` says NOT by saying yes."""
        if not self.is_negative(column):
            return self.cells[column]
        return rewritten(self.cells[column], lambda text: _FLAGS.get(text.lower(), text))

    def why_idle(self, column: int) -> str:
        """Why a column cannot change what a row means; empty if it can."""
        texts, name, kind = self.values[column], self.table.names[column], self.table.kinds[column]
        if not texts:
            return "blank"
        if self.table.names == _OUR_EXPORT and name in ("precision", "status"):
            return "the evidence code marks genefunc's predictions"
        if all(map(_ASPECT.fullmatch, texts)):
            return "aspects"
        if len(self.cells[column].cat.categories) == 1 and _FLAGS.get(texts[0].lower()) != "":
            return "the same in every row"
        if kind in ("binary", "yes/no") or self.words[column] & _JUDGING_WORDS:
            return ""
        if _NO_LABELS.search(name_key(name)):
            return "not the genes' own annotations"
        if self.words[column] & _DESCRIPTIVE_WORDS or names_genes(name):
            return "names, IDs or descriptions"
        if kind != "text":
            return ""
        if all(text.upper().startswith(("ECO:", "PMID:", "GO_REF:")) for text in texts):
            return "references"
        if 2 * self.vocabulary.ontology.terms["name"].isin(texts).sum() > len(texts):
            return "the terms' names"
        return "" if self.has_few_values(column) else "names, IDs or descriptions"
