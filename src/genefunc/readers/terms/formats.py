"""The annotation tables of databases and tools, each known by its own signature."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from genefunc.readers.genes.columns import own_gene_column
from genefunc.readers.genes.exports import Export, columns_named, recognise_export
from genefunc.readers.genes.names import Names
from genefunc.readers.tables.cells import either, exploded, per_cell, rewritten
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.evidence import CODES, evidence_code, is_qualifier
from genefunc.readers.terms.term_columns import kept_by_value, stacked, with_prefix
from genefunc.study.sources import AnnotationFile

_GENE2GO = ["tax_id", "GeneID", "GO_ID", "Evidence", "Qualifier", "GO_term", "PubMed", "Category"]
_BIOMART_GENES = [
    "Gene stable ID", "ensembl_gene_id", "Ensembl Gene ID", "Gene stable ID version",
    "ensembl_gene_id_version", "Transcript stable ID", "ensembl_transcript_id", "Protein stable ID",
    "ensembl_peptide_id", "NCBI gene (formerly Entrezgene) ID", "entrezgene_id", "Gene name",
    "external_gene_name", "Associated Gene Name", "HGNC symbol", "MGI symbol",
]  # fmt: skip
_HAS_GO_ID = re.compile(r"(?i)GO[:_] ?\d").search


@dataclass(frozen=True)
class Format:
    """An export's further columns, by role, and a step that mends the rows once they are read."""

    export: Export
    roles: dict[str, int | None] = field(default_factory=dict)
    mend: Callable[[pd.DataFrame, Table], pd.DataFrame] = lambda rows, table: rows


def _gene2go(table: Table, is_stated: bool) -> Format | None:
    row = table.sample[-1]
    if table.width in (8, 9) and re.match(r"\d+ \d+ GO:\d", " ".join(row)) and not table.has_header:
        table.name_columns(_GENE2GO)
    taxon, gene, term = map(table.find, _GENE2GO[:3])
    if taxon is None or gene is None or term is None:
        return None
    roles = {"evidence": table.find("Evidence"), "qualifier": table.find("Qualifier")}
    return Format(Export("gene2go", "", [gene], [term], {}), roles | {"taxon": taxon})


def _biomart(table: Table, is_stated: bool) -> Format | None:
    """The website's headers, or the attribute names that biomaRt writes."""
    genes = list(columns_named(table, *_BIOMART_GENES).values())
    term = table.find("GO term accession")
    evidence = table.find("GO term evidence code", "go_linkage_type")
    if term is None and (is_stated or columns_named(table, "go_linkage_type", "name_1006")):
        term = table.find("go_id")
    if not genes or term is None:
        return None
    return Format(Export("BioMart export", "", genes, [term], {}), {"evidence": evidence})


