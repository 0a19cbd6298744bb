"""GO's own annotation formats: GAF 1 to 2.2, and GPAD 1.1 to 2.0."""

import re

import numpy as np
import pandas as pd

from genefunc.readers.genes.faults import UNKNOWN
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.tables.cells import either, joined, per_cell, rewritten
from genefunc.readers.tables.table import Table
from genefunc.readers.terms.evidence import CODES, evidence_code

_GAF = [
    "DB", "DB_Object_ID", "DB_Object_Symbol", "Qualifier", "GO_ID", "DB_Reference", "Evidence_Code",
    "With_From", "Aspect", "DB_Object_Name", "DB_Object_Synonym", "DB_Object_Type", "Taxon", "Date",
    "Assigned_By", "Annotation_Extension", "Gene_Product_Form_ID",
]  # fmt: skip
_GAF_COLUMNS = {
    "database": 0, "gene": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6, "aspect": 8,
    "synonyms": 10, "type": 11, "taxon": 12, "date": 13, "reference": 5,
}  # fmt: skip
_GPAD = [
    "Relation", "GO_ID", "Reference", "Evidence_Type", "With_From", "Interacting_Taxon", "Date",
    "Assigned_By", "Annotation_Extension", "Annotation_Properties",
]  # fmt: skip
_GPAD_COLUMNS = {
    "qualifier": 2,
    "term": 3,
    "reference": 4,
    "evidence": 5,
    "date": 8,
    "properties": 11,
}


def is_gaf(table: Table) -> bool:
    return bool(_version(table, "gaf")) or (
        table.width >= 15 and any(cell.lower().startswith("taxon:") for cell in table.sample[:, 12])
    )


def is_gpad(table: Table) -> bool:
    if _version(table, "gpad?"):
        return True
    row = table.sample[-1]
    return table.width >= 10 and row[3][:3].upper() == "GO:" and row[5][:4].upper() == "ECO:"


def read_gaf(table: Table, names: Names) -> pd.DataFrame:
    _note_header(table, f"GAF {_version(table, 'gaf')}".strip())
    table.name_columns(_GAF)
    rows = table.read(_GAF_COLUMNS, needed=14)
    complexes = per_cell(rows["type"], lambda kind: "complex" in kind.lower())
    table.log.drop(rows["gene"][complexes], "it annotates a complex, not a gene")
    rows = rows[~complexes]
    taxa = rewritten(rows["taxon"], lambda text: re.sub(r"^\D*(\d*).*", r"\1", text))
    return rows.assign(gene=_ids(rows, names), taxon=taxa).drop(columns=["database", "type"])


def read_gpad(table: Table, names: Names) -> pd.DataFrame:
    """Version 2 joins the database to the ID, and gives NOT the column that this frees."""
    is_second = table.sample[-1, 1].upper() in ("", "NOT", "NA")
    _note_header(table, f"GPAD {_version(table, 'gpad?') or 1 + is_second}")
    first = ["DB_Object_ID", "Negation"] if is_second else ["DB", "DB_Object_ID"]
    table.name_columns(first + _GPAD)
    rows = table.read({"database": 0, "gene": 1} | _GPAD_COLUMNS, needed=9)
    if is_second:
        rows = rows.assign(
            qualifier=joined(rows["gene"], "|", rows["qualifier"]),
            gene=rewritten(rows["database"], lambda text: text.split(":", 1)[-1]),
            database=rewritten(rows["database"], lambda text: text.partition(":")[0]),
        )
    # A row may state GO's code beside a class of ECO that is too rare to be known here.
    stated = rewritten(
        rows["properties"], lambda text: re.sub(r".*go_evidence=(\w+).*|.*", r"\1", text)
    )
    is_rare = ~per_cell(rows["evidence"], lambda code: evidence_code(code) in CODES)
    evidence = either(is_rare & (stated != "").to_numpy(), stated, rows["evidence"])
    rows = rows.assign(gene=_ids(rows, names), evidence=evidence)
    return rows.drop(columns=["database", "properties"])


def _version(table: Table, name: str) -> str:
    found = re.search(rf"(?im)^!\s*{name}-version:\s*([\d.]+)", "\n".join(table.comments))
    return found[1] if found else ""


def _note_header(table: Table, title: str) -> None:
    table.log.source.format = title
    header = "\n".join(table.comments)
    if made := re.search(r"(?i)(?:generated|date)[^\n\d]{0,12}(\d{4}-\d\d-\d\d)", header):
        table.log.source.release = made[1]


def _ids(rows: pd.DataFrame, names: Names) -> pd.Series:
    """Each ID, with its database's prefix where the study knows it so.

    A bare number, such as RGD's, always takes the prefix unless the study's numbers are the same.
    """
    ids = rows["gene"]
    bare = per_cell(ids, str.isdigit)
    some = rows.iloc[:: 1 + len(rows) // 500]
    spellings = [
        some["gene"].astype(str),
        some["database"].astype(str) + ":" + some["gene"].astype(str),
    ]
    as_given, with_prefix = (names.look_up(texts)[0] != UNKNOWN for texts in spellings)
    if (with_prefix & ~as_given).any() or bare.any():
        prefixed, genes = joined(rows["database"], ":", ids), names.genes_of(ids)
        is_known = names.genes_of(prefixed) != UNKNOWN
        is_other = is_known[bare].any() or not _numbers_fit(rows[bare], genes[bare], names)
        return either((bare & is_other) | (is_known & (genes == UNKNOWN)), prefixed, ids)
    return ids


def _numbers_fit(rows: pd.DataFrame, genes: np.ndarray, names: Names) -> bool:
    """Whether the genes with these numbers have the rows' symbols, or else most numbers match."""
    if "symbol" not in rows:
        return bool(2 * (genes != UNKNOWN).sum() > len(genes))
    by_symbol = names.genes_of(rows["symbol"], Rank.SYMBOL)
    both = (genes >= 0) & (by_symbol >= 0)
    return bool(2 * (genes == by_symbol)[both].sum() >= both.sum())
