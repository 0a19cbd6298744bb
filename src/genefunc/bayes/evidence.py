"""What one classifier's output says about its term (Barutcuoglu et al. 2006, section 2)."""

from dataclasses import dataclass

import numpy as np

LINEAR_UP_TO = 20.0
MOST_LOG_RATIO = 40.0
LEAST_SEPARATION = 0.05
LEAST_SPREAD = 1e-6


def compressed(logs: np.ndarray) -> np.ndarray:
    """The same up to ±20, which is certainty for any purpose; logarithmic beyond, to keep order."""
    far = np.flatnonzero(np.abs(logs) > LINEAR_UP_TO)
    result, beyond = logs.copy(), logs.flat[far]
    excess = np.abs(beyond) - LINEAR_UP_TO
    result.flat[far] = np.copysign(LINEAR_UP_TO + 2 * np.log1p(excess / 2), beyond)
    return result


@dataclass(frozen=True)
class Gaussians:
    """Normal densities of the output, for genes that lack the term and genes that have it."""

    negative_mean: float
    negative_spread: float
    positive_mean: float
    positive_spread: float

    @classmethod
    def fit(cls, outputs: np.ndarray, labels: np.ndarray) -> "Gaussians":
        """From held-out outputs, with labels 1, 0 and -1 for unlabelled.

        A handful of positives gives a poor estimate, so they are never taken to be tighter than
        the negatives, nor to lie below them.
        """
        negatives, positives = (outputs[labels == label].astype(np.float64) for label in (0, 1))
        if not (len(negatives) and len(positives)):
            return cls(0.0, 1.0, 0.0, 1.0)
        mean, spread = negatives.mean(), max(negatives.std(), LEAST_SPREAD)
        positive_mean = max(positives.mean(), mean + LEAST_SEPARATION * spread)
        return cls(mean, spread, positive_mean, max(positives.std(), spread))

    def log_ratio(self, outputs: np.ndarray) -> np.ndarray:
        """log p(output | has the term) / p(output | lacks it), rising with the output.

        Below the negatives' mean the wider density would win again, so the tangent there is used.
        """
        z = (outputs.astype(np.float64) - self.negative_mean) / self.negative_spread
        shift = (self.positive_mean - self.negative_mean) / self.positive_spread
        narrowing = self.negative_spread / self.positive_spread
        above = np.maximum(z, 0)
        logs = (1 - narrowing**2) / 2 * above * above + shift * narrowing * z
        logs += np.log(narrowing) - shift**2 / 2
        return np.clip(compressed(logs), -MOST_LOG_RATIO, MOST_LOG_RATIO)


class PlainGaussians(Gaussians):
    """Each class's own mean and variance, as in the paper. The ratio may rise at both ends."""

    @classmethod
    def fit(cls, outputs: np.ndarray, labels: np.ndarray) -> "Gaussians":
        classes = [outputs[labels == label].astype(np.float64) for label in (0, 1)]
        if not all(len(values) and values.std() > LEAST_SPREAD for values in classes):
            return Gaussians.fit(outputs, labels)
        return cls(*(moment for values in classes for moment in (values.mean(), values.std())))

    def log_ratio(self, outputs: np.ndarray) -> np.ndarray:
        lacking = (outputs.astype(np.float64) - self.negative_mean) / self.negative_spread
        having = (outputs.astype(np.float64) - self.positive_mean) / self.positive_spread
        logs = (lacking**2 - having**2) / 2 + np.log(self.negative_spread / self.positive_spread)
        return np.clip(compressed(logs), -MOST_LOG_RATIO, MOST_LOG_RATIO)


@dataclass(frozen=True)
class Confusion:
    """How often the output is above zero, for genes that lack the term and genes that have it."""

    false_rate: float
    true_rate: float

    @classmethod
    def fit(cls, outputs: np.ndarray, labels: np.ndarray) -> "Confusion":
        """Each class gains one gene that is called at the overall rate.

        So an output that never changes says nothing, and a yes never counts against the term.
        """
        called = [outputs[labels == label] > 0 for label in (0, 1)]
        counts, sizes = np.array([(calls.sum(), len(calls)) for calls in called]).T
        if not 0 < counts.sum() < sizes.sum():
            return cls(0.5, 0.5)
        false_rate, true_rate = (counts + counts.sum() / sizes.sum()) / (sizes + 1)
        return cls(false_rate, max(true_rate, false_rate))

    def log_ratio(self, outputs: np.ndarray) -> np.ndarray:
        yes, no = self.true_rate / self.false_rate, (1 - self.true_rate) / (1 - self.false_rate)
        return np.log([no, yes]).take(outputs > 0)


OUTPUT_MODELS: dict[str, type[Gaussians | Confusion]] = {
    "gaussian": Gaussians,
    "plain_gaussian": PlainGaussians,
    "binary": Confusion,
}
