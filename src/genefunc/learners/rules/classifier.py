"""The rule learner as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from genefunc.learners.rules.templates import Templates, in_words, intervals
from genefunc.learners.rules.voting import (
    Inducer,
    Voters,
    balanced_threshold,
    profile_keys,
    share,
)


class RuleClassifier(ClassifierMixin, BaseEstimator):
    """Predicts processes from expression profiles by the votes of minimal rules.

    X holds log2 values, a column for each time point in order, with NaN where one is missing.
    y is a matrix of genes by processes, or one class for each gene.

    Parameters
    ----------
    change, steady, smooth
        The thresholds of the templates; see `Templates`.
    discerned
        The share of the other genes that a rule must exclude. 1 gives exact reducts.
    searches
        Reducts sought for each gene of a process.
    series
        The name of each column's series, if X holds several time courses side by side.
    random_state
        The seed of the searches and of the inner folds.

    Attributes
    ----------
    rules_
        The `Rules` of each process; `describe` puts them in words.
    thresholds_
        The share of votes above which each process is predicted. It balances sensitivity and
        specificity in a cross-validation on the training genes.

    References
    ----------
    Lægreid, Hvidsten, Midelfart, Komorowski and Sandvik (2003), Predicting Gene Ontology
    biological process from temporal gene expression patterns.

    Examples
    --------
    >>> rising = np.linspace(0, [2, 3, 4], 5).T
    >>> model = RuleClassifier().fit([*rising, *-rising], ["up"] * 3 + ["down"] * 3)
    >>> model.predict([[0, 1, 2, 3, 5]]).tolist()
    ['up']
    """

    def __init__(
        self,
        change: float = Templates.change,
        steady: float = Templates.steady,
        smooth: bool = Templates.smooth,
        discerned: float = 0.95,
        searches: int = 32,
        series: Sequence[str] | None = None,
        random_state: int = 0,
    ) -> None:
        self.change = change
        self.steady = steady
        self.smooth = smooth
        self.discerned = discerned
        self.searches = searches
        self.series = series
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` names each row's gene, so that the inner folds keep its probes together."""
        names = getattr(y, "columns", None)
        profiles, target = validate_data(
            self, X, y, multi_output=True, ensure_all_finite="allow-nan"
        )
        if not (0 < self.discerned <= 1 and self.searches > 0 and self.change > 0 <= self.steady):
            raise ValueError("discerned must lie in (0, 1], and the other settings be positive")
        if self.series is not None and len(self.series) != profiles.shape[1]:
            raise ValueError("series must name the series of each column of X")
        members = self._members(target, names)
        keys = profile_keys(profiles, self.random_state)
        inducer = Inducer(self._codes(profiles), keys, self.discerned, self.searches)
        if groups is not None:
            inducer.folds = (
                pd.Series(inducer.folds).groupby(np.array(groups)).transform("min").values
            )
        self.background_ = inducer.background
        self.rules_ = [inducer.rules(marks, ~marks) for marks in members]
        self.thresholds_ = np.array(
            [balanced_threshold(inducer.cross_fitted(m.astype(np.int8)), m) for m in members]
        )
        return self

    def vote_shares(self, X: ArrayLike) -> np.ndarray:
        """Genes by processes: the portion of each gene's votes that the process gets."""
        check_is_fitted(self)
        profiles = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        voters = Voters(self._codes(profiles))
        against, even = voters.votes(self.background_), np.full(len(profiles), 0.5)
        return np.column_stack(
            [share(voters.votes(r), against) if len(r.support) else even for r in self.rules_]
        )

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The shares less their thresholds; with two classes, the second's lead over the first."""
        margins = self.vote_shares(X) - self.thresholds_
        is_binary = not self.multilabel_ and len(self.classes_) == 2
        return margins[:, 1] - margins[:, 0] if is_binary else margins

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Every process that passes its threshold; or, if y held classes, the best of them."""
        margins = self.vote_shares(X) - self.thresholds_
        if self.multilabel_:
            return (margins > 0).astype(self._label_type)
        return self.classes_[margins.argmax(axis=1)]

    def describe(self, times: Sequence[str] | None = None) -> pd.DataFrame:
        """The rules in words, with the training genes within and outside the process that match."""
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        labels = list(map(str, names if times is None else times))
        series = self._series()
        spans = intervals(series)
        rows = [
            (process, in_words(conditions, spans, labels, series), support, errors)
            for process, rules in zip(self.classes_, self.rules_, strict=True)
            for conditions, support, errors in zip(*rules, strict=True)
        ]
        table = pd.DataFrame(rows, columns=["process", "rule", "support", "errors"])
        order = ["process", "support", "errors"]
        return table.sort_values(order, ascending=[True, False, True], ignore_index=True)

    def _members(self, target: Any, names: pd.Index | None) -> np.ndarray:
        target = target.toarray() if sparse.issparse(target) else target
        if target.ndim == 2 and target.shape[1] == 1 and names is None:
            target = column_or_1d(target, warn=True)
        check_classification_targets(target)
        self.multilabel_, self._label_type = target.ndim == 2, target.dtype
        if not self.multilabel_:
            self.classes_ = np.unique(target)
            return self.classes_[:, None] == target
        if not np.isin(target, (0, 1)).all():
            raise ValueError(f"a matrix y must hold 0 and 1, not {type_of_target(target)} values")
        self.classes_ = np.arange(target.shape[1]) if names is None else names.to_numpy()
        return target.T == 1

    def _series(self) -> list[str]:
        return [""] * self.n_features_in_ if self.series is None else list(self.series)

    def _codes(self, profiles: np.ndarray) -> np.ndarray:
        return Templates(self.change, self.steady, self.smooth).match(profiles, self._series())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_label = True
        tags.classifier_tags.poor_score = True  # on columns that are no time course
        return tags
