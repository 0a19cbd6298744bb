"""The models of gene pairs by name: what each is, and what it is trained on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from genefunc.learners.binary import GapClassifier
from genefunc.learners.boosted_trees import BoostedTrees
from genefunc.learners.rvm.boosting import BoostedRVM
from genefunc.network.baselines import BinnedNaiveBayes
from genefunc.network.gold import PathwayGraph
from genefunc.network.measures import CORRELATION, COSINE, DIFFUSION, EDGE
from genefunc.study.network import Model, Negatives

_RVMS: dict[Model, dict[str, Any]] = {
    "kc1": {},
    "kc2": {"kernel": "joint"},
    "kc3": {"features_per_model": 1},
    "kc4": {},
    "m1": {},
    "m2": {"impute": True},
    "m3": {"features_per_model": "log2"},
}


def make_model(model: Model, seed: int, **boosted_rvm: Any) -> GapClassifier:
    if model == "boosting":
        return BoostedTrees(random_state=seed)
    if model == "naive_bayes":
        return BinnedNaiveBayes()
    return BoostedRVM(**_RVMS[model], **boosted_rvm, random_state=seed)


def columns_of(model: Model, measures: Sequence[str]) -> np.ndarray:
    """Which features a model uses: all, or as in the paper one of each source."""
    own = CORRELATION, COSINE, EDGE if model == "kc4" else DIFFUSION
    return np.flatnonzero([model == "boosting" or measure in own for measure in measures])


def training_pairs(
    graph: PathwayGraph,
    model: Model,
    negatives: Negatives,
    most: int,
    rng: np.random.Generator,
    compartments: sparse.csr_array | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Positives and then as many negatives, with their labels."""
    unrelated = graph.negatives(negatives, most, rng, compartments)
    draw = graph.positives_by_membership if model == "boosting" else graph.positives
    return labelled(draw(len(unrelated), rng), unrelated)


def labelled(positives: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pairs = np.concatenate([positives, negatives])
    return pairs, np.arange(len(pairs)) < len(positives)
