"""A small neural network from the inputs of a gene-term pair to its log-odds.

scikit-learn's takes no offsets, which undo the sampling of negatives. Boosted trees take them, but
are too slow to apply to hundreds of millions of pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

HIDDEN = (48, 24)
BATCH = 512
EPOCHS = 6
STEPS = (300, 8000)
RATE = 0.006
DECAY = 100
MOST_DECAY = 5
FEWEST_OF_A_CLASS = 20


@dataclass(frozen=True)
class Examples:
    """Sampled pairs, a row each.

    Attributes
    ----------
    offsets
        What the sampling added to each pair's log-odds.
    weights
        What each pair counts for in calibration.
    guesses
        Log-odds, which a combiner learns to correct.
    """

    inputs: np.ndarray
    labels: np.ndarray
    offsets: np.ndarray
    weights: np.ndarray
    guesses: np.ndarray
    folds: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, fields))


@dataclass(frozen=True)
class Combiner:
    """Rectified layers. Each matrix is outputs by inputs, with the bias as its last column."""

    layers: list[np.ndarray]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """The correction for each column of `inputs`."""
        return self._activations(inputs)[-1][0]

    def _activations(self, inputs: np.ndarray) -> list[np.ndarray]:
        values = [inputs]
        for layer in self.layers:
            output = layer[:, :-1] @ values[-1]
            output += layer[:, -1:]
            values.append(output if layer is self.layers[-1] else np.maximum(output, 0, out=output))
        return values

    def gradients(
        self, inputs: np.ndarray, labels: np.ndarray, offsets: np.ndarray
    ) -> list[np.ndarray]:
        """Of the mean logistic loss, by layer."""
        *values, output = self._activations(inputs)
        error = (expit(output + offsets) - labels) / len(labels)
        gradients = []
        for layer, value in zip(self.layers[::-1], values[::-1], strict=True):
            gradient = np.empty_like(layer)
            gradient[:, :-1], gradient[:, -1] = error @ value.T, error.sum(axis=1)
            gradients.append(gradient)
            if value is not inputs:
                error = (layer[:, :-1].T @ error) * (value > 0)
        return gradients[::-1]


def fit_combiner(examples: Examples, rows: np.ndarray, random: np.random.Generator) -> Combiner:
    """Fit to the given rows by AdamW, with a falling rate. The fewer positives, the more decay."""
    positives = int(examples.labels[rows].sum())
    if min(positives, len(rows) - positives) < FEWEST_OF_A_CLASS:
        sizes = pairwise([examples.inputs.shape[1], *HIDDEN, 1])
        return Combiner([np.zeros((outputs, inputs + 1), np.float32) for inputs, outputs in sizes])
    sample = examples.inputs[rows[:: 1 + len(rows) // 50_000]].astype(np.float64)
    centre, spread = sample.mean(axis=0).astype(np.float32), sample.std(axis=0)
    # An input that never varied has taught nothing, and must have no say if it varies later.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.1), 0).astype(np.float32)

    layers = [
        (random.standard_normal((outputs, inputs + 1)) / np.sqrt(inputs)).astype(np.float32)
        for inputs, outputs in pairwise([len(centre), *HIDDEN, 1])
    ]
    layers[-1][:] = 0
    combiner = Combiner(layers)
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    table = np.ascontiguousarray(examples.inputs)  # or each `take` would copy it whole
    starts = examples.offsets + examples.guesses
    decay = min(DECAY / float(np.sqrt(positives)), MOST_DECAY)
    steps = int(np.clip(EPOCHS * len(rows) / BATCH, *STEPS))
    for step, batch in zip(range(1, steps + 1), _batches(rows, random), strict=False):
        inputs = table.take(batch, axis=0)
        inputs -= centre
        inputs *= scale
        gradients = combiner.gradients(inputs.T, examples.labels[batch], starts[batch])
        rate = RATE * min(step / 50, 1) * (1 - step / steps)
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            gradient += 1e-12  # or a dead unit's moments sink to denormal numbers, which are slow
            mean += 0.1 * (gradient - mean)
            square += max(0.01, 1 / step) * (gradient * gradient - square)
            layer[:, :-1] *= 1 - rate * decay
            layer -= rate * mean / (np.sqrt(square) + 1e-7)

    layers[0][:, :-1] *= scale
    layers[0][:, -1] -= layers[0][:, :-1] @ centre
    return combiner


def _batches(rows: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(random.permutation(rows), max(1, len(rows) // BATCH))
