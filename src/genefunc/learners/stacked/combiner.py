"""A small neural net from the inputs of a gene-term pair to its log-odds.

scikit-learn's takes no offsets, which undo the sampling of negatives. Boosted trees take them, but
are too slow to apply to hundreds of millions of pairs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from genefunc.learners.compiled.lanes import WIDTH, table
from genefunc.learners.compiled.tiles import padded
from genefunc.learners.stacked.descent import Descent

HIDDEN = (48, 24)
BATCH = 512
EPOCHS = 6
STEPS = (300, 8000)
RATE = 0.006
DECAY = 100
MOST_DECAY = 5
FEWEST_OF_A_CLASS = 20
TILES_PER_BLOCK = 64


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
        for layer in self.layers[:-1]:
            inputs = layer[:, :-1] @ inputs
            inputs += layer[:, -1:]
            np.maximum(inputs, 0, out=inputs)
        return self.layers[-1][0, :-1] @ inputs + self.layers[-1][0, -1]


def fit_combiner(
    examples: Examples,
    rows: np.ndarray,
    random: np.random.Generator,
    hidden: tuple[int, int] = HIDDEN,
    epochs: float = EPOCHS,
    decay: float = DECAY,
) -> Combiner:
    """Fit to the given rows by AdamW, with a falling rate. The fewer positives, the more decay."""
    positives = int(examples.labels[rows].sum())
    if min(positives, len(rows) - positives) < FEWEST_OF_A_CLASS:
        sizes = pairwise([examples.inputs.shape[1], *hidden, 1])
        return Combiner([np.zeros((outputs, inputs + 1), np.float32) for inputs, outputs in sizes])
    sample = examples.inputs[rows[:: 1 + len(rows) // 50_000]].astype(np.float64)
    centre, spread = sample.mean(axis=0).astype(np.float32), sample.std(axis=0)
    # An input that never varied has taught nothing, and must have no say if it varies later.
    scale = np.where(spread > 1e-4, 1 / np.maximum(spread, 0.1), 0).astype(np.float32)

    layers = [
        (random.standard_normal((outputs, inputs + 1)) / np.sqrt(inputs)).astype(np.float32)
        for inputs, outputs in pairwise([len(centre), *hidden, 1])
    ]
    layers[-1][:] = 0
    order = padded(random.permutation(rows)).reshape(-1, WIDTH)
    inputs, source = table(len(order), len(centre) + 1), np.ascontiguousarray(examples.inputs)
    for start in range(0, len(order), TILES_PER_BLOCK):
        block = slice(start, start + TILES_PER_BLOCK)
        inputs[block, :-1] = ((source.take(order[block], 0) - centre) * scale).transpose(0, 2, 1)
    inputs[:, -1] = 1
    starts = examples.offsets + examples.guesses
    labels, offsets = (values[order].astype(np.float32) for values in (examples.labels, starts))

    size = min(BATCH // WIDTH, len(order))
    descent = Descent(layers, inputs, labels, offsets, size)
    decay = min(decay / float(np.sqrt(positives)), MOST_DECAY)
    steps = int(np.clip(epochs * len(rows) / BATCH, *STEPS))
    for step, batch in zip(range(1, steps + 1), _batches(len(order), size, random), strict=False):
        descent.step(batch, RATE * min(step / 50, 1) * (1 - step / steps), decay)

    layers[0][:, :-1] *= scale
    layers[0][:, -1] -= layers[0][:, :-1] @ centre
    return Combiner(layers)


def _batches(tiles: int, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from random.permutation(tiles)[: tiles - tiles % size].reshape(-1, size)
