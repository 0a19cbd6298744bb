"""The spellings of one identifier."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

PROTEIN = "UniProt accession"
UNIPROT = r"[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2}"
_DATABASES = (
    "UniProtKB|UniProt|PR|SGD|NCBIGene|NCBI_Gene|GeneID|Entrez|Ensembl|RefSeq|FB|FlyBase|WB|"
    "WormBase|ZFIN|PomBase|TAIR|Araport|AGI_LocusCode|dictyBase|Xenbase"
)
_RULES = [
    (r"(?i)^(?:MGI:MGI|(MGI)):", "MGI:"),
    (r"(?i)^HGNC:HGNC:", "HGNC:"),
    (rf"(?i)^(?:{_DATABASES}):(.)", r"\1"),
    (r"^(?:sp|tr)\|([^|]+)\|.*", r"\1"),  # a FASTA header of UniProt
    (r"^[1-9]\d{3,6}\.([A-Za-z][A-Za-z0-9].+)", r"\1"),  # STRING's taxon
    (r"^STRG\d[0-9A-Z]{4,8}\.(.)", r"\1"),  # a proteome that was uploaded to STRING
    (r"(?i)^(ENS[A-Z]*[GTP]\d{11})(?:\.\d+)?(?:_PAR_Y)?$", r"\1"),
    (r"(?i)^([NX][MPR]_\d+)\.\d+$", r"\1"),
    (rf"^({UNIPROT})(?:-\d+|-PRO_\d+|:PRO_\d+)$", r"\1"),  # an isoform or a chain
    (r"^S(0\d{6})$", r"S00\1"),  # SGD's IDs had seven digits until 2004
    (r"^(\d+)\.0$", r"\1"),  # an Entrez ID that passed through a column of decimals
]
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]?"
SPREADSHEET_DATE = (
    rf"(?i)^(?:\d\d?[-. ]{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d(?: 00:00:00)?"
    r"|\d\d?/\d\d?/\d+)$"
)
"""What a spreadsheet makes of symbols such as SEPT2 and MARCH1."""


def canonical(names: Sequence[str] | pd.Index | pd.Series) -> pa.Array:
    """Without what databases add to an ID: a doubled prefix, a version, an isoform's number."""
    keys = pa.array(names, pa.string())
    keys = keys.combine_chunks() if isinstance(keys, pa.ChunkedArray) else keys
    affected = pc.match_substring_regex(keys, r"[.|_-]|^S0|:[^0-9]|^[^M].*:|^M[^G].*:")
    return rewrite(keys, affected, _RULES)


def kinds_of(ids: pd.Index) -> pd.Index:
    """What the IDs of one database have in common: `FBgn0` for FlyBase's, PROTEIN for UniProt's."""
    keys = pc.replace_substring_regex(canonical(ids), rf"^(?:{UNIPROT})$", PROTEIN)
    keys = pc.replace_substring_regex(keys, r"^Y[A-P][LR]\d{3}[WC](?:-[A-Z])?$", "yeast ORF")
    return pd.Index(pc.replace_substring_regex(keys, r"\d+", "0"), dtype=str)


def rewrite(keys: pa.Array, affected: pa.Array, rules: Sequence[tuple[str, str]]) -> pa.Array:
    """Apply each pattern and its replacement in turn to the keys that a mask marks."""
    changed = keys.filter(affected)
    if not len(changed):
        return keys
    for pattern, replacement in rules:
        changed = pc.replace_substring_regex(changed, pattern, replacement)
    return pc.replace_with_mask(keys, affected, changed)
