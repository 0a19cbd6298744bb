"""The tables of annotation tools and of UniProt, which hold both terms and features."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from genefunc.readers.tables.layout import name_key
from genefunc.readers.tables.numbers import is_number
from genefunc.readers.tables.table import Table

EGGNOG, INTERPROSCAN, TRINOTATE = "eggNOG-mapper", "InterProScan", "Trinotate"

_EGGNOG_HIT = ["query", "seed_ortholog", "evalue", "score"]
_EGGNOG_LISTS = [
    "Preferred_name", "GOs", "EC", "KEGG_ko", "KEGG_Pathway", "KEGG_Module", "KEGG_Reaction",
    "KEGG_rclass", "BRITE", "KEGG_TC", "CAZy", "BiGG_Reaction",
]  # fmt: skip
_EGGNOG_GROUPS = ["max_annot_lvl", "eggNOG_OGs", "best_OG", "COG_category", "Description"]
_EGGNOG_BY_WIDTH = {
    12: [*_EGGNOG_HIT, "Preferred_name", "GOs", "KEGG_Pathway", *_EGGNOG_GROUPS],
    13: [*_EGGNOG_HIT, "Preferred_name", "GOs", "KEGG_ko", "BiGG_Reaction", *_EGGNOG_GROUPS],
    21: [
        *_EGGNOG_HIT, "eggNOG_OGs", "max_annot_lvl", "COG_category", "Description", *_EGGNOG_LISTS,
        "PFAMs",
    ],
    22: [*_EGGNOG_HIT, "best_tax_level", *_EGGNOG_LISTS, *_EGGNOG_GROUPS],
}  # fmt: skip
"""The columns of versions 0.12, 1.0, 2.1 and 2.0, each under its name in 2.1."""
_EGGNOG_FORMER_NAMES = {
    "query": ["query_name"],
    "seed_ortholog": ["seed_eggNOG_ortholog"],
    "Preferred_name": ["predicted_gene_name"],
    "GOs": ["GO_terms"],
    "KEGG_ko": ["KEGG_KOs"],
    "KEGG_Pathway": ["KEGG_pathways"],
    "BiGG_Reaction": ["BiGG_reactions"],
    "eggNOG_OGs": ["OGs", "Matching_OGs"],
    "COG_category": ["COG cat", "COG Functional cat"],
}
_INTERPROSCAN = [
    "protein", "md5", "length", "analysis", "signature", "signature description", "start", "stop",
    "score", "status", "date", "interpro", "interpro description", "go", "pathways",
]  # fmt: skip
_TRINOTATE_TERM = re.compile(r"GO:\d{7}\^[a-z]+_[a-z]+\^")
_UNIPROT_GENES = [
    "Entry", "From", "GeneID", "Ensembl", "FlyBase", "MGI", "SGD", "HGNC", "RGD", "ZFIN", "TAIR",
    "Araport", "PomBase", "RefSeq", "Gene Names (ordered locus)", "Gene Names (ORF)",
]  # fmt: skip


@dataclass(frozen=True)
class Export:
    """Where a table of a known producer has what. Columns are numbered from 0.

    Attributes
    ----------
    tool
        The program that predicted the content; empty for a database.
    genes
        The columns that identify a row's own gene, the surest first. No other may stand for it:
        eggNOG-mapper's `Preferred_name`, for one, is the name of an ortholog.
    terms
        The columns of GO terms.
    features
        The columns of domains, orthologous groups and pathways, by their names in today's release.
    """

    title: str
    tool: str
    genes: list[int]
    terms: list[int]
    features: dict[str, int]


def columns_named(table: Table, *names: str) -> dict[str, int]:
    """The columns that have these headers, in the order of the names."""
    return {name: j for name in names if (j := table.find(name)) is not None}


def _mostly(table: Table, column: int, test: Callable[[str], object]) -> bool:
    cells = table.sample[:, column].tolist() if column < table.width else []
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def _eggnog(table: Table, is_stated: bool) -> Export | None:
    def headed() -> dict[str, int]:
        names = [*_EGGNOG_BY_WIDTH[21], "best_OG"]
        found = {name: table.find(name, *_EGGNOG_FORMER_NAMES.get(name, [])) for name in names}
        return {name: j for name, j in found.items() if j is not None}

    columns = headed()
    has_header = "seed_ortholog" in columns or (
        "query" in columns and not {"GOs", "PFAMs", "eggNOG_OGs"}.isdisjoint(columns)
    )
    # A separator at the end of each line adds a column.
    width = table.width - (table.width in (14, 23))
    if not has_header:
        starts_with_a_hit = (
            _mostly(table, 1, re.compile(r"\d+\.\S*[A-Za-z]\S*").fullmatch)
            and all(_mostly(table, j, is_number) for j in (2, 3))
            and not _mostly(table, 5, is_number)  # BLAST's rows start alike.
        )
        if width == 22 and _mostly(table, 4, lambda cell: "@" in cell):
            width = 21
        if width not in _EGGNOG_BY_WIDTH or not (starts_with_a_hit or is_stated):
            return None
        table.name_columns(_EGGNOG_BY_WIDTH[width])
        columns = headed()
    elif width == 22 and table.find("best_tax_level") == 4:
        # The header of 2.0 names only 17 of the columns.
        columns = {name: j for j, name in enumerate(_EGGNOG_BY_WIDTH[22])}
    lists = ["PFAMs", "eggNOG_OGs", "COG_category", *_EGGNOG_LISTS[2:]]
    features = {name: columns[name] for name in lists if name in columns}
    terms = [columns["GOs"]] if "GOs" in columns else []
    return Export(EGGNOG, EGGNOG, [columns.get("query", table.usable[0])], terms, features)


def _interproscan(table: Table, is_stated: bool) -> Export | None:
    """Rows have 11 to 15 cells, since those with no InterPro entry may end early."""
    is_digest = re.compile(r"[0-9a-fA-F]{32}").fullmatch
    first = next((j for j in (0, 1) if _mostly(table, j + 1, is_digest)), None)
    if not is_stated and (first is None or table.width < 11):
        return None
    # A spreadsheet or pandas may have put row numbers first.
    first = first or 0
    table.name_columns([""] * first + _INTERPROSCAN)
    columns = {name: j for j, name in enumerate(_INTERPROSCAN, first)}
    features = {name: columns[name] for name in ("interpro", "signature")}
    terms = [j for j in [columns["go"]] if j < table.width]
    return Export("InterProScan TSV", INTERPROSCAN, [first], terms, features)


def _trinotate(table: Table, is_stated: bool) -> Export | None:
    terms = [j for j, name in enumerate(table.names) if name_key(name).startswith("geneontology")]
    genes = columns_named(table, "gene_id", "transcript_id", "prot_id")
    sources = columns_named(
        table, "gene_ontology_blast", "gene_ontology_BLASTX", "gene_ontology_BLASTP"
    )
    hits = columns_named(
        table, "sprot_Top_BLASTX_hit", "sprot_Top_BLASTP_hit", "gene_ontology_Pfam"
    )
    if not table.has_header and _TRINOTATE_TERM.search(" ".join(table.sample[:, 8:20].ravel())):
        # Its header starts with a hash, and is lost among the comments below a title.
        return Export("Trinotate report", TRINOTATE, [0, 1], list(range(8, table.width)), {})
    if not (genes and (sources or hits or is_stated)):
        return None
    features = columns_named(table, "Pfam", "eggnog", "Kegg")
    terms += columns_named(table, "EggNM.GOs").values()
    return Export("Trinotate report", TRINOTATE, list(genes.values()), terms, features)


def _uniprot(table: Table, is_stated: bool) -> Export | None:
    terms = [j for j, name in enumerate(table.names) if name_key(name).startswith("geneontology")]
    usual = columns_named(
        table, "Entry Name", "Reviewed", "Protein names", "Gene Names", "Organism"
    )
    if table.find("Entry") is None or not (terms or usual or is_stated):
        return None
    genes = list(columns_named(table, *_UNIPROT_GENES).values())
    features = columns_named(
        table, "InterPro", "Pfam", "PROSITE", "SMART", "PANTHER", "SUPFAM", "Gene3D"
    )
    return Export("UniProt export", "", genes, terms, features)


EXPORTS = {
    "trinotate": _trinotate,
    "eggnog": _eggnog,
    "interproscan": _interproscan,
    "uniprot": _uniprot,
}


def recognise_export(table: Table, stated: str | None = None) -> Export | None:
    """The export that a table is, or None. This names the columns of one that has no header.

    `stated` is the study's `format` for the file.
    """
    if table.ragged or (stated and stated not in EXPORTS):
        return None
    if not stated:
        return next(filter(None, (find(table, False) for find in EXPORTS.values())), None)
    if export := EXPORTS[stated](table, True):
        return export
    raise table.log.error(f"does not have the columns of the format {stated}")
