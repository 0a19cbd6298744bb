"""What a dataset was made from, and the annotations that may have been made from the same."""

from collections.abc import Iterable
from typing import Literal, get_args

from genefunc.model.go import ASPECTS, EXPERIMENTAL

Origin = Literal[
    "interactions", "phenotypes", "expression", "sequence", "localisation", "literature", "unknown"
]

_UNSPECIFIC = {"TAS", "NAS", "IC", "RCA", "IEA", "NR"}
"""Codes that do not say which data stand behind them."""
_ANY_EXPERIMENT = {"EXP", "HTP"}
_ASSAYS = {"IDA", "HDA"}
_CODES: dict[str, set[str]] = {
    "interactions": {"IPI", "IGI", "HGI", *_ANY_EXPERIMENT},
    "phenotypes": {"IMP", "HMP", "IGI", "HGI", *_ANY_EXPERIMENT},
    "expression": {"IEP", "HEP", *_ANY_EXPERIMENT},
    "sequence": {"ISS", "ISM", "ISO", "ISA", "IGC", "IBA", "IBD", "IKR", "IRD"},
    "localisation": _ANY_EXPERIMENT,
    "literature": {"ISS", "ISM", "ISO", "ISA", "IGC", *EXPERIMENTAL},
}
_DATA = set(get_args(Origin)) - {"literature", "unknown"}


def related_evidence(origins: Iterable[str], aspect: str) -> frozenset[str]:
    """The evidence codes of an aspect's annotations that may have come from data of these origins.

    `unknown` counts as every kind of data. Literature is the papers that curators read, so every
    experiment may have come from it. Localisation gives direct assays of cellular components only.
    """
    given = set(origins)
    possible = given - {"unknown"} | (_DATA if "unknown" in given else set())
    codes = {code for origin in possible for code in _CODES[origin] | _UNSPECIFIC}
    if "localisation" in possible and aspect == ASPECTS["C"]:
        codes |= _ASSAYS
    return frozenset(codes)
