"""A user's own table of genes and terms, in which every column is accounted for."""

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.readers.genes.columns import gene_columns, known_share, same_genes
from genefunc.readers.genes.names import Names
from genefunc.readers.log import examples
from genefunc.readers.readings import unclear
from genefunc.readers.tables.cells import exploded, joined
from genefunc.readers.tables.layout import names_genes
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.table_columns import TableColumns
from genefunc.readers.terms.term_columns import kept_by_value, stacked
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.sources import AnnotationFile

_FOREIGN_WORDS = {"ortholog", "orthologue", "homolog", "homologue", "hit", "preferred", "subject"}


def read_own_table(
    table: Table, file: AnnotationFile, names: Names, vocabulary: Vocabulary
) -> pd.DataFrame:
    table.log.source.format = f"{table.description}, gene-term pairs"
    columns = TableColumns(table, file, vocabulary)
    terms = columns.terms()
    qualifiers = [j for j in columns.qualifiers() if j not in terms]
    found = {
        "evidence": columns.evidence(terms),
        "date": (date := columns.date()),
        "reference": columns.reference() if date is None else None,
        "value": table.column(file.value) if file.value else None,
        "taxon": table.find("taxon", "taxon id", "tax id", "species", "organism"),
    }
    roles = {role: j for role, j in found.items() if j is not None}
    taken = [*terms, *qualifiers, *roles.values(), *map(table.column, file.where)]
    gene = table.column(file.gene) if file.gene else _gene_column(columns, names, terms, taken)
    others = [j for j in columns.cells if j not in (gene, *taken)]
    if not (file.gene and file.term) and not names.is_open:
        _refuse_unclear_terms(columns, gene, terms, "evidence" in roles)
        _refuse_unclear_others(columns, names, gene, terms, others)
    table.note_columns(
        {"gene": gene} | _numbered("term", terms) | _numbered("qualifier", qualifiers) | roles
    )
    if idle := [j for j in others if j in table.usable]:
        why = (f"{table.label(j)}: {columns.why_idle(j) or 'not asked for'}" for j in idle[:12])
        table.log.note(f"Did not use {'; '.join(why)}{'; ...' * (len(idle) > 12)}.")

    rows = pd.DataFrame({role: columns.cells[j] for role, j in (roles | {"gene": gene}).items()})
    for cells in map(columns.as_qualifier, qualifiers):
        rows["qualifier"] = joined(rows["qualifier"], "|", cells) if "qualifier" in rows else cells
    kept = np.ones(len(rows), bool)
    if "value" in rows:
        kept = kept_by_value(rows["value"], roles["value"], table, file)
    rows = stacked(rows[kept], [columns.as_terms(j)[kept] for j in terms], columns.is_filled, table)
    return exploded(rows, "gene", table.list_pattern)


def _numbered(role: str, columns: list[int]) -> dict[str, int]:
    return {f"{role} {n}" if columns[1:] else role: j for n, j in enumerate(columns, 1)}


def _gene_column(columns: TableColumns, names: Names, terms: list[int], taken: list[int]) -> int:
    """The likeliest column, unless that may hold the names of orthologs."""
    table = columns.table
    if not (candidates := gene_columns(table, names, *taken)):
        raise table.too_narrow()
    gene, (share, by_symbol) = candidates[0], known_share(table, names, candidates[0])
    is_unnamed = by_symbol and not names_genes(table.names[gene])
    if share <= 0 or not (is_unnamed or columns.words[gene] & _FOREIGN_WORDS):
        return gene
    for j in candidates[1:]:
        text = "".join(columns.values[j])
        has_ids = table.kinds[j] == "text" and " " not in text and any(map(str.isdigit, text))
        if j < gene and has_ids and not same_genes(table, names, j, gene):
            doubt = (
                f"its {table.label(j)} has unknown IDs ({examples(columns.values[j])}), and the "
                f"names in {table.label(gene)} may be those of orthologs"
            )
            raise _unclear_genes(columns, doubt, [j, gene], terms)
    return gene


def _refuse_unclear_terms(
    columns: TableColumns, gene: int, terms: list[int], has_evidence: bool
) -> None:
    """One code cannot be the evidence for several columns: one may be what a curator cited."""
    table = columns.table
    if not columns.file.term and (
        any(map(columns.is_negative, terms)) or (terms[1:] and has_evidence)
    ):
        readings = {f"terms from {table.label(j)}": _reading(table, gene, [j]) for j in terms}
        readings["terms from all of these"] = _reading(table, gene, terms)
        doubt = "has columns of terms that may not all be its genes' annotations"
        raise unclear(columns.file, table.log, doubt, readings)


def _refuse_unclear_others(
    columns: TableColumns, names: Names, gene: int, terms: list[int], others: list[int]
) -> None:
    """Stop at a column that may say which rows are annotations, or whose they are."""
    table, file = columns.table, columns.file
    for j in others:
        may_be_genes = table.kinds[j] == "text" and not file.gene
        may_be_genes &= columns.words[j].isdisjoint({"with", *_FOREIGN_WORDS})
        if (
            may_be_genes
            and known_share(table, names, j)[0] > 0.5
            and not same_genes(table, names, gene, j)
        ):
            raise _unclear_genes(columns, "has two columns of different genes", [gene, j], terms)
        if columns.why_idle(j):
            continue
        label, key, texts = table.label(j), table.key_of(j), columns.values[j]
        readings = {f"every row, whatever {label} says": _reading(table, gene, terms)}
        if table.kinds[j] == "number":
            readings["rows with a score of 0.5 or more"] = {"value": key, "at_least": 0.5}
            readings["rows with a p-value of 0.01 or less"] = {"value": key, "at_most": 0.01}
        else:
            for text in texts[:6]:
                where = file.where | {str(key): [text]}
                readings[f"rows that have {examples([text])}"] = {"where": where}
        doubt = f"its {label}, with {examples(texts)}, may say which rows are annotations"
        raise unclear(file, table.log, doubt, readings)


def _unclear_genes(
    columns: TableColumns, doubt: str, genes: list[int], terms: list[int]
) -> InputError:
    table = columns.table
    readings = {f"genes from {table.label(j)}": _reading(table, j, terms) for j in genes}
    return unclear(columns.file, table.log, doubt, readings)


def _reading(table: Table, gene: int, terms: list[int]) -> dict[str, object]:
    keys = [table.key_of(j) for j in terms]
    return {"gene": table.key_of(gene), "term": keys if keys[1:] else keys[0]}