def _pannzer(table: Table, is_stated: bool) -> Format | None:
    """`GO.out` has a row for each term. `anno.out` has descriptions and enzymes among them."""
    gene, term = table.find("qpid"), table.find("goid", "id")
    kind = table.find("type") if table.find("goid") is None else None
    if gene is None or term is None:
        return None

    def mend(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
        terms = with_prefix(rows["term 1"])
        if kind is not None:
            is_go = per_cell(rows["type"], lambda text: text.upper()[:3] in ("BP_", "MF_", "CC_"))
            terms = either(is_go, terms, rows["type"])
        return rows.assign(**{"term 1": terms})

    roles = {"type": kind, "value": table.find("ARGOT_PPV", "PPV")}
    return Format(Export("PANNZER", "PANNZER", [gene], [term], {}), roles, mend)


def _blast2go(table: Table, is_stated: bool) -> Format | None:
    """The exported table of sequences, or `.annot`."""
    gene = table.find("SeqName", "Sequence Name")
    names = [
        "GO IDs",
        "GOs",
        "GO IDs list",
        "Annotation GO ID",
        "InterPro GO IDs",
        "InterPro GO ID",
    ]
    if gene is not None and (terms := list(columns_named(table, *names).values())):
        return Format(Export("Blast2GO table", "Blast2GO", [gene], terms, {}))
    if not (is_stated or _is_annot(table)):
        return None
    table.name_columns(["sequence", "annotation", "description"])
    return Format(Export("Blast2GO annot", "Blast2GO", [0], [1], {}))


def _is_annot(table: Table) -> bool:
    """A gene and a term or an enzyme in each row, and a description in a gene's first row only."""
    if table.has_header or table.width not in (2, 3):
        return False
    genes, terms, descriptions = (pd.Series(table.head_cells(j)) for j in range(3))
    if terms.str.match(r"(?i)(GO|EC):\d").mean() < 0.9:
        return False
    described = descriptions != ""
    if any(
        is_qualifier(cell) or evidence_code(cell) in CODES for cell in descriptions[described][:50]
    ):
        return False
    if ".annot" in table.log.path.suffixes or terms.str.startswith("EC:").any():
        return True
    is_later = genes.duplicated()
    return bool(is_later.any() and described.equals(~is_later))


def _with_uniprot_names(export: Export, table: Table) -> Format:
    """The first of an entry's gene names is its symbol, and its own name ends in its species."""

    def mend(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
        table.log.warn(
            "UniProt's export has no evidence codes, and most of its terms are electronic. They "
            "all count as known; GOA's GAF tells them apart."
        )
        if "symbol" in rows:
            rows["symbol"] = rewritten(rows["symbol"], lambda cell: re.split("[ ;]", cell)[0])
        if "taxon" in rows:
            rows["taxon"] = rewritten(rows["taxon"], lambda cell: cell.rpartition("_")[2])
        return rows

    roles = {
        "symbol": table.find("Gene Names (primary)", "Gene Names"),
        "taxon": table.find("Organism (ID)", "Organism", "Entry Name"),
    }
    return Format(export, roles, mend)


_FORMATS = {"gene2go": _gene2go, "biomart": _biomart, "pannzer": _pannzer, "blast2go": _blast2go}


def recognise_format(table: Table, stated: str | None) -> Format | None:
    """The format that a table has, or None. `stated` is the study's `format` for it."""
    if export := recognise_export(table, stated):
        return Format(export) if export.tool else _with_uniprot_names(export, table)
    if not stated:
        return next(filter(None, (find(table, False) for find in _FORMATS.values())), None)
    if stated not in _FORMATS:
        return None
    if found := _FORMATS[stated](table, True):
        return found
    raise table.log.error(f"does not have the columns of the format {stated}")


def read_format(table: Table, found: Format, file: AnnotationFile, names: Names) -> pd.DataFrame:
    export, source = found.export, table.log.source
    source.format, source.tool = export.title, export.tool
    terms = [table.column(given) for given in file.term or []] or export.terms
    if not terms:
        raise table.log.error(f"has no column of GO terms; it was read as {export.title}")
    gene = table.column(file.gene) if file.gene else own_gene_column(table, names, export)
    roles = {"gene": gene} | {role: j for role, j in found.roles.items() if j is not None}
    value = table.column(file.value) if file.value else roles.get("value")
    roles.pop("value", None)
    if file.has_bounds and value is not None:
        roles["value"] = value
    if export.title == "gene2go" and names.taxon and not file.where:
        table.file = file.model_copy(update={"where": {"tax_id": [names.taxon]}})
    columns = {f"term {n}": j for n, j in enumerate(terms, 1)}
    table.note_columns(roles | (columns if len(terms) > 1 else {"term": terms[0]}))
    rows = found.mend(table.read(roles | columns), table)
    if file.has_bounds and value is not None:
        rows = rows[kept_by_value(rows["value"], value, table, file)]
    rows = stacked(
        rows.drop(columns=list(columns)), [rows[name] for name in columns], _HAS_GO_ID, table
    )
    if not export.tool:
        rows = exploded(rows, "gene", table.list_pattern or ";")
    # Long lists are cut here, at once, so that only distinct IDs are left to be looked at.
    rows = exploded(rows, "term", "[,;|`]")
    return rows[per_cell(rows["term"], lambda item: bool(_HAS_GO_ID(item)))]
