"""A user's own table of genes and terms, in which every column is accounted for."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from genefunc.readers.genes.columns import gene_columns, known_share, same_genes
from genefunc.readers.genes.names import Names
from genefunc.readers.log import examples
from genefunc.readers.readings import unclear
from genefunc.readers.tables.cells import exploded, joined, rewritten, split_list
from genefunc.readers.tables.layout import name_key, names_genes, words_of
from genefunc.readers.tables.numbers import YES_NO
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.evidence import CODES, evidence_code, is_qualifier
from genefunc.readers.terms.term_columns import kept_by_value, stacked, with_prefix
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.files import Column
from genefunc.study.sources import AnnotationFile

_NO_LABELS = re.compile(
    r"slim|^with|withfrom|extension|parent|ancestor|replace|obsolete|comment|notes?$|definition"
)
"""Headers of columns whose terms are not the gene's own annotations."""
_NEGATION_WORDS = {"not", "negated", "negation", "negative", "excluded"}
_FOREIGN_WORDS = {"ortholog", "orthologue", "homolog", "homologue", "hit", "preferred", "subject"}
_DESCRIPTIVE_WORDS = {
    "aspect", "ontology", "namespace", "category", "domain", "level", "depth", "name", "names",
    "description", "desc", "definition", "label", "term", "symbol", "synonym", "synonyms", "id",
    "ids", "db", "database", "source", "assigned", "reference", "references", "ref", "pubmed",
    "pmid", "with", "biotype", "chromosome", "chr", "strand", "start", "end", "length", "extension",
}  # fmt: skip
_ASPECT = re.compile(r"(?i)[pfc]|bp|mf|cc|(biological.)?process|(molecular.)?function|.*component")
_DAY = re.compile(r"(19|20)\d\d-?[01]\d-?[0-3]\d")
_FLAGS = {word: "NOT" * int(yes) for word, yes in (YES_NO | {"1": 1, "0": 0}).items()}
_FEW_VALUES = 10


