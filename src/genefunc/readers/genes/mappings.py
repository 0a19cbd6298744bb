"""Tables that link identifiers: those of one species, and orthologs."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from genefunc.readers.genes.columns import open_table
from genefunc.readers.genes.faults import AMBIGUOUS
from genefunc.readers.genes.gff import is_gff, read_gene_models
from genefunc.readers.genes.gpi import is_gpi, read_gpi
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.tables.cells import ANY_SEPARATOR, exploded
from genefunc.readers.tables.layout import names_genes, words_of
from genefunc.readers.tables.table import Table, is_among
from genefunc.study.sources import MappingTable, OrthologTable


def read_mapping(file: MappingTable, log: FileLog, names: Names) -> dict[str, pd.DataFrame]:
    """For each column of identifiers, the `name`s in it and the `row` of each."""
    table = open_table(file, log, names)
    if not file.columns and (is_gff(table) or is_gpi(table)):
        rows = read_gene_models(table) if is_gff(table) else read_gpi(table)[0]
        rows = rows.reset_index(drop=True)
        return {label: _listed(rows, label, r"\|") for label in ("id", "symbol", "reference")}
    log.source.format = f"identifier mapping, {table.description}"
    columns = [table.column(given) for given in file.columns or []] or _id_columns(table)
    if len(columns) < 2:
        raise log.error(
            "needs two columns of identifiers, which `columns` names; it was read as "
            f"{table.description}"
        )
    if not file.columns and (unused := sorted(set(table.usable) - set(columns))):
        log.note(f"Did not use {examples(map(table.label, unused), 8)}: prose or measurements.")
    rows = table.read({table.label(j): j for j in columns}).reset_index(drop=True)
    return {label: _listed(rows, label, table.list_pattern) for label in rows}


def _id_columns(table: Table) -> list[int]:
    """Not prose, and not numbers such as lengths, which would pass for Entrez IDs."""

    def holds_ids(j: int) -> bool:
        if table.kinds[j] == "number":
            return (
                not table.has_header
                or names_genes(table.names[j])
                or "ncbi" in words_of(table.names[j])
            )
        return 2 * sum(
            cell.count(" ") > cell.count(";") + cell.count(",") for cell in table.sample[:, j]
        ) < len(table.sample)

    return [j for j in table.usable if holds_ids(j)]


def _listed(rows: pd.DataFrame, column: str, separator: str | None) -> pd.DataFrame:
    items = exploded(rows[[column]], column, separator or ANY_SEPARATOR)[column]
    items = items[~items.isin(["", "-", "NA"])]
    return pd.DataFrame({"row": items.index, "name": items.array})


def with_mapping(names: Names, columns: Mapping[str, pd.DataFrame], log: FileLog) -> Names:
    """Add the names of a mapping table. Each row belongs to the genes of its surest known name.

    Only the columns that are about as sure as the best one decide, so that an alias which
    happens to be another gene's symbol does not claim the row.
    """
    found = {}
    for label, items in columns.items():
        genes, ranks, _ = names.look_up(items["name"].cat.categories)
        codes = items["name"].cat.codes
        found[label] = items.assign(
            gene=genes[codes], rank=np.maximum(ranks[codes], Rank.CROSS_REFERENCE)
        )
    known = {label: items[items["rank"] < Rank.NONE] for label, items in found.items()}
    most = max(len(items) for items in known.values())
    if not most:
        seen = examples(name for items in columns.values() for name in items["name"][:1])
        raise log.error(
            f"none of its columns names the study's genes: it has {seen} where the study has "
            f"{examples(names.ids[:4])}"
        )
    usual = {
        label: items["rank"].median() for label, items in known.items() if 4 * len(items) >= most
    }
    deciding = [label for label, rank in usual.items() if rank == min(usual.values())]
    anchors = pd.concat([known[label][["row", "gene", "rank"]] for label in deciding])
    anchors = anchors[anchors["rank"] == anchors.groupby("row")["rank"].transform("min")]
    anchors = anchors[["row", "gene"]].drop_duplicates()

    new = pd.concat(
        [
            items.loc[items["rank"] >= Rank.MAPPED, ["row", "name"]].astype({"name": str})
            for items in found.values()
        ]
    )
    entries = new.merge(anchors, on="row")[["name", "gene"]].drop_duplicates()
    log.drop(
        new["name"][~new["row"].isin(anchors["row"])], "the row names no gene of the gene table"
    )
    useful = entries["name"][entries["gene"] >= 0].nunique()
    log.source.summary = (
        f"{counted(useful, 'further name')}, linked through {' and '.join(deciding)}"
    )
    entries = pd.concat([names.entries, entries.assign(rank=Rank.MAPPED.value)])
    return Names(names.ids, entries, names.taxon)


def read_orthologs(file: OrthologTable, log: FileLog, names: Names) -> Names:
    """Names under which another species' genes lead to the study's."""
    table = Table(file, log)
    log.source.format = f"orthologs, {table.description}"
    sources = {f"source {i}": table.column(given) for i, given in enumerate(file.source)}
    grouping = {"group": file.group, "species": file.species}
    rows = table.read(
        sources
        | {"target": table.column(file.target)}
        | {name: table.column(given) for name, given in grouping.items() if given}
    ).reset_index(drop=True)
    ours = theirs = rows
    if file.group:
        ours, theirs = (
            _of_species(rows, str(s), log) for s in (file.target_species, file.source_species)
        )

    def keyed(part: pd.DataFrame, column: str) -> pd.DataFrame:
        items = _listed(part, column, table.list_pattern)
        return (
            items.assign(row=rows["group"].cat.codes.to_numpy()[items["row"]])
            if file.group
            else items
        )

    targets = keyed(ours, "target")
    targets["gene"] = names.resolve([targets.pop("name")], log)[0]
    targets = targets[(targets["gene"] >= 0) | targets["gene"].isin([AMBIGUOUS])].drop_duplicates()
    # A name with several orthologs is never guessed, so one row can stand for them all.
    targets.loc[targets.duplicated("row", keep=False), "gene"] = AMBIGUOUS
    foreign = pd.concat([keyed(theirs, name).astype({"name": str}) for name in sources])
    entries = foreign.merge(targets.drop_duplicates(), on="row").assign(rank=Rank.SYMBOL.value)
    log.source.summary = (
        f"orthologs of {counted(entries['gene'][entries['gene'] >= 0].nunique(), 'gene')}"
    )
    return Names(names.ids, entries, unknown="the gene has no ortholog in the study")


def _of_species(rows: pd.DataFrame, species: str, log: FileLog) -> pd.DataFrame:
    cells = rows["species"].cat
    kept = is_among(cells.categories.tolist(), [species])[cells.codes]
    if not kept.any():
        raise log.error(
            f"has no row of the species {species!r}, only {examples(cells.categories, 8)}"
        )
    return rows[kept & (rows["group"] != "")]
