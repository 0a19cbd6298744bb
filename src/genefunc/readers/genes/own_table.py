"""A user's own table of genes: which columns hold IDs, symbols and synonyms."""

import re

import pandas as pd

from genefunc.readers.genes.chosen_rows import read_chosen
from genefunc.readers.genes.exports import Export
from genefunc.readers.genes.isoforms import PRODUCT_ID
from genefunc.readers.log import examples
from genefunc.readers.tables.cells import rewritten
from genefunc.readers.tables.layout import name_key, names_genes, words_of
from genefunc.readers.tables.table import Table
from genefunc.study.sources import GeneTable

_PRODUCT_WORDS = {
    "transcript", "transcripts", "tx", "txname", "isoform", "mrna", "protein", "peptide", "fbpp",
    "fbtr",
}  # fmt: skip
_ID_WORDS = _PRODUCT_WORDS | {
    "id", "ids", "entrez", "ensembl", "uniprot", "refseq", "mgi", "sgd", "hgnc", "orf", "locus",
    "accession", "systematic", "fbgn",
}  # fmt: skip
_NOT_GENE_IDS = {
    "tax", "taxon", "go", "type", "biotype", "group", "pubmed", "omim", "ortholog", "orthologue",
    "homolog", "homologue", "paralog", "paralogue", "hit", "family", "domain", "class", "names",
    "description",
}  # fmt: skip
_SYNONYM_WORDS = {"synonym", "synonyms", "alias", "aliases", "prev", "previous"}
_GENE_HEADERS = ["gene", "gene id", "gene stable id", "ensembl gene id", "fbgn", "locus"]
_SYMBOL_HEADERS = [
    "symbol", "gene symbol", "official symbol", "approved symbol", "marker symbol", "hgnc symbol",
    "mgi symbol", "external gene name", "gene name", "gene names (primary)", "name",
]  # fmt: skip
_GENE_ID = re.compile(r"(ENS[A-Z]*G\d{11}|FBgn\d{7})")


def read_own_table(table: Table, file: GeneTable) -> pd.DataFrame:
    own = table.column(file.id) if file.id else _id_column(table)
    columns: dict[str, int | None] = {"id": own}
    columns["symbol"] = table.column(file.symbol) if file.symbol else table.find(*_SYMBOL_HEADERS)
    rest = [j for j in table.usable if j != own]
    products = [j for j in rest if _all_match(table, j, PRODUCT_ID)]
    if not table.has_header and not file.symbol and rest and rest[0] not in products:
        cells = [cell for cell in table.sample[:, rest[0]] if cell]
        columns["symbol"] = rest[0] if 2 * len(set(cells)) > len(cells) else None
    for j in table.usable:
        words = set(words_of(table.names[j]))
        is_other_number = table.kinds[j] != "text" and not words & {"entrez", "ncbi", "gene"}
        is_id = (words & _ID_WORDS or j in products) and not words & _NOT_GENE_IDS
        if j == (table.column(file.synonyms) if file.synonyms else None):
            columns["synonyms"] = j
        elif j in columns.values():
            continue
        elif words & _SYNONYM_WORDS:
            columns[f"synonyms {j}"] = j
        elif is_id and not is_other_number:
            columns[f"reference {j}"] = j
    table.note_columns({name.split()[0]: j for name, j in columns.items() if j is not None})
    used = {*columns.values(), *map(table.column, file.where)}
    if unused := [table.label(j) for j in table.usable if j not in used]:
        table.log.note(
            f"No name of a gene is taken from {examples(unused, 8)}; `symbol`, `synonyms` and "
            "`mappings` can add some."
        )
    return read_chosen(table, columns)


def read_exported_genes(table: Table, export: Export) -> pd.DataFrame:
    """A tool's table gives IDs alone, since the names in it are those of other species' genes."""
    table.log.source.format = export.title
    first, *others = export.genes
    columns = {"id": first} | {f"reference {j}": j for j in others}
    if export.tool or (named := table.find("Gene Names", "Gene Names (primary)")) is None:
        return read_chosen(table, columns)
    rows = read_chosen(table, columns | {"symbol": named})
    return rows.assign(
        symbol=rewritten(rows["symbol"], lambda cell: cell.partition(" ")[0].rstrip(";")),
        synonyms=rewritten(rows["symbol"], lambda cell: "|".join(cell.split()[1:])),
    )


def _id_column(table: Table) -> int:
    """The first, unless it holds transcripts, or its header says less than another's."""
    first, plain = table.usable[0], table.find("gene", "gene id", "id")
    words = set(words_of(table.names[first]))
    if (words & _PRODUCT_WORDS and "gene" not in words) or _all_match(table, first, PRODUCT_ID):
        if genes := [j for j in table.usable if _all_match(table, j, _GENE_ID)]:
            return genes[0]
        gene = table.find(*_GENE_HEADERS)
        # Beside proteins, a column headed `gene` often holds a symbol that many of them lack.
        if gene is not None and not any(map(table.is_missing, cells := table.head_cells(gene))):
            is_of_proteins = words & {"protein", "peptide"}
            return first if is_of_proteins and len(set(cells)) == len(cells) else gene
    if plain is None or not table.names[first]:
        return first
    is_symbol = name_key(table.names[plain]) == "gene" and table.find("symbol") == first
    return (
        plain if is_symbol or not (names_genes(table.names[first]) or words & _ID_WORDS) else first
    )


def _all_match(table: Table, column: int, pattern: re.Pattern[str]) -> bool:
    cells = [cell for cell in table.sample[:, column] if not table.is_missing(cell)]
    return bool(cells) and all(map(pattern.match, cells))
