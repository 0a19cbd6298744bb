"""Which terms' positives differ between two sets of labels, and why."""

import numpy as np
import pandas as pd

from genefunc.model.labels import Labels


def changed_terms(
    before: Labels, terms_before: pd.Index, now: Labels, terms_now: pd.Index
) -> pd.Series:
    """The cause, for each of `terms_now` that is new or has other genes than it had."""
    genes = before.genes.union(now.genes)
    before, now = (Labels(genes, side.ontology, side.annotations) for side in (before, now))
    differences = now.columns(terms_now).astype(np.int8) - before.columns(terms_now).astype(np.int8)
    gained, lost = (differences > 0), (differences < 0)
    # A pair that no new or lost row accounts for has moved with the ontology's edges.
    new_rows, lost_rows = _rows_lacking(now, before), _rows_lacking(before, now)
    moved = (gained > new_rows.columns(terms_now)) + (lost > lost_rows.columns(terms_now))
    has_moved, has_gained, has_lost = (marks.sum(axis=0) > 0 for marks in (moved, gained, lost))
    causes = {
        "newly modelled": ~terms_now.isin(terms_before),
        "with other genes because the ontology changed": has_moved,
        "that gained and lost annotations": has_gained & has_lost,
        "that gained annotations": has_gained,
        "that lost annotations": has_lost,
    }
    cause = pd.Series(np.select(list(causes.values()), list(causes), ""), terms_now)
    return cause[cause != ""]


def _rows_lacking(labels: Labels, other: Labels) -> Labels:
    ours, theirs = (
        pd.MultiIndex.from_frame(side.annotations[["gene", "term"]]) for side in (labels, other)
    )
    return labels.where(~ours.isin(theirs))
