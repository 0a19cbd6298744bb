"""IDs as GO's files write them: with the database that they are of."""

import pandas as pd

from genefunc.readers.genes.identifiers import UNIPROT

OWN = "genefunc"
"""The database of IDs that no known database has."""

_DATABASES = {
    "UniProtKB": UNIPROT,
    "ENSEMBL": r"ENS[A-Z]*[GTP]\d{11}(?:\.\d+)?",
    "RefSeq": r"[NXWY]P_\d+(?:\.\d+)?",
    "FB": r"FB(?:gn|pp)\d{7}",
    "WB": r"WBGene\d{8}",
    "SGD": r"S\d{9}",
    "ZFIN": r"ZDB-[A-Z]+-\d+-\d+",
    "PomBase": r"SP[ABC][CP]\w+\.\d+c?",
    "AGI_LocusCode": r"A[Tt][1-5MC][Gg]\d{5}",
    "dictyBase": r"DDB_G\d{7}",
}
UNFIT = r"[^A-Za-z0-9.:_-]"
"""GO's validator refuses a row that has one of these in an ID."""


def global_ids(ids: pd.Index, database: str | None = None) -> pd.DataFrame:
    """Each ID's `database`, its `local` part, and the `whole` of the two.

    An ID's own prefix comes first, then the given database, then the one that its spelling shows.
    """
    written = pd.Series(ids, dtype=str)
    parts = written.str.extract(r"^(?:([A-Za-z][A-Za-z0-9_]*):)?(.+)$")
    guessed = pd.Series(OWN, written.index, dtype=str)
    for name, pattern in _DATABASES.items():
        guessed[written.str.fullmatch(pattern)] = name
    # A few symbols, such as B3GNT2, are spelt like accessions.
    is_sure = 2 * (guessed != OWN).sum() > parts[0].isna().sum()
    databases = parts[0].fillna(database or (guessed if is_sure else OWN))
    # MGI's IDs keep their prefix.
    local = parts[1].mask((parts[0] == "MGI") & parts[1].str.isdigit(), written)
    local = local.str.replace(UNFIT, "_", regex=True)
    return pd.DataFrame({"database": databases, "local": local, "whole": databases + ":" + local})
