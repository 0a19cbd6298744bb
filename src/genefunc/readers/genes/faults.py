"""Why a cell leads to no gene of the study."""

import numpy as np
import pandas as pd
import pyarrow as pa

from genefunc.readers.genes.identifiers import SPREADSHEET_DATE, canonical
from genefunc.readers.log import FileLog
from genefunc.readers.tables.rows import matches

UNKNOWN, AMBIGUOUS, OUTSIDE, BLANK, DATE, SEVERAL, TOTAL, OTHER_CASE = range(-1, -9, -1)
"""What stands for a gene's number when a name leads to no gene of the study."""

REASONS = {
    UNKNOWN: "the ID is not in the gene table",
    AMBIGUOUS: "the ID could mean several genes",
    OUTSIDE: "the gene is not one of those chosen for the study",
    BLANK: "the gene's cell is blank",
    DATE: "a spreadsheet has turned the gene's symbol into a date",
    SEVERAL: "the cell names several genes, which `list_separator` would split",
    TOTAL: "it is a row of totals",
    OTHER_CASE: "a gene has the name only in another case, and case tells these genes apart",
}
EMPTY = r"^(-*|#N/A|#REF!|N/A|n/a|<NA>)$"
MISSING_OR_GENE = r"^(NA|NaN|nan|NULL|None)$"
"""How R, pandas and databases write a missing value. Influenza has `NA`, and the fly `nan`."""
_COUNTERS = (
    r"^(__\w+|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
    r"|N_(unmapped|multimapping|noFeature|ambiguous))$"
)
"""The reads that HTSeq and STAR gave to no gene."""
_PATTERNS = {
    BLANK: EMPTY,
    DATE: SPREADSHEET_DATE,
    SEVERAL: r"///|\w\s*[,;]\s*\w|\w\s*\|\s*[A-Za-z0-9]",
    TOTAL: rf"{_COUNTERS}|(?i)^((grand )?totals?|sum|average|mean):?$",
}
_BARRED_ID = r"^(TR\d+\|c\d+_g\d+|(jgi|gnl|lcl|fig|gi)\|[^,; ]+$)"
"""IDs of which the bar is a part."""


def faults(keys: pa.Array) -> np.ndarray:
    """For each canonical name, why it cannot be an ID, or else UNKNOWN."""
    found = np.select(
        [matches(keys, text) for text in _PATTERNS.values()], list(_PATTERNS), UNKNOWN
    )
    if len(lists := np.flatnonzero(found == SEVERAL)):
        found[lists[matches(keys.take(lists), _BARRED_ID)]] = UNKNOWN
    return found


def drop_nameless(column: pd.Series, log: FileLog) -> np.ndarray:
    """Log the cells of a gene table's column that cannot be an ID, and mark the others."""
    keys, codes = canonical(column.cat.categories), column.cat.codes.to_numpy()
    found = faults(keys)
    found[matches(keys, MISSING_OR_GENE) & (np.bincount(codes, minlength=len(keys)) > 1)] = BLANK
    found = found[codes]
    for code in (BLANK, DATE, TOTAL):
        log.drop(column[found == code], REASONS[code])
    return (found == UNKNOWN) | (found == SEVERAL)
