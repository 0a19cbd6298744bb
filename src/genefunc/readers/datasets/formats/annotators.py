"""Domains and orthologous groups in the tables of InterProScan, eggNOG-mapper, Trinotate and
UniProt. Their GO terms are never features."""

import re
from collections.abc import Callable

import pandas as pd
from pandas.api.types import union_categoricals

from genefunc.readers.datasets.entries import Pairs
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import read_pairs, resolved, with_features
from genefunc.readers.genes.exports import EXPORTS, INTERPROSCAN, Export, recognise_export
from genefunc.readers.tables.cells import either, exploded, per_cell
from genefunc.readers.tables.layout import name_key

_BY_DEFAULT = ["eggNOG_OGs", "PFAMs", "Pfam", "InterPro"]
_SPLITTERS: dict[str, Callable[[str], list[str]]] = {
    "eggNOG_OGs": lambda cell: re.findall(r"(?:^|,)\s*(\w+@\w+)", cell),
    "COG_category": lambda cell: re.findall(r"[A-Z]", cell),
    # Trinotate follows each accession with a description, after a caret.
    "Pfam": lambda cell: re.findall(r"\bPF\d{5}", cell),
    "eggnog": lambda cell: [item.partition("^")[0] for item in cell.split("`")],
}
_DESCRIBED = {"Pfam": r"\b(PF\d{5})[.\d]*\^[^^`]*\^([^^`]+)", "eggnog": r"(?:^|`)(\w+)\^([^^`]+)"}
_ANY_LIST = r"[,;`]"


def _export(data: OpenFile) -> Export | None:
    return recognise_export(data.table, data.file.format if data.file.format in EXPORTS else None)


def recognises(data: OpenFile) -> bool:
    return data.dataset.kind == "sets" and _export(data) is not None


def read(data: OpenFile) -> Pairs:
    table, file, export = data.table, data.file, _export(data)
    if export is None:
        raise data.log.error(f"does not have the columns of the format {file.format}")
    data.take_for(export.title)
    data.origins = {"sequence"} if export.tool else set()
    by_key = {name_key(name): column for name, column in export.features.items()}
    chosen = by_key.get(name_key(str(file.feature))) or data.given(file.feature)
    is_interproscan = export.tool == INTERPROSCAN
    if chosen in export.terms or (is_interproscan and chosen == table.find("pathways")):
        raise data.log.error(
            "its GO terms and pathways cannot be features: they would give the answers away"
        )
    gene = data.best_column(export.genes)
    if is_interproscan:
        return _interproscan(data, export, gene, chosen)
    lists = {name: j for name, j in export.features.items() if j == chosen}
    if chosen is None:
        lists = {name: j for name, j in export.features.items() if name in _BY_DEFAULT}
        lists = lists or export.features
    if not lists and chosen is None:
        raise data.log.error("has no column of domains or orthologous groups; see `feature`")
    if not lists or file.value or file.group:
        data.gene_column = gene
        return read_pairs(data)
    data.origins = {"sequence"}
    data.log.note(
        f"Found the gene in {table.label(gene)}. Features are its {' and '.join(lists)}; `feature` "
        "chooses another column. GO terms were not read."
    )
    rows = table.read({"gene": gene} | lists)
    for name in sorted(_DESCRIBED.keys() & lists.keys()):
        named = rows[name].cat.categories.str.extractall(_DESCRIBED[name])
        data.name_features(named[0], named[1])
    return resolved(with_features(_listed(rows, data), data), data)


def _listed(rows: pd.DataFrame, data: OpenFile) -> pd.DataFrame:
    """A row for each item of each list, and a blank one for a gene that has none."""
    parts = [
        exploded(rows[["gene", name]], name, _SPLITTERS.get(name, _ANY_LIST))
        for name in rows.columns[1:]
    ]
    genes = pd.concat([part["gene"] for part in parts])
    features = union_categoricals([part.iloc[:, 1] for part in parts], sort_categories=True)
    items = pd.DataFrame({"gene": genes.array, "feature": features}, genes.index)
    blank = per_cell(items["feature"], data.table.is_missing)
    is_lost = ~items.index.isin(items.index[~blank]) & ~items.index.duplicated()
    return items[~blank | is_lost]


def _interproscan(data: OpenFile, export: Export, gene: int, chosen: int | None) -> Pairs:
    table, columns = data.table, export.features
    feature = columns["interpro"] if chosen is None else chosen
    roles = {"gene": gene, "feature": feature, "signature": columns["signature"]}
    # Each accession's description is in the column after it.
    described = [role for role in ("feature", "signature") if roles[role] in columns.values()]
    roles |= {f"{role} title": roles[role] + 1 for role in described}
    rows = table.read(roles, needed=export.genes[0] + 11)
    for role in described:
        data.name_features(rows[role], rows[f"{role} title"])
    if chosen is None:
        lacking = per_cell(rows["feature"], table.is_missing)
        rows["feature"] = either(lacking, rows["signature"], rows["feature"])
        data.log.note(
            "Features are InterPro entries, or signatures that have none. GO terms were not read."
        )
    return resolved(with_features(rows, data), data)
