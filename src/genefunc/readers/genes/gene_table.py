"""The study's genes and their names, from a database's file or a user's own table."""

import re

import numpy as np
import pandas as pd

from genefunc.readers import limits
from genefunc.readers.genes.chosen_rows import read_chosen
from genefunc.readers.genes.exports import recognise_export
from genefunc.readers.genes.faults import MISSING_OR_GENE, OUTSIDE, drop_nameless
from genefunc.readers.genes.gff import is_gff, read_gene_models
from genefunc.readers.genes.gpi import is_gpi, read_gpi
from genefunc.readers.genes.isoforms import genes_of_isoforms
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.genes.own_table import read_exported_genes, read_own_table
from genefunc.readers.genes.universe import refuse_copies_in_table
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import (
    ANY_SEPARATOR,
    either,
    exploded,
    from_codes,
    per_cell,
    rewritten,
)
from genefunc.readers.tables.layout import name_key
from genefunc.readers.tables.table import Table
from genefunc.study.sources import GeneTable

_GENE_INFO = [
    "tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs", "chromosome", "map_location",
    "description", "type_of_gene", "Symbol_from_nomenclature_authority",
]  # fmt: skip
_SGD = [
    "sgd_id", "feature_type", "qualifier", "systematic_name", "gene_name", "aliases", "parent",
    "secondary_id", "chromosome",
]  # fmt: skip


def read_genes(file: GeneTable, log: FileLog) -> tuple[pd.DataFrame, Names]:
    """The genes, indexed by sorted ID with their `symbol` and `synonyms`, and all their names."""
    table = Table(file, log)
    layout = file.format or _format_of(table)
    rows, taxon = _rows(table, file, layout)
    rows = rows[drop_nameless(rows["id"], log)]
    if (spaced := per_cell(rows["id"], lambda text: " " in text or not text.isprintable())).any():
        cause = (
            f"the gene ID {rows['id'][spaced].iloc[0]!r:.60} holds a space or a control character"
        )
        raise log.error(
            f"{cause}; remove the row, or name the column of IDs with `id`", rows.index[spaced][0]
        )
    if not file.as_written:
        rows = _with_isoforms_joined(rows, log)
    chosen = rows[rows["chosen"]]
    ids = chosen["id"].cat.remove_unused_categories().cat.categories.rename("gene")
    if rows.empty:
        raise log.error("its column of IDs is blank; name the right one with `id`")
    if not 0 < len(ids) <= limits.GENES:
        raise log.error(
            f"gives {len(ids):,} genes, where 1 to {limits.GENES:,} are allowed; see `where`"
        )
    if layout != "gff" and not file.id and 2 * len(ids) ** 2 < len(chosen):
        raise log.error(
            f"its {len(chosen):,} rows have only {counted(len(ids), 'ID')} ({examples(ids)}), so "
            "that column may not hold the genes; name the right one with `id` and `format: table`"
        )
    places = ids.get_indexer(rows["id"].cat.categories)[rows["id"].cat.codes]
    rows = rows.assign(gene=np.where(places >= 0, places, OUTSIDE))
    log.drop(
        rows["id"][places < 0].drop_duplicates() if layout == "gff" else rows["id"][places < 0],
        "not of the chosen kind of gene" if layout != "table" else "left out by `where`",
    )

    entries = pd.concat([_entries(rows, name) for name in rows.columns.drop(["gene", "chosen"])])
    genes = pd.DataFrame(
        {
            "symbol": _joined(entries, Rank.SYMBOL, len(ids), 1),
            "synonyms": _joined(entries, Rank.SYNONYM, len(ids), None),
        },
        ids,
        dtype=str,
    )
    if layout == "table" and not file.as_written:
        refuse_copies_in_table(genes["symbol"], file, log)
    log.source.summary = counted(len(ids), "gene")
    return genes, Names(ids, entries, taxon)


def _rows(table: Table, file: GeneTable, layout: str) -> tuple[pd.DataFrame, str | None]:
    """Columns of names, with the `id` and whether the row is `chosen`; and the taxon, if known."""
    if layout == "gff":
        return read_gene_models(table), None
    if layout == "gpi":
        return read_gpi(table)
    if layout != "table":
        return {"gene_info": _gene_info, "sgd": _sgd}[layout](table, file)
    is_plain = file.format or file.id or file.symbol or file.synonyms
    if not is_plain and (export := recognise_export(table)):
        return read_exported_genes(table, export), None
    table.log.source.format = f"gene table, {table.description}"
    return read_own_table(table, file), None


def _with_isoforms_joined(rows: pd.DataFrame, log: FileLog) -> pd.DataFrame:
    written = rows["id"].cat.remove_unused_categories()
    genes = genes_of_isoforms(written.cat.categories)
    if genes.is_unique:
        return rows
    shown = examples(written.cat.categories[genes.duplicated(keep=False)], 4)
    log.note(
        f"Its {len(genes):,} IDs are isoforms of {counted(genes.nunique(), 'gene')} ({shown})."
    )
    return rows.assign(isoform=written, id=from_codes(genes, written.cat.codes.to_numpy()))


