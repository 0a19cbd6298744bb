"""Ten-fold cross-validation over enzymes, judged at the level of EC sub-subclasses."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genefunc.enzyme.assembly import count_facts
from genefunc.enzyme.counts import CLASS_LEVEL, Counts
from genefunc.enzyme.holdout import Holdout, choose_smoothing, folds

FOLDS, SEED = 10, 1
NEIGHBOURS = 10


def cross_validate(facts: pd.DataFrame, level: int) -> pd.DataFrame:
    """For each method and enzyme: the `rank` of its class, and the first class's `confidence`."""
    counts = count_facts(facts, level)[0]
    ligands = count_facts(facts[facts["factor"] != "reaction"], level)[0]
    rows = []
    for held in folds(len(counts.enzymes), FOLDS, SEED):
        holdout = Holdout(counts, held)
        smoothing = choose_smoothing(holdout.counts)
        scores = {"bayes": holdout.smoothed(smoothing)}
        scores["present_only"] = holdout.smoothed(smoothing, complete=False)
        if level == CLASS_LEVEL:
            scores |= _baselines(holdout)
            scores["ligands_only"] = _tuned(ligands, held)
        rows += [_judged(s, holdout.truth).assign(method=method) for method, s in scores.items()]
    return pd.concat(rows, ignore_index=True)


def _tuned(counts: Counts, held: np.ndarray) -> np.ndarray:
    holdout = Holdout(counts, held)
    return holdout.smoothed(choose_smoothing(holdout.counts))


def _baselines(holdout: Holdout) -> Iterator[tuple[str, np.ndarray]]:
    counts, (having, recorded) = holdout.counts, holdout.tally[-1]
    prior = np.tile(counts.prior, (len(holdout.truth), 1))
    yield "prior", holdout.summed(prior)
    yield "add_one", holdout.posteriors((having + 1) / (recorded + 2))

    # Cosine likeness, in which rare features weigh more.
    weights = np.log(len(counts.enzymes) / np.diff(counts.has.indptr).clip(1)) ** 2
    shared = (holdout.present * weights[holdout.features]) @ counts.has[:, holdout.features].T
    likeness = shared.toarray() / np.sqrt(counts.has @ weights).clip(1e-9)
    members = counts.levels[-1].members
    nearest = np.maximum.reduceat(likeness[:, members.indices], members.indptr[:-1], axis=1)
    yield "nearest_neighbour", holdout.summed(nearest + 1e-6 * prior)
    near = likeness >= np.sort(likeness)[:, [-min(NEIGHBOURS, len(counts.enzymes))]]
    yield "ten_neighbours", holdout.summed((likeness * near) @ members.T + 1e-6 * prior)


def _judged(scores: np.ndarray, truth: np.ndarray) -> pd.DataFrame:
    """A class that no training enzyme has is a miss."""
    ranks = (np.argsort(-scores, kind="stable") == truth[:, None]).argmax(axis=1) + 1.0
    confidence = scores.max(axis=1) / scores.sum(axis=1)
    return pd.DataFrame({"rank": np.where(truth < 0, np.inf, ranks), "confidence": confidence})
