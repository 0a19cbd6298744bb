"""Annotation files: GAF, gene2go, GMT, gene-term tables and gene-by-term matrices.

Each reader gives categorical columns, indexed by line: `gene` and `term`, and where the file has
them `evidence`, `qualifier` and `date`. Genes and terms are as the file spells them.
"""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from genefunc.readers.datasets.dense import read_grid
from genefunc.readers.datasets.pairs import read_sets
from genefunc.readers.genes.columns import gene_column, open_table
from genefunc.readers.genes.names import UNKNOWN, Names, Rank
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import (
    either,
    exploded,
    from_codes,
    per_cell,
    rewritten,
    split_list,
)
from genefunc.readers.tables.layout import words_of
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.evidence import CODES, evidence_code, is_qualifier
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.sources import AnnotationFile

_GAF = [
    "DB", "DB_Object_ID", "DB_Object_Symbol", "Qualifier", "GO_ID", "DB_Reference", "Evidence_Code",
    "With_From", "Aspect", "DB_Object_Name", "DB_Object_Synonym", "DB_Object_Type", "Taxon", "Date",
    "Assigned_By", "Annotation_Extension", "Gene_Product_Form_ID",
]  # fmt: skip
_GAF_COLUMNS = {
    "database": 0, "gene": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6, "aspect": 8,
    "synonyms": 10, "type": 11, "taxon": 12, "date": 13,
}  # fmt: skip
_YEAST = {"4932", "559292"}


