"""The size classes of terms: MouseFunc's four, and one on either side."""

import numpy as np
import pandas as pd

from genefunc.model.go import ASPECTS

SIZE_CLASSES = ["1-2", "3-10", "11-30", "31-100", "101-300", "over 300"]
ALL = "all"
PROCESS = ASPECTS["P"]
CROSS_VALIDATION = "cross_validation"
INDEPENDENT, NOVEL_INDEPENDENT = "independent", "novel_independent"


def size_class(sizes: pd.Series) -> pd.Series:
    """The class of each number of training positives."""
    return pd.cut(sizes, [-1, 2, 10, 30, 100, 300, np.inf], labels=SIZE_CLASSES).astype(str)


def categories(terms: pd.DataFrame) -> pd.DataFrame:
    """Booleans with a column for each term, and a row for each aspect and size class in use."""
    classes = size_class(terms["size"]).to_numpy()
    aspects = terms["aspect"].to_numpy()
    rows = {
        (aspect, size): ((aspects == aspect) | (aspect == ALL))
        & ((classes == size) | (size == ALL))
        for aspect in [ALL, *sorted(set(aspects))]
        for size in [ALL, *SIZE_CLASSES]
    }
    index = pd.MultiIndex.from_tuples(rows, names=["aspect", "size_class"])
    table = pd.DataFrame(np.array(list(rows.values())), index, terms.index)
    return table[table.to_numpy().any(axis=1)]
