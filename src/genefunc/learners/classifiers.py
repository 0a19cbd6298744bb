"""Any scikit-learn classifier in the place of the SVM."""

import pkgutil
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logit

from genefunc.errors import GenefuncError
from genefunc.learners.bagged import Fit, PlainBagger

NAMED: dict[str, tuple[str, dict[str, Any]]] = {
    "rbf": ("sklearn.svm.SVC", {"class_weight": "balanced"}),
    "logistic": ("sklearn.linear_model.LogisticRegression", {"max_iter": 1000}),
}
MOST_DENSE_VALUES = 2 * 10**8
_LEAST_CHANCE = 1e-4


def make_classifier(name: str, options: Mapping[str, Any]) -> Any:
    """From one of `NAMED` or a class's dotted name. Nothing but a classifier is ever called."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    path, defaults = NAMED.get(name, (name, {}))
    try:
        kind = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError):
        kind = None
    if not (
        isinstance(kind, type)
        and all(issubclass(kind, b) for b in (BaseEstimator, ClassifierMixin))
    ):
        raise GenefuncError(
            f"svm.classifier: {name} is not linear, hard_margin, {', '.join(NAMED)} or an "
            "installed scikit-learn classifier, such as sklearn.ensemble.RandomForestClassifier."
        )
    try:
        classifier = kind(**defaults | dict(options))
    except TypeError as error:
        raise GenefuncError(f"svm.options do not suit {name}: {error}.") from None
    return classifier


class ClassifierBagger(PlainBagger):
    """Outputs are the decision function, or else log-odds, so that zero divides the classes."""

    def __init__(self, *data: Any, classifier: Any, **bagging: Any) -> None:
        from sklearn.utils import get_tags

        super().__init__(*data, **bagging)
        self.classifier = classifier
        if classifier.get_params().get("random_state", 0) is None:
            classifier.set_params(random_state=self.seed)
        cells = self.X.shape[0] * self.X.shape[1]
        takes_sparse = get_tags(classifier).input_tags.sparse
        if not takes_sparse and cells > MOST_DENSE_VALUES:
            raise GenefuncError(
                f"{type(classifier).__name__} needs a dense matrix, which here would have over "
                f"{MOST_DENSE_VALUES:,} values. Choose a classifier that takes sparse ones."
            )
        if not takes_sparse or self.X.nnz > cells / 3:
            self._features = self.X.toarray()
        else:
            indices = sparse.safely_cast_index_arrays(self.X, np.int32)
            self._features = sparse.csr_array((self.X.data, *indices), self.X.shape)

    def fit_rounds(self, labels: np.ndarray, counts: np.ndarray) -> Iterator[Fit]:
        from sklearn.base import clone

        for drawn in counts:
            rows = np.repeat(np.arange(len(drawn)), drawn)
            try:
                model = clone(self.classifier).fit(self._features[rows], labels[rows])
            except ValueError as error:
                raise GenefuncError(f"svm.classifier cannot be fitted: {error}") from error
            yield Fit(self._outputs(model))

    def _outputs(self, model: Any) -> np.ndarray:
        if hasattr(model, "decision_function"):
            return model.decision_function(self._features)
        if hasattr(model, "predict_proba"):
            chances = model.predict_proba(self._features)[:, 1]
            return logit(_LEAST_CHANCE + (1 - 2 * _LEAST_CHANCE) * chances)
        return 2.0 * model.predict(self._features) - 1
