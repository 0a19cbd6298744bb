"""The pairs to explain, a term at a time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genefunc.results import Results


class TermPairs(NamedTuple):
    """A term, its stretch of the pairs, and the rows of the training genes that vouch for them."""

    id: str
    at: slice
    positives: np.ndarray


def read_listed(results: Results) -> pd.DataFrame:
    """The table `listed`, whose rows the evidence's `pair` numbers."""
    # Formats 1 and 2 have another name for this column.
    return results.read("predictions", "listed").rename(columns={"gain": "informativeness"})


def by_term(results: Results, pairs: pd.DataFrame) -> list[TermPairs]:
    """`pairs` have a `gene` and a `term` as positions, and those of one term are adjacent."""
    terms, ids = pairs["term"].to_numpy(), results.annotations.ontology.ids.tolist()
    starts = np.flatnonzero(np.diff(terms, prepend=-1)).tolist()
    # A known gene must not vouch for itself.
    known = pairs.loc[pairs["known"], "gene"].to_numpy()
    found = []
    for start, end in zip(starts, [*starts[1:], len(terms)], strict=False):
        positives = results.training.positives(term := ids[terms[start]]).astype(np.int32)
        others = np.setdiff1d(positives, known, True) if len(known) else positives
        found.append(TermPairs(term, slice(start, end), others))
    return found