def read_annotation_rows(
    file: AnnotationFile, log: FileLog, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    table = open_table(file, log, names)
    layout = file.format or _format_of(table, vocabulary)
    if layout == "gaf":
        return _gaf(table, names)
    if layout == "gmt":
        log.source.format = "GMT"
        return read_sets(table).rename(columns={"feature": "term"})
    if layout == "matrix":
        log.source.format = f"{table.description}, genes by terms"
        return _matrix(table, file, names, vocabulary)
    log.source.format = (
        "gene2go" if layout == "gene2go" else f"{table.description}, gene-term pairs"
    )
    if layout == "gene2go" and names.taxon and not file.where:
        table.file = file.model_copy(update={"where": {"tax_id": [names.taxon]}})
    return _pairs(table, file, names, vocabulary)


def _format_of(table: Table, vocabulary: Vocabulary) -> str:
    if table.ragged:
        return "gmt"
    if any(line.lower().startswith("!gaf-version") for line in table.comments):
        return "gaf"
    if table.width >= 15 and any(cell.lower().startswith("taxon:") for cell in table.sample[:, 12]):
        return "gaf"
    if None not in (table.find("tax_id"), table.find("GeneID"), table.find("GO_ID")):
        return "gene2go"
    first = table.top_row()
    if (
        2 * sum(map(vocabulary.is_named_in, first[:200])) >= min(len(first), 200)
        and _term_column(table, vocabulary) is None
    ):
        return "matrix"
    return "table"


def _column_where(table: Table, test: Callable[[str], bool], share: float) -> int | None:
    """The column with the most cells that pass a test, if over a `share` of its filled ones do."""
    passing = {}
    for j in table.usable[:60]:
        cells = [cell for cell in table.sample[:, j] if not table.is_missing(cell)]
        if (count := sum(map(test, cells))) > share * len(cells):
            passing[j] = count
    return max(passing, key=passing.__getitem__, default=None)


def _term_column(table: Table, vocabulary: Vocabulary) -> int | None:
    return _column_where(table, vocabulary.is_named_in, 0.2)


def _pairs(
    table: Table, file: AnnotationFile, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    term = table.column(file.term) if file.term else _term_column(table, vocabulary)
    if term is None:
        raise table.log.error(
            f"no column holds terms of the ontology: a row has {examples(table.sample[-1], 6)} "
            f"where the ontology has {examples(vocabulary.ontology.ids[:4])}. Name the column with "
            "`term`"
        )
    evidence = _column_where(table, lambda cell: evidence_code(split_list(cell)[0]) in CODES, 0.5)
    qualifier = _column_where(table, is_qualifier, 0.5)
    found = {
        "evidence": table.find("evidence", "evidence code", "go evidence code")
        if evidence is None
        else evidence,
        "qualifier": table.find("qualifier", "qualifiers", "relation")
        if qualifier is None
        else qualifier,
        "date": next((j for j in table.usable if "date" in words_of(table.names[j])), None),
    }
    columns = {"gene": gene_column(table, names, file.gene, term, *found.values()), "term": term}
    columns |= {name: j for name, j in found.items() if j is not None}
    table.note_columns(columns)
    return exploded(table.read(columns), "gene", table.list_pattern)


def _matrix(
    table: Table, file: AnnotationFile, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    table.take_header()
    columns = [j for j, name in enumerate(table.names) if vocabulary.is_named_in(name)]
    if not columns:
        raise table.log.error(
            f"its header has no term of the ontology, only {examples(table.names)}"
        )
    grid = read_grid(table, names, gene_column(table, names, file.gene, *columns), columns)
    if not np.isin(np.nan_to_num(grid.values), (-1, 0, 1)).all():
        raise table.log.error(
            "a matrix of labels should hold 1 where a gene has a term, and else 0 or -1"
        )
    pairs = grid.pairs(grid.values > 0)
    return pd.DataFrame({"gene": from_codes(names.ids, pairs.genes), "term": pairs.features})


def _gaf(table: Table, names: Names) -> pd.DataFrame:
    log, header = table.log, "\n".join(table.comments)
    version = re.search(r"(?i)gaf-version:\s*([\d.]+)", header)
    log.source.format = f"GAF {version[1] if version else ''}".strip()
    if made := re.search(r"(?i)(?:generated|date)[^\n\d]{0,12}(\d{4}-\d\d-\d\d)", header):
        log.source.release = made[1]
    table.name_columns(_GAF)
    rows = table.read(_GAF_COLUMNS, needed=14)
    complexes = per_cell(rows["type"], lambda kind: "complex" in kind.lower())
    log.drop(rows["gene"][complexes], "it annotates a complex, not a gene")
    rows = rows[~complexes]
    if len(rows):
        rows = rows.assign(gene=_gaf_genes(rows, names, log))
    return rows[["gene", "term", "evidence", "qualifier", "date", "aspect", "taxon"]]


def _gaf_genes(rows: pd.DataFrame, names: Names, log: FileLog) -> pd.Series:
    """Each row's ID or, if that is unknown, its symbol or an ID among its synonyms."""
    ids = _gaf_ids(rows, names)
    unknown = names.genes_of(ids) == UNKNOWN
    if not unknown.any():
        return ids
    # Another species' genes may have the same symbols.
    taxa = rewritten(rows["taxon"], lambda text: re.sub(r"^\D*(\d*).*", r"\1", text))
    counts = taxa[~unknown if (~unknown).any() else unknown].value_counts().sort_index()
    taxon = names.taxon or counts.idxmax()
    own = per_cell(taxa, lambda text: text == taxon or {text, taxon} <= _YEAST)
    if not own.any() and unknown.all():
        raise log.error(
            f"is about the taxon {counts.idxmax()}, but the gene table is about {taxon}"
        )
    by_symbol = unknown & own & (names.genes_of(rows["symbol"], Rank.MAPPED) != UNKNOWN)
    ids = either(by_symbol, rows["symbol"], ids)

    rest = unknown & own & ~by_symbol
    cells = rows["synonyms"][rest].drop_duplicates().cat.remove_unused_categories()
    listed = exploded(pd.DataFrame({"synonyms": cells.array, "name": cells.array}), "name", r"\|")
    listed["gene"] = names.genes_of(listed["name"], Rank.CROSS_REFERENCE)
    listed = listed[(listed["gene"] >= 0) & ~per_cell(listed["name"], str.isdigit)]
    sole = listed.drop_duplicates(["synonyms", "gene"]).drop_duplicates("synonyms", keep=False)
    found = dict(zip(sole["synonyms"].tolist(), sole["name"].tolist(), strict=True))
    by_synonym = rest & per_cell(rows["synonyms"], found.__contains__)
    if by_synonym.any():
        ids = either(by_synonym, rewritten(rows["synonyms"], lambda text: found.get(text, "")), ids)
    if matched := (by_symbol | by_synonym).sum():
        log.note(
            f"Matched {counted(matched, 'row')} by symbol or synonym, since the ID is not known."
        )
    return ids


def _gaf_ids(rows: pd.DataFrame, names: Names) -> pd.Series:
    """A bare number, such as RGD's, takes its database's prefix lest it pass for an Entrez ID."""
    ids = rows["gene"]
    bare = per_cell(ids, str.isdigit)
    if not bare.any():
        return ids
    prefixed = (rows["database"].astype(str) + ":" + ids.astype(str)).astype("category")
    by_number, by_symbol = names.genes_of(ids), names.genes_of(rows["symbol"], Rank.SYMBOL)
    both = bare & (by_number >= 0) & (by_symbol >= 0)
    numbers_fit = 2 * (by_number == by_symbol)[both].sum() >= both.sum()
    return (
        ids
        if numbers_fit and not (names.genes_of(prefixed) >= 0).any()
        else either(bare, prefixed, ids)
    )
