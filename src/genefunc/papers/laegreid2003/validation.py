"""Ten-fold cross-validation of three tables of the genes, on real or shuffled profiles."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold

from genefunc.evaluation.ranking import measures
from genefunc.learners.rules.classifier import RuleClassifier

FOLDS = 10
REPEATS = {"gene": 5, "row": 2, "copy": 2}
FOREST = {"n_estimators": 150, "max_features": "sqrt", "min_samples_leaf": 3}


def cross_validate(profiles: np.ndarray, labels: np.ndarray, learner: str) -> pd.DataFrame:
    """A row for each split, kind of profiles, repeat and process, from the folds' pooled scores."""
    return pd.concat(_repeats(profiles, labels, learner), ignore_index=True)


def examples(labels: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each split, the gene and the labels of every example that is dealt into a fold.

    `row` is the paper's table, with a row for each annotation and that one label. `copy` gives
    each of those rows all of its gene's labels, which leaks them across the folds.
    """
    genes, processes = labels.nonzero()
    return {
        "gene": (np.arange(len(labels)), labels),
        "row": (genes, np.eye(labels.shape[1], dtype=bool)[processes]),
        "copy": (genes, labels[genes]),
    }


def _repeats(profiles: np.ndarray, labels: np.ndarray, learner: str) -> Iterator[pd.DataFrame]:
    genes = np.arange(len(labels))
    for (split, (rows, y)), kind in product(examples(labels).items(), ["real", "shuffled"]):
        for repeat in range(REPEATS[split]):
            order = genes if kind == "real" else np.random.default_rng(repeat).permutation(genes)
            X = profiles[order][rows]
            scores, called = np.zeros(y.shape), np.full(y.shape, np.nan)
            for train, test in KFold(FOLDS, shuffle=True, random_state=repeat).split(rows):
                if learner == "rules":
                    model = RuleClassifier(random_state=repeat).fit(X[train], y[train])
                    scores[test], called[test] = model.vote_shares(X[test]), model.predict(X[test])
                else:
                    # On 0 and 1 its splits are those of a classifier, and it runs faster.
                    forest = RandomForestRegressor(**FOREST, random_state=repeat)
                    scores[test] = forest.fit(X[train], y[train]).predict(X[test])
            measured = {
                "auc": measures(scores.T, y.T)[:, 0],
                "sensitivity": (called * y).sum(axis=0) / y.sum(axis=0),
                "specificity": ((1 - called) * ~y).sum(axis=0) / (~y).sum(axis=0),
                "correct": (called * y).sum(axis=0),
                "called": called.sum(axis=0),
            }
            table = pd.DataFrame(measured).reset_index(names="process")
            yield table.assign(learner=learner, split=split, profiles=kind, repeat=repeat)
