"""GO's gene product information (GPI), versions 1.1, 1.2 and 2.0."""

import re

import numpy as np
import pandas as pd

from genefunc.readers.genes.chosen_rows import read_chosen
from genefunc.readers.genes.gff import topmost
from genefunc.readers.genes.identifiers import canonical
from genefunc.readers.tables.cells import per_cell, rewritten
from genefunc.readers.tables.table import Table

_SHARED = [
    "DB_Object_ID", "DB_Object_Symbol", "DB_Object_Name", "DB_Object_Synonyms", "DB_Object_Type",
    "Taxon",
]  # fmt: skip
_COLUMNS = {
    "1.1": [*_SHARED, "Parent_Object_ID", "DB_Xrefs", "Properties"],
    "1.2": ["DB", *_SHARED, "Parent_Object_ID", "DB_Xrefs", "Properties"],
    "2.0": [*_SHARED, "Encoded_By", "Parent_Protein", "Complex_Members", "DB_Xrefs", "Properties"],
}


_TAXON = re.compile(r"(?i)(NCBI)?taxon:\d").match


def is_gpi(table: Table) -> bool:
    return bool(_version(table)) or any(line.startswith("!gpi-version") for line in table.comments)


def _version(table: Table) -> str | None:
    """The place of the taxon tells the versions apart, also where the header is lost."""
    row = [*table.sample[len(table.sample) // 2].tolist(), *[""] * 7]
    if _TAXON(row[6]):
        return "1.2"
    return ("2.0" if row[5].upper().startswith("NCBI") else "1.1") if _TAXON(row[5]) else None


def read_gpi(table: Table) -> tuple[pd.DataFrame, str | None]:
    """Rows of transcripts and proteins become further names of the gene that is their parent."""
    if not (version := _version(table)):
        raise table.log.error("is not GPI, which has a taxon in column 6 or 7")
    table.log.source.format = f"GPI {version}"
    table.name_columns(names := _COLUMNS[version])
    rows = read_chosen(table, {name: j for j, name in enumerate(names[:-1])})
    has_taxon = per_cell(rows["Taxon"], lambda cell: bool(_TAXON(cell)))
    table.log.drop(rows["DB_Object_ID"][~has_taxon], "the row has no taxon")
    rows = rows[has_taxon]

    def ids_in(column: str) -> pd.Series:
        firsts = rewritten(rows[column], lambda cell: cell.partition("|")[0])
        return pd.Series(canonical(firsts.astype(str)).to_pylist(), rows.index, dtype=str)

    own = rows["DB_Object_ID"].astype(str)
    if version == "1.2":
        own = own.where(~own.str.isdigit(), rows["DB"].astype(str) + ":" + own)
    own = pd.Series(canonical(own).to_pylist(), rows.index, dtype=str)
    if version == "2.0":
        parents = ids_in("Encoded_By").replace("", np.nan).fillna(ids_in("Parent_Protein"))
    else:
        parents = ids_in("Parent_Object_ID")
        bare = parents.str.replace(r"^[^:]*:", "", regex=True)
        parents = parents.where(~bare.isin(own), bare)
    # A gene that the file does not list still joins the products that name it.
    is_part = (parents.isin(own) | parents.duplicated(keep=False)) & ~parents.isin([""])
    is_part &= parents != own
    try:
        ids = topmost(own.tolist(), dict(zip(own[is_part], parents[is_part], strict=True)))
    except ValueError as error:
        raise table.log.error(str(error)) from None
    is_named = ~is_part | ~parents.isin(own)
    local = own.str.replace(r"^[^:]*:(\d+$)?", "", regex=True)
    genes = {
        "id": pd.Series(ids, rows.index, dtype=str),
        "symbol": rows["DB_Object_Symbol"].astype(str).where(is_named, ""),
        "synonyms": rows["DB_Object_Synonyms"].astype(str).where(is_named, ""),
        "reference": own.str.cat([local, parents, rows["DB_Xrefs"].astype(str)], sep="|"),
    }
    is_complex = per_cell(rows["DB_Object_Type"], lambda kind: "complex" in kind or "GO:" in kind)
    chosen = rows["chosen"] & ~is_complex
    taxa = {re.sub(r"\D", "", cell) for cell in rows["Taxon"][chosen].unique()}
    taxon = taxa.pop() if len(taxa) == 1 else None
    return pd.DataFrame(genes).astype("category").assign(chosen=chosen), taxon