def read_own_table(
    table: Table, file: AnnotationFile, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    table.log.source.format = f"{table.description}, gene-term pairs"
    columns = _Columns(table, file, vocabulary)
    terms, roles = columns.terms(), {}
    if (evidence := columns.evidence(terms)) is not None:
        roles["evidence"] = evidence
    if (date := columns.date()) is not None:
        roles["date"] = date
    if file.value:
        roles["value"] = table.column(file.value)
    qualifiers = [j for j in columns.qualifiers() if j not in terms]
    taken = [*terms, *qualifiers, *roles.values()]
    gene = table.column(file.gene) if file.gene else columns.gene(names, terms, taken)
    roles = {"gene": gene} | roles
    if (taxon := table.find("taxon", "taxon id", "tax id", "species", "organism")) is not None:
        roles["taxon"] = taxon
    if not (file.gene and file.term) and not names.is_open:
        columns.refuse_unclear(names, gene, terms, [*taken, gene, *roles.values()])
    columns.note(roles, terms, qualifiers)

    rows = pd.DataFrame({role: columns.cells[j] for role, j in roles.items()})
    for j in qualifiers:
        cells = columns.as_qualifier(j)
        rows["qualifier"] = joined(rows["qualifier"], "|", cells) if "qualifier" in rows else cells
    kept = np.ones(len(rows), bool)
    if file.has_bounds and "value" in rows:
        kept = kept_by_value(rows["value"], roles["value"], table, file)
    cells_of_terms = [columns.as_terms(j)[kept] for j in terms]
    rows = stacked(rows[kept], cells_of_terms, lambda cell: not columns.is_blank(cell), table)
    return exploded(rows, "gene", table.list_pattern)


class _Columns:
    """The whole of each column, since a NOT or a second list of terms may first come far down."""

    def __init__(self, table: Table, file: AnnotationFile, vocabulary: Vocabulary) -> None:
        self.table, self.file, self.vocabulary = table, file, vocabulary
        given = [file.gene, file.value, *(file.term or [])]
        wanted = {*table.usable, *range(table.usable[0], table.width)}
        wanted |= {table.column(name) for name in given if name}
        rows = table.read({str(j): j for j in sorted(wanted)})
        self.cells = {int(j): rows[j] for j in rows}
        self.distinct = {j: self._distinct(cells) for j, cells in self.cells.items()}
        self.words = {j: set(words_of(table.names[j])) for j in self.cells}

    def is_blank(self, cell: str) -> bool:
        return self.table.is_missing(cell) or cell in (".", "---NA---")

    def _distinct(self, cells: pd.Series) -> list[str]:
        """Up to about 200 of a column's values, evenly spread."""
        texts = cells.cat.categories
        return [
            text for text in texts[:: 1 + len(texts) // 200].tolist() if not self.is_blank(text)
        ]

    def _where(self, test: Callable[[str], object], share: float = 0.5) -> list[int]:
        return [
            j
            for j, texts in self.distinct.items()
            if sum(bool(test(text)) for text in texts) > share * len(texts)
        ]

    def _key(self, column: int) -> Column:
        """What the study would call a column."""
        name = self.table.names[column]
        return name if name and self.table.names.count(name) == 1 else column + 1

    def _reading(self, gene: int, terms: list[int]) -> dict[str, object]:
        keys = [self._key(j) for j in terms]
        return {"gene": self._key(gene), "term": keys if len(keys) > 1 else keys[0]}

    def terms(self) -> list[int]:
        table = self.table
        if self.file.term:
            return [table.column(given) for given in self.file.term]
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
        cells = self.cells[column]
        is_bare = self.table.kinds[column] == "number" and "go" in self.vocabulary.prefixes
        return with_prefix(cells) if is_bare else cells

    def evidence(self, terms: list[int]) -> int | None:
        """GO's codes are taken before ECO's, and those before a header that promises some."""
        found = self._where(lambda text: evidence_code(split_list(text)[0]) in CODES)
        found += self._where(lambda text: text.upper().startswith("ECO:"))
        found.sort(key=lambda j: self.distinct[j][0].upper().startswith("ECO:"))
        headed = self.table.find("evidence", "evidence code", "go evidence code", "evidence type")
        return next((j for j in found if j not in terms), headed)

    def date(self) -> int | None:
        headed = [j for j, words in self.words.items() if "date" in words]
        unnamed = [j for j in self._where(_DAY.fullmatch, 0.9) if not self.words[j]]
        return next(iter(headed + unnamed), None)

    def qualifiers(self) -> list[int]:
        headed = [self.table.find(name) for name in ("qualifier", "qualifiers", "relation")]
        flags = self._where(lambda text: text.lower() in _FLAGS, 0.99)
        negations = [j for j in flags if self.words[j] & _NEGATION_WORDS]
        return sorted({*self._where(is_qualifier), *negations, *headed} & set(self.cells))

    def as_qualifier(self, column: int) -> pd.Series:
        """A column headed `negated` says NOT by saying yes."""
        if not self.words[column] & _NEGATION_WORDS:
            return self.cells[column]
        return rewritten(self.cells[column], lambda text: _FLAGS.get(text.lower(), text))

    def gene(self, names: Names, terms: list[int], taken: list[int]) -> int:
        """The likeliest column, unless that may hold the names of orthologs."""
        table = self.table
        if not (columns := gene_columns(table, names, *taken)):
            raise table.too_narrow()
        gene, (share, by_symbol) = columns[0], known_share(table, names, columns[0])
        is_foreign = bool(self.words[gene] & _FOREIGN_WORDS)
        if share > 0 and (is_foreign or (by_symbol and not names_genes(table.names[gene]))):
            for j in columns[1:]:
                is_id = j < gene and table.kinds[j] == "text" and not self._is_few(j)
                if (
                    is_id
                    and " " not in "".join(self.distinct[j])
                    and not same_genes(table, names, j, gene)
                ):
                    doubt = (
                        f"{table.label(j)} has unknown IDs ({examples(self.distinct[j])}), "
                        f"and the names in {table.label(gene)} may be those of orthologs"
                    )
                    raise self._unclear_genes(doubt, [j, gene], terms)
        return gene

    def _unclear_genes(self, doubt: str, genes: list[int], terms: list[int]) -> Exception:
        readings = {f"genes from {self.table.label(j)}": self._reading(j, terms) for j in genes}
        return unclear(self.file, self.table.log, doubt, readings)

    def _is_few(self, column: int) -> bool:
        count = len(self.distinct[column])
        return count <= _FEW_VALUES and 2 * count <= len(self.cells[column])

    def refuse_unclear(self, names: Names, gene: int, terms: list[int], used: list[int]) -> None:
        """Stop at a column that may say which rows are annotations, or whose they are."""
        table, file = self.table, self.file
        has_evidence = self.evidence(terms) is not None
        is_negative = any(self.words[j] & _NEGATION_WORDS for j in terms)
        if not file.term and (is_negative or (len(terms) > 1 and has_evidence)):
            readings = {f"terms from {table.label(j)}": self._reading(gene, [j]) for j in terms}
            readings["terms from all of these"] = self._reading(gene, terms)
            doubt = "has columns of terms that may not all be its genes' annotations"
            raise unclear(file, table.log, doubt, readings)
        for j in sorted(set(self.cells) - {*used, *map(table.column, file.where)}):
            is_rival = table.kinds[j] == "text" and "with" not in self.words[j] and not file.gene
            if (
                is_rival
                and known_share(table, names, j)[0] > 0.5
                and not same_genes(table, names, gene, j)
            ):
                raise self._unclear_genes("has two columns of different genes", [gene, j], terms)
            if not self._why_idle(j):
                raise self._unclear_rows(j, self._reading(gene, terms))

    def _unclear_rows(self, column: int, reading: dict[str, object]) -> Exception:
        label, key, texts = self.table.label(column), self._key(column), self.distinct[column]
        readings = {f"every row, whatever {label} says": reading}
        if self.table.kinds[column] == "number":
            readings["rows with a score of 0.5 or more"] = {"value": key, "at_least": 0.5}
            readings["rows with a p-value of 0.01 or less"] = {"value": key, "at_most": 0.01}
        else:
            for text in texts[:6]:
                where = self.file.where | {str(key): [text]}
                readings[f"rows that have {examples([text])}"] = {"where": where}
        doubt = f"its {label} ({examples(texts)}) may say which rows are annotations"
        return unclear(self.file, self.table.log, doubt, readings)

    def _why_idle(self, column: int) -> str:
        """Why a column cannot change what a row means; empty if it can."""
        texts, name = self.distinct[column], self.table.names[column]
        if not texts:
            return "blank"
        if any(map(self.vocabulary.has_ids, texts)):
            return "terms that are no annotations" if _NO_LABELS.search(name_key(name)) else "text"
        if all(map(_ASPECT.fullmatch, texts)):
            return "aspects"
        is_no = _FLAGS.get(texts[0].lower()) == ""
        if len(self.cells[column].cat.categories) == 1 and not is_no:
            return "the same in every row"
        is_flag = self.table.kinds[column] in ("binary", "yes/no")
        is_described = self.words[column] & _DESCRIPTIVE_WORDS or names_genes(name)
        if is_described and not is_flag and not self.words[column] & {"score", "value", "evalue"}:
            return "a description"
        if self.table.kinds[column] != "text":
            return ""
        if all(text.upper().startswith(("ECO:", "PMID:", "GO_REF:")) for text in texts):
            return "references"
        is_named = self.vocabulary.ontology.terms["name"].isin(texts).sum() > len(texts) / 2
        return "names or other text" if is_named or not self._is_few(column) else ""

    def note(self, roles: dict[str, int], terms: list[int], qualifiers: list[int]) -> None:
        found = {"gene": roles["gene"]}
        for role, columns in {"term": terms, "qualifier": qualifiers}.items():
            found |= {f"{role} {n}" if columns[1:] else role: j for n, j in enumerate(columns, 1)}
        self.table.note_columns(found | roles)
        used = {*found.values(), *roles.values(), *map(self.table.column, self.file.where)}
        idle = [
            f"{self.table.label(j)}: {self._why_idle(j) or 'not named in the study'}"
            for j in self.table.usable
            if j not in used
        ]
        if idle:
            self.table.log.note(f"Did not use {'; '.join(idle[:12])}{'; ...' * (len(idle) > 12)}.")
