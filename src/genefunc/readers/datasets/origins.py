"""Tell what a data file was made from."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from genefunc.model.origins import Origin

_ACCESSIONS: dict[Origin, str] = {
    "sequence": (
        r"(?:(?:InterPro|Pfam|ko):)?(?:IPR\d{6}|(?:PF|PS|PR|SM|cd|TIGR|PTHR|MF_|K)\d{5}|SSF\d{5,6}|"
        r"PIRSF\d{6}|G3DSA:[\d.]+|(?:ar)?[CK]OG\d{4,5}|ENOG\w{6,}|(?:OG|N\d+\.HOG)\d{7}|taxon:\d+)"
    ),
    "phenotypes": r"(?:MP|HP|APO|FYPO|WBPhenotype|ZP|XPO|O?MIM|DOID|MONDO|ORPHA|Orphanet)[:_]\d+",
    "literature": r"(?:PMID|PubMed):\d+",
}


def origins_of_features(features: pd.Index) -> set[Origin]:
    """By the databases that the features' accessions belong to. Any other name tells nothing."""
    found, told = set[Origin](), np.zeros(len(features), bool)
    for origin, pattern in _ACCESSIONS.items():
        marked = np.asarray(features.str.contains(rf"(?i)(?:^|[ (\[]){pattern}(?:$|\W)"), bool)
        if marked.any():
            found.add(origin)
            told |= marked
    return found if told.all() else found | {"unknown"}


def describe_origins(origins: Iterable[str]) -> str:
    listed = sorted(origins)
    if "unknown" in listed:
        return "Its origin is unknown, so it counts as any kind of data; `origin` states it."
    return f"Its origin is {' and '.join(listed)}."
