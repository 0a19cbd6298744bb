"""Hierarchical correction of any classifier's scores, as a scikit-learn estimator."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from graphlib import CycleError
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from genefunc.bayes.evidence import OUTPUT_MODELS
from genefunc.bayes.methods import Blended, PaperNet, Repaired
from genefunc.bayes.repairs import Repairs
from genefunc.bayes.whole import Direction, gene_blocks
from genefunc.model.ontology import Ontology
from genefunc.progress import doing, track

METHODS = ["blend", "net", "isotonic", "max", "cap"]


class HierarchicalCorrector(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Turns scores into calibrated probabilities in which no term exceeds a parent.

    `X` holds scores, genes by terms, with NaN where there is none. Higher means likelier. `y` holds
    the same genes' labels: 1, 0, and -1 or NaN for unknown. The scores given to `fit` must be held
    out: their classifier has not seen those labels.

    Parameters
    ----------
    hierarchy
        An `Ontology`, or a mapping of each term to its parents. Terms are the columns' names, or
        their numbers if `X` is an array. Terms that are no columns only link those that are.
    method
        `blend` calibrates each term and adds as much of the Bayes net's opinion as the labels bear
        out. `net` is the paper's net as it is. `isotonic`, `max` and `cap` calibrate, and then take
        the nearest consistent values, the maximum over descendants or the minimum over ancestors.
    condition_on
        For `blend` and `net`: `children` or `parents`.
    outputs
        For `net`: `gaussian`, whose evidence rises with the score, the paper's `plain_gaussian`, or
        `binary` to use only whether a score is above `threshold`.
    threshold
        By default 0.5 if all scores lie between 0 and 1, and otherwise 0.

    Attributes
    ----------
    approximated_terms_
        The number of terms in parts of the Bayes net that are too wide for exact inference.

    References
    ----------
    Barutcuoglu, Schapire and Troyanskaya (2006), Bioinformatics 22, 830-836.

    Examples
    --------
    >>> labels = np.array([[1, 1], [1, 0], [0, 0], [0, 0]] * 20)
    >>> scores = labels + np.random.default_rng(0).normal(size=labels.shape)
    >>> corrector = HierarchicalCorrector({1: [0]}).fit(scores, labels)
    >>> parent, child = corrector.predict_proba([[-1.0, 3.0]])[0]
    >>> bool(child <= parent)
    True
    """

    def __init__(
        self,
        hierarchy: Ontology | Mapping[Any, Iterable[Any]],
        *,
        method: str = "blend",
        condition_on: Direction = "children",
        outputs: str = "gaussian",
        threshold: float | None = None,
    ) -> None:
        self.hierarchy = hierarchy
        self.method = method
        self.condition_on = condition_on
        self.outputs = outputs
        self.threshold = threshold

    @doing("Fitting the correction")
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from held-out scores and their labels. A positive's ancestors count as positive."""
        choices = {"method": METHODS, "condition_on": get_args(Direction), "outputs": OUTPUT_MODELS}
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}")
        scores = self._scores(X, reset=True)
        terms = X.columns if isinstance(X, pd.DataFrame) else pd.RangeIndex(scores.shape[1])
        parents = _parents_among(self.hierarchy, terms)
        labels = _labels(X, y, scores.shape)
        labels[Repairs(parents).raised(labels == 1)] = 1
        if not ((labels == 1).any() and (labels == 0).any()):
            raise ValueError("y must hold both a positive and a negative label")

        genes = np.flatnonzero((labels >= 0).any(axis=0))
        data = parents, scores.T.take(genes, axis=1), labels.take(genes, axis=1)
        self.model_: PaperNet | Repaired
        if self.method == "net":
            is_chance = not ((scores < 0) | (scores > 1)).any()
            threshold = 0.5 * is_chance if self.threshold is None else self.threshold
            threshold *= self.outputs == "binary"
            self.model_ = PaperNet(*data, self.condition_on, self.outputs, threshold)
        elif self.method == "blend":
            self.model_ = Blended(*data, self.condition_on)
        else:
            self.model_ = Repaired(*data, self.method)
        net = getattr(self.model_, "net", None)
        self.approximated_terms_ = net.approximated if net else 0
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """float32, genes by terms."""
        check_is_fitted(self)
        return self._by_blocks(self.model_.probabilities, X, np.float32)

    def predict(self, X: Any) -> np.ndarray:
        """Consistent booleans: for `net` the most probable labelling, else probabilities > 0.5."""
        check_is_fitted(self)
        return self._by_blocks(self.model_.labelling, X, bool)

    def transform(self, X: Any) -> np.ndarray:
        """The same as `predict_proba`, for pipelines and `set_output`."""
        return self.predict_proba(X)

    def score(self, X: Any, y: Any) -> float:
        """Minus the mean squared error of the probabilities, over the known labels."""
        chances = self.predict_proba(X)
        labels = _labels(X, y, chances.shape).T
        return -float(np.square(chances - labels).mean(where=labels >= 0, dtype=float))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _scores(self, X: Any, reset: bool) -> np.ndarray:
        return validate_data(self, X, reset=reset, dtype=np.float32, ensure_all_finite="allow-nan")

    def _by_blocks(self, solve: Callable[[np.ndarray], np.ndarray], X: Any, dtype: Any) -> Any:
        scores = self._scores(X, reset=False).T
        found = np.empty(scores.shape, dtype)
        for genes in track(list(gene_blocks(*scores.shape)), "Correcting"):
            found[:, genes] = solve(np.ascontiguousarray(scores[:, genes]))
        return found.T


