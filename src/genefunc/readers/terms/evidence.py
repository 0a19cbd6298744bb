"""Choose annotations by their evidence codes and qualifiers."""

import re
import unicodedata

import numpy as np
import pandas as pd

from genefunc.model.go import ASPECTS, EXPERIMENTAL, PLAIN_RELATIONS
from genefunc.readers.log import FileLog, examples
from genefunc.readers.tables.cells import either, per_cell, rewritten
from genefunc.readers.terms.eco import GO_CODES
from genefunc.study.sources import AnnotationFile

CODES = EXPERIMENTAL | {
    "IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND",
    "IEA", "NR",
}  # fmt: skip
UNINFORMED = {"IEA", "ND"}
"""No curator has looked at the first, and the second says that nothing is known."""

_RELATION_IDS = {
    "ro_0002327": "enables",
    "ro_0002326": "contributes_to",
    "ro_0002331": "involved_in",
    "ro_0002263": "acts_upstream_of",
    "ro_0004034": "acts_upstream_of_positive_effect",
    "ro_0004035": "acts_upstream_of_negative_effect",
    "ro_0002264": "acts_upstream_of_or_within",
    "ro_0004032": "acts_upstream_of_or_within_positive_effect",
    "ro_0004033": "acts_upstream_of_or_within_negative_effect",
    "ro_0001025": "located_in",
    "ro_0002432": "is_active_in",
    "ro_0002325": "colocalizes_with",
    "bfo_0000050": "part_of",
}
RELATIONS = set(_RELATION_IDS.values())
_NOT = re.compile(r"(?i)(?<![a-z])not(?![a-z])")


def evidence_code(cell: str) -> str:
    """GO's code in `ida.`, `ECO:0000314` or `Direct Assay (IDA)`; otherwise the cell."""
    text = unicodedata.normalize("NFKC", cell).upper()
    if text in GO_CODES:
        return GO_CODES[text]
    codes = CODES.intersection(re.findall(r"\w+", text))
    return codes.pop() if len(codes) == 1 else "IEA" if "ELECTRONIC" in text else text


def is_negated(qualifier: str) -> bool:
    return bool(_NOT.search(qualifier))


def relations_in(qualifier: str) -> set[str]:
    """`NOT|Contributes_to` and `NOT contributes to` both hold contributes_to."""
    parts = re.split(r"[|,;]", _NOT.sub("", qualifier).lower())
    names = {"_".join(re.findall(r"[^\W_]+", part)) for part in parts} - {"", "na"}
    return {_RELATION_IDS.get(name, name) for name in names}


def is_qualifier(cell: str) -> bool:
    relations = relations_in(cell)
    return relations <= RELATIONS and (bool(relations) or is_negated(cell))


def kept_by_evidence(codes: pd.Series, file: AnnotationFile, log: FileLog) -> np.ndarray:
    present = set(codes.unique())
    wanted, unwanted = (_expanded(given or []) for given in (file.evidence, file.exclude_evidence))
    if unknown := sorted((wanted | unwanted) - CODES - present - {"ALL"}):
        raise log.error(
            f"the study names evidence codes that neither GO nor this file has: {examples(unknown)}"
        )
    if "ALL" in wanted:
        wanted = present
    elif wanted and present == {""}:
        raise log.error("has no evidence codes, so `evidence` cannot choose among them")
    eco = sorted(code for code in present - wanted - unwanted if code.startswith("ECO:"))
    if eco and not wanted and not any(code.startswith("ECO:") for code in unwanted):
        raise log.error(
            f"has evidence codes of ECO ({examples(eco, 8)}) that may be automatic. List those "
            "that are under `exclude_evidence`, or all that you want under `evidence`"
        )
    # Whoever gives a tool's predictions means to use them.
    used = (
        wanted or present - (UNINFORMED - {"IEA"} if log.source.tool else UNINFORMED)
    ) - unwanted
    kept = per_cell(codes, used.__contains__)
    log.drop(codes[~kept], "the evidence code is left out")
    return kept


def _expanded(codes: list[str]) -> set[str]:
    named = {GO_CODES.get(code, code) for code in codes}
    return named - {"EXPERIMENTAL"} | (EXPERIMENTAL if "EXPERIMENTAL" in named else set())


def kept_by_relation(
    qualifiers: pd.Series, aspects: pd.Series, file: AnnotationFile, log: FileLog
) -> np.ndarray:
    """`aspects` holds the namespace of each row's term."""
    wanted = set(file.relations or [])
    present = {name for text in qualifiers.cat.categories for name in relations_in(text)}
    if unknown := sorted(wanted - RELATIONS - present):
        raise log.error(
            f"the study names relations that neither GO nor this file has: {examples(unknown)}"
        )
    odd = per_cell(qualifiers, lambda text: not relations_in(text) <= RELATIONS | wanted)
    if 2 * odd.sum() > len(odd):
        unknown = qualifiers[odd].unique().tolist()
        cause = (
            f"most rows have an unknown qualifier ({examples(unknown)}); `relations` can allow it"
        )
        raise log.error(cause, qualifiers.index[odd][0])
    if odd.any():
        log.warn(
            f"Line {qualifiers.index[odd][0]} has the unknown qualifier "
            f"{examples(qualifiers[odd][:1])}. Such rows are dropped unless `relations` names it."
        )
        log.drop(qualifiers[odd], "the qualifier is unknown")
    if not wanted:
        return ~odd
    plain = {ASPECTS[letter]: relation for letter, relation in PLAIN_RELATIONS.items()}
    implied = rewritten(aspects, lambda aspect: plain.get(aspect, ""))
    relations = either(
        per_cell(qualifiers, lambda text: bool(relations_in(text))), qualifiers, implied
    )
    kept = per_cell(relations, lambda text: bool(relations_in(text) & wanted))
    log.drop(relations[~kept & ~odd], "the relation is left out")
    return kept & ~odd
