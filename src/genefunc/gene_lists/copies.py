"""Leave out the evidence that a list was copied from.

It would find every hidden gene and no new one, so the accuracy would say nothing of the candidates.
"""

from collections.abc import Sequence

import numpy as np

from genefunc.evidence.sources import ANNOTATIONS
from genefunc.gene_lists.scorers import Scorer
from genefunc.learners.products import Matrix
from genefunc.model.labels import Labels

TERM_OVERLAP, SET_OVERLAP = 0.7, 0.9
"""The least Jaccard index of a copy. A list from another release of GO differs more."""


def fair_scorers(
    scorers: Sequence[Scorer], labels: Labels, on_list: np.ndarray
) -> tuple[list[Scorer], list[str]]:
    """The scorers to use, and a note on each of the others."""
    kept, notes = [], []
    for scorer in scorers:
        source = None
        if scorer.dataset == ANNOTATIONS:
            if (term := _copied(labels.matrix, on_list, TERM_OVERLAP)) is not None:
                source = f"{labels.ontology.ids[term]} ({labels.ontology.terms['name'].iloc[term]})"
        elif scorer.sets is not None and _copied(scorer.sets, on_list, SET_OVERLAP) is not None:
            source = f"a set of {scorer.dataset}"
        if source:
            notes.append(
                f"Left out {scorer.dataset} as evidence: the list all but repeats {source}, which "
                "would give its genes away."
            )
        else:
            kept.append(scorer)
    return kept, notes


def _copied(sets: Matrix, on_list: np.ndarray, least: float) -> int | None:
    """The column that the list repeats. Genes that are in no set cannot tell."""
    listed = sets[np.flatnonzero(on_list)]
    shared, covered = listed.sum(axis=0), np.count_nonzero(listed.sum(axis=1))
    columns = np.flatnonzero(2 * shared > on_list.sum())
    overlaps = shared[columns] / (sets[:, columns].sum(axis=0) + covered - shared[columns])
    return int(columns[overlaps.argmax()]) if (overlaps >= least).any() else None
