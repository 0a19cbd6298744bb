"""What the classifiers of two classes share."""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_WITH_GAPS: dict[str, Any] = {"dtype": np.float32, "ensure_all_finite": "allow-nan"}


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of two classes, whose `decision_function` gives log-odds."""

    def predict(self, X: Any) -> np.ndarray:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def predict_proba(self, X: Any) -> np.ndarray:
        log_odds = self.decision_function(X)
        return expit(np.column_stack([-log_odds, log_odds]))

    def _encode(self, y: np.ndarray) -> np.ndarray:
        if y.dtype.kind not in "biu":  # The check can take a quarter of a small fit.
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise ValueError("y holds only one class, and two are needed")
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported. Use OneVsRestClassifier.")
        return codes.astype(np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class GapClassifier(BinaryClassifier):
    """One that takes NaN for a missing value."""

    def _training_data(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        X, y = validate_data(self, X, y, **_WITH_GAPS)
        return X, self._encode(y)

    def _new_data(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_WITH_GAPS)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
