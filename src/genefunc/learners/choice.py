"""The base classifier that a study's `svm` section names."""

from collections.abc import Mapping
from typing import Any

from genefunc.errors import GenefuncError
from genefunc.learners.bagged import PlainBagger
from genefunc.learners.classifiers import ClassifierBagger, make_classifier
from genefunc.learners.hard_margin import HardMarginBagger
from genefunc.learners.svm.bagging import Bagger


def check_choice(classifier: str, options: Mapping[str, Any], C: float | None) -> Any:
    """The scikit-learn classifier that is meant, if it is one. Refuses settings with no effect."""
    if classifier not in ("linear", "hard_margin"):
        return make_classifier(classifier, {**({"C": C} if C else {}), **options})
    if options:
        raise GenefuncError(f"svm.options do not apply to the classifier {classifier}.")
    if C and classifier == "hard_margin":
        raise GenefuncError("svm.C does not apply to the classifier hard_margin.")
    return None


def make_bagger(
    *data: Any,
    classifier: str = "linear",
    options: Mapping[str, Any] | None = None,
    C: float | None = None,
    **bagging: Any,
) -> Bagger | PlainBagger:
    """Takes the arguments of `Bagger`."""
    estimator = check_choice(classifier, options or {}, C)
    if classifier == "linear":
        return Bagger(*data, C=C, **bagging)
    if classifier == "hard_margin":
        return HardMarginBagger(*data, **bagging)
    return ClassifierBagger(*data, classifier=estimator, **bagging)
