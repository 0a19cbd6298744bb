"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_USUAL_MISSING = ["", "NA", "N/A", "#N/A", "null", "NULL", "None", "-", "?", "."]
MISSING = {text.lower() for text in _USUAL_MISSING} | {
    "nan", "<na>", "n.a.", "n.d.", "nd", "--", "#div/0!", "#value!", "#num!", "#ref!", "#name?",
}  # fmt: skip
_INFINITE = {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity")}
YES_NO = dict.fromkeys(["t", "true", "y", "yes"], 1.0) | dict.fromkeys(
    ["f", "false", "n", "no"], 0.0
)
MARKS = YES_NO | dict.fromkeys(["x", "+", "\N{CHECK MARK}"], 1.0)


def _grammar(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)"  # noqa: RUF001
    return re.compile(rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[-+]?\d+)?", re.ASCII)


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip().lower()


def _readings(text: str) -> dict[str, float]:
    """The value of a text under each decimal mark that allows it."""
    return {
        mark: float(re.sub(rf"[^-+\de{mark}]", "", text).replace(",", "."))
        for mark, grammar in _GRAMMARS.items()
        if grammar.fullmatch(text)
    }


def is_number(text: str) -> bool:
    text = text.lower() if text.isascii() else _plain(text)
    return bool(_GRAMMARS["."].fullmatch(text) or _GRAMMARS[","].fullmatch(text))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most of the telling cells use: `0,5` tells, but `1,234` does not."""
    votes = dict.fromkeys(_GRAMMARS, 0)
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark, form in _GRAMMARS.items() if form.fullmatch(cell.lower())]
            if len(fitting) == 1:
                votes[fitting[0]] += 1
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def parse_numbers(
    cells: pa.Array, mark: str | None, missing: Sequence[str], words: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The cells' values, NaN where missing or infinite, and a mask of those that are no numbers.

    Without a decimal mark, a cell that could be read either way is no number.
    """
    values = _cast(cells) if mark == "." else None
    bad = np.zeros(len(cells), bool)
    codes = {_plain(text) for text in missing}
    if values is None:
        encoded = cells.dictionary_encode()
        parsed = [
            _parse(_plain(text), mark, codes, words) for text in encoded.dictionary.to_pylist()
        ]
        places = encoded.indices.to_numpy()
        values = np.array(parsed, float)[places]
        bad = np.array([value is None for value in parsed], bool)[places]
    return np.where(unusable(values, missing), np.nan, values), bad


def unusable(values: np.ndarray, missing: Sequence[str]) -> np.ndarray:
    """Marks the numbers that stand for a missing value, or are too large to keep."""
    codes = [value for text in missing for value in _readings(_plain(text)).values()]
    return np.isin(values, codes) | (np.abs(values) > np.finfo(np.float32).max)


def _cast(cells: pa.Array) -> np.ndarray | None:
    try:
        present = pc.if_else(pc.is_in(cells, pa.array(_USUAL_MISSING)), None, cells)
        return present.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _parse(text: str, mark: str | None, missing: set[str], words: bool) -> float | None:
    if text in MISSING or text in missing or text in _INFINITE:
        return np.nan
    if words and text in MARKS:
        return MARKS[text]
    readings = _readings(text)
    if mark:
        return readings.get(mark)
    values = set(readings.values())
    return values.pop() if len(values) == 1 else None
