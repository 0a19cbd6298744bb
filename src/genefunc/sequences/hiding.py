"""Trials on the reference: proteins are predicted with their species, or a wider group, hidden."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from genefunc.sequences.kinship import SAME_SPECIES, ReferenceView
from genefunc.sequences.reference import Proteins, Reference

SAMPLE_SIZES = (3_000, 16_000)
"""Between these limits, the sample is half of the reference."""
MOST_TAXA = 200
HIDDEN_FROM = (SAME_SPECIES, 5, 4, 3, 2)
"""After the protein alone, these hide its species, order, class, phylum and kingdom."""
TRIALS_PER_PROTEIN = 2
PROTEINS_PER_TRIAL = 500
FOLDS = 3


def sample_of(proteins: Proteins) -> np.ndarray:
    """The positions of the proteins to search against the rest, sorted.

    The largest taxa share the places evenly. A sequence's checksum decides, so that a new release
    keeps most of the sample.
    """
    table = pd.DataFrame({"taxon": proteins.taxa})
    table["draw"] = [zlib.crc32(sequence.encode()) for sequence in proteins.sequences]
    largest = table["taxon"].value_counts().sort_index().nlargest(MOST_TAXA).index
    table = table[table["taxon"].isin(largest)].sort_values("draw", kind="stable")
    turn = table.groupby("taxon").cumcount().sort_values(kind="stable")
    return np.sort(turn.index[: np.clip(len(proteins) // 2, *SAMPLE_SIZES)])


def folds_of(reference: Reference, sample: np.ndarray) -> np.ndarray:
    """A fold for each of the reference's proteins.

    Whole taxa are dealt out, relatives of like size in turn, so that no fold takes a whole
    kingdom. Where one fold would then hold most of the sample, single proteins are dealt out.
    """
    sizes = np.bincount(reference.taxon_of[sample], minlength=len(reference.taxa))
    magnitude = np.log(sizes.max() / sizes.clip(0.5)) // np.log(3)
    order = np.lexsort((*reference.ranks.T[::-1], magnitude))
    folds = (np.argsort(order) % FOLDS)[reference.taxon_of]
    if np.bincount(folds[sample]).max() > 0.49 * len(sample):
        folds[sample] = np.arange(len(sample)) % FOLDS
    return folds


def trials(reference: Reference, sample: np.ndarray, folds: np.ndarray) -> Iterator[ReferenceView]:
    """Views whose withheld proteins, of one taxon and fold, are to be predicted.

    Each sampled protein comes at two distances, where its taxon has that many.
    """
    groups = pd.Series(sample).groupby([reference.taxon_of[sample], folds[sample]])
    for (position, _), group in groups:
        taxon, proteins = int(reference.taxa[position]), group.to_numpy()
        views = _distinct_views(
            ReferenceView.of(reference, taxon, reference.lineages.get(taxon, {}))
        )
        for number, view in enumerate(views):
            turn = (np.arange(len(proteins)) + position + number) % len(views)
            chosen, size = proteins[turn < TRIALS_PER_PROTEIN], PROTEINS_PER_TRIAL
            if view.visible_taxa[position]:
                # Withholding many at once would empty the frequencies of their own species.
                size = int(np.clip(reference.taxon_sizes[position] / 5, 10, size))
            parts = -(-len(chosen) // size)
            yield from (replace(view, withheld=chosen[start::parts]) for start in range(parts))


def _distinct_views(whole: ReferenceView) -> list[ReferenceView]:
    """Views that each hide clearly more than the last, and leave something to learn from."""
    views, size = [whole], whole.relatives[0]
    for hidden_from in HIDDEN_FROM:
        view = replace(whole, hidden_from=hidden_from)
        hidden, before = size - view.relatives[0], size - views[-1].relatives[0]
        # Beyond the species, a view must leave some of the organism's own domain.
        left = view.relatives[0 if hidden_from == SAME_SPECIES else 1]
        if hidden > 1.5 * before and left >= size / 50:
            views.append(view)
    return views