def _labels(X: Any, y: Any, shape: tuple[int, ...]) -> np.ndarray:
    """int8, terms by genes. Two tables are matched by their genes and terms, not by position."""
    if isinstance(X, pd.DataFrame) and isinstance(y, pd.DataFrame):
        if not (X.columns.isin(y.columns).all() and X.index.isin(y.index).all()):
            raise ValueError("y must have every row and column of X")
        y = (y if y.index.equals(X.index) else y.loc[X.index])[X.columns]
    y = check_array(y.toarray() if sparse.issparse(y) else y, ensure_all_finite="allow-nan")
    if y.shape != shape:
        raise ValueError(f"y must have the shape of X, {shape}, not {y.shape}")
    if not ((y == 1) | (y == 0) | (y == -1) | np.isnan(y)).all():
        raise ValueError("y must hold 1, 0, and -1 or NaN for unknown")
    return np.ascontiguousarray(((y == 1).view(np.int8) + (y >= 0) - 1).T)


def _parents_among(
    hierarchy: Ontology | Mapping[Hashable, Iterable[Hashable]], terms: pd.Index
) -> sparse.csr_array:
    if not isinstance(hierarchy, Ontology):
        pairs = [
            (child, parent)
            for child, above in hierarchy.items()
            for parent in ([above] if isinstance(above, str) else above)
        ]
        ids = list({*hierarchy, *(parent for _, parent in pairs)})
        edges = pd.DataFrame(pairs, columns=["child", "parent"])
        hierarchy = Ontology.from_edges(pd.DataFrame(index=ids), edges)
        try:
            _ = Repairs(hierarchy.parents).edges
        except CycleError as error:
            raise ValueError(
                f"hierarchy has a cycle at {hierarchy.ids[error.args[1][0]]}"
            ) from None
    if len(unknown := terms.difference(hierarchy.ids)):
        raise ValueError(f"hierarchy lacks {len(unknown)} of X's columns, such as {unknown[0]!r}")
    if not terms.is_unique:
        raise ValueError(f"X has the column {terms[terms.duplicated()][0]!r} twice")
    among = hierarchy.among(terms)
    places = among.ids.get_indexer(terms)
    return among.parents[places][:, places]
