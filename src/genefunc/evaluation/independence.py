"""The annotations whose evidence cannot have come from a study's own data.

An annotation that a curator inferred from an interaction is easy to find again in a network that
holds that interaction. Finding it shows nothing about functions that are still unknown.
"""

from collections.abc import Collection

import numpy as np

from genefunc.model.labels import Labels
from genefunc.model.origins import related_evidence

_DATA = {
    "interactions": "interactions",
    "phenotypes": "phenotypes",
    "expression": "expression",
    "sequence": "sequences",
    "localisation": "localisation",
    "literature": "the literature",
    "unknown": "data of no stated `origin`, which count as every kind",
}


def is_independent(labels: Labels, origins: Collection[str]) -> np.ndarray:
    """Marks the rows of the annotations. One with no code could have come from anything."""
    rows = labels.annotations
    aspects = labels.ontology.terms["aspect"].loc[rows["term"]].to_numpy()
    marked = ((rows["evidence"] != "") & (rows["tool"] == "")).to_numpy(copy=True)
    for aspect in set(aspects):
        is_related = rows["evidence"].isin(related_evidence(origins, aspect)).to_numpy()
        marked &= ~(is_related & (aspects == aspect))
    return marked


def left_out(labels: Labels, origins: Collection[str]) -> str:
    """In words, the evidence that `is_independent` rejects in these labels, and why."""
    rows = labels.annotations
    is_kept = is_independent(labels, origins)
    rejected, kept = set(rows["evidence"][~is_kept]), set(rows["evidence"][is_kept])
    codes = [code + " (in some aspects)" * (code in kept) for code in sorted(rejected - {""})]
    data = "; ".join(name for origin, name in _DATA.items() if origin in origins)
    related = [f"evidence that may have come from the study's data ({data}): {', '.join(codes)}"]
    return ", or on ".join(
        related * bool(codes) + ["rows with no evidence code"] * ("" in rejected)
    )
