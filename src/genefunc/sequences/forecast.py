"""The accuracy to expect of a study's predictions, from that of the hidden species.

The hidden proteins are weighted to resemble the study's: in their distance from the reference,
and in how much their probabilities promise.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.sequences.kinship import SAME_SPECIES, ReferenceView
from genefunc.sequences.model import Model
from genefunc.sequences.outcomes import DISTANCES, FEWEST_TO_JUDGE, THRESHOLDS, Outcomes, promise
from genefunc.sequences.reference import RANKS, Lineage, Proteins, Reference

FEWEST_SPECIES = 5
_BINS = 12
_FADING = 0.3


def forecast(
    model: Model,
    reference: Reference,
    proteins: Proteins,
    lineages: Mapping[int, Lineage],
    probabilities: sparse.csr_array,
) -> pd.DataFrame:
    """A row for each aspect.

    Returns
    -------
    The columns are:

    - `fmax`, and the `threshold` that reaches it, with the `precision` and `recall` there;
    - `low` and `high`, between which four in five hidden species fell (NaN with under five);
    - `distance`, which says in words how near the reference comes to most of the proteins;
    - `tested`, which is false if no trial was that far away, so that the forecast is too hopeful.
    """
    taxa, taxon_of = np.unique(proteins.taxa, return_inverse=True)
    views = (ReferenceView.of(reference, taxon, lineages.get(taxon, {})) for taxon in taxa)
    nearest = np.array([view.nearest for view in views])[taxon_of]
    usual = int(np.bincount(nearest).argmax())
    rows = []
    for aspect in reference.aspects:
        outcomes = model.aspects[aspect.name].stack(usual).outcomes
        predicted = probabilities[:, aspect.terms]
        f, precision, recall = outcomes.curves(_weights(outcomes, nearest, promise(predicted)))
        best = int(f.argmax())
        low, high = (f[best] + _errors(outcomes)).clip(0, 1)
        rows.append(
            {
                "aspect": aspect.name,
                "fmax": f[best],
                "low": low,
                "high": high,
                "threshold": THRESHOLDS[best] if f[best] else 0.5,
                "precision": precision[best],
                "recall": recall[best],
                "distance": _in_words(usual),
                "tested": outcomes.reach(usual),
            }
        )
    return pd.DataFrame(rows)


def _weights(
    outcomes: Outcomes,
    nearest: np.ndarray,
    promised: np.ndarray,
    usable: np.ndarray | float = 1.0,
) -> np.ndarray:
    """For each hidden protein. Half the weight goes by distance alone, which steadies the rest."""
    apart = np.abs(DISTANCES[:, None] - DISTANCES)
    likeness = np.bincount(nearest, minlength=len(apart)) @ _FADING**apart
    weights = likeness[outcomes.nearest] * usable
    if not len(weights):
        return weights
    edges = np.quantile(outcomes.promise, np.arange(1, _BINS) / _BINS)
    bins = np.digitize(outcomes.promise, edges)
    wanted = np.bincount(np.digitize(promised, edges), minlength=_BINS) / len(promised)
    matched = wanted[bins] / np.bincount(bins, weights)[bins].clip(1e-12)
    return weights * (matched + 1 / weights.sum())


def _errors(outcomes: Outcomes) -> np.ndarray:
    """The first and last deciles of measured less forecast Fmax, each species forecast blind."""
    groups = pd.Series(outcomes.taxon).groupby([outcomes.taxon, outcomes.nearest]).indices
    groups = {key: rows for key, rows in groups.items() if len(rows) >= FEWEST_TO_JUDGE}
    if len({taxon for taxon, _ in groups}) < FEWEST_SPECIES:
        return np.full(2, np.nan)
    weights = np.zeros((2, len(groups), len(outcomes.taxon)))
    for number, ((taxon, _), rows) in enumerate(groups.items()):
        others = outcomes.taxon != taxon
        weights[0, number, rows] = 1
        weights[1, number] = _weights(
            outcomes, outcomes.nearest[rows], outcomes.promise[rows], others
        )
    measured, expected = outcomes.curves(weights)[0].max(axis=2)
    low, high = np.quantile(measured - expected, [0.1, 0.9])
    return np.array([min(low, 0), max(high, 0)])


def _in_words(nearest: int) -> str:
    if nearest == SAME_SPECIES:
        return "the reference holds this species, whose later annotations may score 0.1 lower"
    if nearest == 0:
        return "the reference has few proteins from this domain of life, or none"
    return f"the nearest well-annotated species are in the same {RANKS[nearest - 1]}"
