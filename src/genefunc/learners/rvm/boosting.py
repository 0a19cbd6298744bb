"""RVM-AdaBoost, and the double ensemble of such models on subsets of the features."""

from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.linalg import block_diag
from sklearn.utils import check_random_state, gen_batches

from genefunc.learners.binary import GapClassifier
from genefunc.learners.levels import Levels
from genefunc.learners.rvm.evidence import fit_sparse
from genefunc.learners.rvm.kernels import JointKernel, SummedKernel, standard_ranks

Kernel = SummedKernel | JointKernel

BATCH = 8192
LEAST_ERROR = 1e-4
TIE_BREAK = 1e-3


class _Committee(NamedTuple):
    """The machines of one run of AdaBoost. `weights` is centres by machines."""

    centres: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    says: np.ndarray

    def log_odds(self, kernel: Kernel, codes: np.ndarray) -> np.ndarray:
        outputs = kernel.weighted(self.centres, self.weights, codes) + self.biases
        # Among pairs on which all machines agree, their confidence decides.
        return np.sign(outputs) @ self.says + outputs @ (TIE_BREAK * self.says)


class BoostedRVM(GapClassifier):
    """Many small relevance vector machines, each fitted to a sample that AdaBoost weights.

    Features are taken as standardised ranks, in up to 255 levels. NaN is a missing value.

    Parameters
    ----------
    kernel
        `sum` adds each feature's radial kernel, and `joint` takes one over all features.
    impute
        Whether a missing value becomes the mean, as it always does in the joint kernel.
        Otherwise it is similar to nothing.
    features_per_model
        Makes the double ensemble: the mean of `n_models` boosted models, each on this many random
        features. With 1, each feature has its own model. `log2` is log2(features + 1), rounded up.
    n_models
        By default, as many as there are features.
    sample_size, rounds
        The examples that each machine sees, and the most machines in a boosted model.

    Attributes
    ----------
    subsets_
        Each boosted model's features.
    n_vectors_
        The relevance vectors of all machines together.

    References
    ----------
    Wu et al. (2010), Prediction of human functional genetic networks from heterogeneous data
    using RVM-based ensemble learning.
    """

    def __init__(
        self,
        kernel: Literal["sum", "joint"] = "sum",
        impute: bool = False,
        features_per_model: int | Literal["log2"] | None = None,
        n_models: int | None = None,
        sample_size: int = 500,
        rounds: int = 20,
        gamma: float = 2.0,
        random_state: int | None = None,
    ) -> None:
        self.kernel, self.impute, self.gamma = kernel, impute, gamma
        self.features_per_model, self.n_models = features_per_model, n_models
        self.sample_size, self.rounds, self.random_state = sample_size, rounds, random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        if self.kernel not in ("sum", "joint"):
            raise ValueError("kernel should be sum or joint")
        if min(self.sample_size, self.rounds, self.gamma, self.n_models or 1) <= 0:
            raise ValueError("sample_size, rounds, gamma and n_models should be positive")
        rng = check_random_state(self.random_state)
        self.levels_ = Levels(X)
        codes = self.levels_.codes(X)
        ranks = standard_ranks(codes)
        self.subsets_ = self._subsets(len(codes), rng)
        self.kernels_ = [self._kernel(ranks[subset]) for subset in self.subsets_]
        self.committees_ = [
            self._boost(kernel, codes[subset], y, rng)
            for kernel, subset in zip(self.kernels_, self.subsets_, strict=True)
        ]
        self.n_vectors_ = sum(len(committee.weights) for committee in self.committees_)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        X = self._new_data(X)
        models = list(zip(self.committees_, self.kernels_, self.subsets_, strict=True))
        total = np.zeros(len(X))
        for batch in gen_batches(len(X), BATCH):
            codes = self.levels_.codes(X[batch])
            for committee, kernel, subset in models:
                total[batch] += committee.log_odds(kernel, codes[subset])
        return total / len(models)

    def _subsets(self, features: int, rng: np.random.RandomState) -> list[np.ndarray]:
        size = self.features_per_model or features
        size = features.bit_length() if size == "log2" else int(size)
        if size >= features:
            return [np.arange(features)]
        if size == 1:
            return list(np.arange(features).reshape(-1, 1))
        return [np.sort(rng.permutation(features)[:size]) for _ in range(self.n_models or features)]

    def _kernel(self, ranks: np.ndarray) -> Kernel:
        if self.kernel == "joint":
            return JointKernel(ranks, self.gamma)
        return SummedKernel(ranks, self.gamma, self.impute)

    def _boost(
        self, kernel: Kernel, codes: np.ndarray, y: np.ndarray, rng: np.random.RandomState
    ) -> _Committee:
        """AdaBoost by resampling. A machine that is no better than chance is dropped."""
        emphasis = np.full(len(y), 1 / len(y))
        centres, weights, biases, says = [codes[:, :0]], [np.zeros((0, 0))], [], []
        for _ in range(self.rounds):
            drawn = rng.choice(len(y), min(self.sample_size, len(y)), p=emphasis)
            own, own_weights, bias = _fit_machine(kernel, codes[:, drawn], y[drawn])
            outputs = [
                kernel.weighted(own, own_weights, codes[:, batch])[:, 0]
                for batch in gen_batches(len(y), 4 * BATCH)
            ]
            wrong = (np.concatenate(outputs) + bias > 0) != y
            if (error := emphasis @ wrong) >= 0.5:
                continue
            odds = (1 - error) / max(error, LEAST_ERROR)
            centres.append(own)
            weights.append(own_weights)
            biases.append(bias)
            says.append(np.log(odds))
            if not error:
                break
            emphasis *= 1 + (odds - 1) * wrong
            emphasis /= emphasis.sum()
        numbers = (np.array(part, np.float32) for part in (block_diag(*weights), biases, says))
        return _Committee(np.hstack(centres), *numbers)


def _fit_machine(
    kernel: Kernel, codes: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Centres, their weights as a column, and the bias. Equal examples are fitted as one."""
    examples = np.column_stack([codes.T, y.astype(np.uint8)]).copy(order="C")
    keys = examples.view(f"V{examples.shape[1]}").ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    codes = codes[:, first]
    basis = np.vstack([kernel.among(codes), np.ones(len(first), np.float32)])
    fit = fit_sparse(basis, y[first], counts.astype(np.float64))
    is_vector = fit.chosen < len(first)
    weights = fit.weights[is_vector, None].astype(np.float32)
    return codes[:, fit.chosen[is_vector]], weights, float(fit.weights[~is_vector].sum())