def _format_of(table: Table) -> str:
    if is_gff(table):
        return "gff"
    if is_gpi(table):
        return "gpi"
    last = table.sample[-1]
    if None not in (table.find("GeneID"), table.find("dbXrefs")):
        return "gene_info"
    if not table.has_header and table.width in (15, 16) and last[0].isdigit() and last[1].isdigit():
        return "gene_info"
    return "sgd" if table.width >= 15 and re.fullmatch(r"S\d{7,9}", last[0]) else "table"


def _gene_info(table: Table, file: GeneTable) -> tuple[pd.DataFrame, str]:
    table.log.source.format = "NCBI gene_info"
    table.name_columns(_GENE_INFO)
    sources = {
        "id": "GeneID",
        "symbol": "Symbol",
        "locus": "LocusTag",
        "synonyms": "Synonyms",
        "references": "dbXrefs",
        "taxon": "tax_id",
    }
    columns: dict[str, int | None] = {
        name: table.column(header) for name, header in sources.items()
    }
    columns["synonyms 2"] = table.find("Symbol_from_nomenclature_authority")
    rows = read_chosen(
        table,
        columns,
        {"type_of_gene": ["protein-coding"]} if table.find("type_of_gene") is not None else {},
    )
    taxa = rows["taxon"][rows["chosen"]].value_counts()
    if taxa.iloc[0] < 0.9 * taxa.sum():
        raise table.log.error(
            f"holds several species ({examples(taxa.index)}); choose one with `where: "
            f"{{tax_id: ...}}`"
        )
    own = rows["taxon"] == taxa.index[0]
    table.log.drop(rows["taxon"][~own], "the gene is of another taxon")
    rows = rows[own].drop(columns="taxon")
    if file.id is None or name_key(str(file.id)) in ("geneid", "entrez", "2"):
        return rows, taxa.index[0]

    prefix = f"{file.id}:".lower()

    def reference(cell: str) -> str:
        listed = sorted(item for item in cell.split("|") if item.lower().startswith(prefix))
        bare = listed[0][len(prefix) :] if listed else ""
        return listed[0] if bare.isdigit() else bare

    column = {"symbol": "symbol", "3": "symbol", "locustag": "locus", "4": "locus"}.get(
        name_key(str(file.id))
    )
    ids = rows[column] if column else rewritten(rows["references"], reference)
    lacking = ids.isin(["", "-"])
    if lacking.all():
        raise table.log.error(
            f"no gene has an ID of {file.id!r}; `id` takes GeneID, Symbol, LocusTag or a database "
            "of dbXrefs"
        )
    table.log.drop(rows["symbol"][lacking & rows["chosen"]], f"the gene has no {file.id} ID")
    rows = rows.assign(
        entrez=rows["id"],
        id=either(lacking.to_numpy(), rows["id"], ids),
        chosen=rows["chosen"] & ~lacking,
    )
    return rows, taxa.index[0]


def _sgd(table: Table, file: GeneTable) -> tuple[pd.DataFrame, str]:
    table.log.source.format = "SGD features"
    table.name_columns(_SGD)
    columns = {"id": file.id or 4, "symbol": 5, "synonyms": 6, "sgd": 1, "orf": 4, "secondary": 8}
    rows = read_chosen(
        table,
        {name: table.column(given) for name, given in columns.items()},
        {"feature_type": ["ORF"]},
    )
    parts = rows["id"] == ""
    table.log.drop(rows["sgd"][parts], "the feature has no name, as with the parts of a gene")
    return rows[~parts], "559292"


def _entries(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    kinds = {"id": Rank.ID, "symbol": Rank.SYMBOL, "synonyms": Rank.SYNONYM}
    rank = kinds.get(column.split()[0], Rank.CROSS_REFERENCE)
    named = rows[["gene", column]]
    if rank in (Rank.SYNONYM, Rank.CROSS_REFERENCE) and column != "isoform":
        # Commas occur within names, as in DUR1,2, so they split only lists that have no bars.
        barred = named[column].cat.categories.str.contains("|", regex=False).any()
        named = exploded(named, column, r"\|" if barred else ANY_SEPARATOR)
    entries = pd.DataFrame(
        {"name": named[column].astype(str), "gene": named["gene"], "rank": rank.value}
    )
    entries = entries[~entries["name"].isin(["", "-"])]
    # One gene may be called NA, but several that are have no name.
    words = entries[entries["name"].str.match(MISSING_OR_GENE)].drop_duplicates()["name"]
    return entries[~entries["name"].isin(words[words.duplicated()])]


def _joined(entries: pd.DataFrame, rank: Rank, genes: int, most: int | None) -> list[str]:
    """Each gene's first few names of a rank, in order."""
    listed: list[set[str]] = [set() for _ in range(genes)]
    chosen = entries[(entries["rank"] == rank) & (entries["gene"] >= 0)]
    for gene, name in zip(chosen["gene"].tolist(), chosen["name"].tolist(), strict=True):
        listed[gene].add(name)
    return ["|".join(sorted(names)[:most]) for names in listed]
