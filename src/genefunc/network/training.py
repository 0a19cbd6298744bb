"""Train the model of a study's network, and judge and calibrate it on held-out genes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.base import clone

from genefunc.errors import GenefuncError
from genefunc.learners.binary import GapClassifier
from genefunc.learners.calibration import Calibration
from genefunc.learners.folds import random_folds
from genefunc.network.features import Feature, pair_values
from genefunc.network.gold import PathwayGraph
from genefunc.network.models import columns_of, labelled, make_model, training_pairs
from genefunc.network.validation import GENE_FOLDS, accuracy, balanced_calibration, split_by_gene
from genefunc.study.network import NetworkSettings

CHECKED_PAIRS = 50_000


@dataclass(frozen=True)
class PairModel:
    """`columns` picks the classifier's features, and `accuracy` is that on held-out genes."""

    classifier: GapClassifier
    columns: np.ndarray
    calibration: Calibration
    accuracy: dict[str, float]


def train_model(
    features: Sequence[Feature],
    graph: PathwayGraph,
    settings: NetworkSettings,
    seed: int,
    compartments: sparse.csr_array | None = None,
) -> PairModel:
    rng, name = np.random.default_rng(seed), settings.model
    columns = columns_of(name, [feature.measure for feature in features])
    features = [features[column] for column in columns]
    pairs, y = training_pairs(
        graph, name, settings.negative_policy, settings.pairs, rng, compartments
    )
    # Training pairs are chosen to teach. Only pairs drawn evenly say what a score is worth.
    checked, truth = labelled(
        graph.positives(CHECKED_PAIRS, rng), graph.negatives("unshared", CHECKED_PAIRS, rng)
    )
    X, X_checked = np.split(pair_values(features, np.concatenate([pairs, checked])), [len(y)])
    _refuse_empty_sources(features, X)

    model = make_model(name, seed, sample_size=settings.sample_size, rounds=settings.rounds)
    scores = np.full(len(truth), np.nan)
    folds = random_folds(len(features[0].covered), GENE_FOLDS, rng)
    for train, test in split_by_gene(folds, pairs, checked):
        if test.any() and len(set(y[train])) == 2:
            scores[test] = clone(model).fit(X[train], y[train]).decision_function(X_checked[test])
    truth, scores = truth[~np.isnan(scores)], scores[~np.isnan(scores)]
    if len(set(truth)) < 2:
        raise GenefuncError("The pathways have too few genes to check the network's model on.")
    calibration = balanced_calibration(truth, scores)
    measured = accuracy(truth, calibration(scores))
    return PairModel(model.fit(X, y), columns, calibration, measured)


def _refuse_empty_sources(features: Sequence[Feature], X: np.ndarray) -> None:
    seen = set()
    for feature, values in zip(features, X.T, strict=True):
        if feature.source not in seen and np.isnan(values).all():
            raise GenefuncError(
                f"The feature '{feature.name}' is missing for every training pair. Leave it out "
                "with `network.datasets`, or with `go_similarity: false` if it comes from GO."
            )
        seen.add(feature.source)
