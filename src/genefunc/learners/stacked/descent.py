"""Gradient descent for a neural net with two hidden layers, on tiles of examples.

A layer's values are tiles by units by `WIDTH` examples, and the last unit is always one.
"""

from typing import Any

import numpy as np
from numba import njit

from genefunc.learners.compiled.lanes import (
    WIDTH,
    kernel,
    load,
    multiply_add,
    spread,
    step,
    store,
    table,
    total,
    where_less,
)
from genefunc.learners.compiled.tiles import product

Three = tuple[np.ndarray, ...]
"""An array for each layer, or the parts of a sparse matrix."""


class Descent:
    """AdamW on the logistic loss, which changes `layers` in place.

    `inputs` is a layer's values; `labels` and `offsets` are tiles by `WIDTH`.
    """

    def __init__(
        self,
        layers: list[np.ndarray],
        inputs: np.ndarray,
        labels: np.ndarray,
        offsets: np.ndarray,
        batch: int,
    ) -> None:
        self.layers: Any = tuple(layers)
        self.given, self.steps = (inputs, labels, offsets), 0
        self.values = tuple(table(batch, layer.shape[1]) for layer in layers)
        for values in self.values:
            values[:, -1] = 1
        self.errors = tuple(table(batch, len(layer)) for layer in layers)
        zeros: list[Any] = [tuple(map(np.zeros_like, layers)) for _ in range(3)]
        self.slopes, self.means, self.squares = zeros

    def gradients(self, batch: np.ndarray) -> Three:
        """Of the mean loss on those tiles, by layer."""
        _gradients(self.layers, *self.given, batch, self.values, self.errors, self.slopes)
        return self.slopes

    def step(self, batch: np.ndarray, rate: float, decay: float) -> None:
        self.steps += 1
        slopes = self.gradients(batch)
        _update(
            self.layers, slopes, self.means, self.squares, rate, decay, max(0.01, 1 / self.steps)
        )


@step
def _passed_back(layer: np.ndarray, error: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """The error of the units that feed a layer."""
    product(layer.T[: len(out)], error, -np.inf, out)
    for unit in range(len(out)):
        store(out, unit, where_less(0, load(values, unit), load(out, unit), 0))


@step
def _slopes(errors: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """Σ error · value over all examples. Four inputs at a time share each load."""
    outputs, inputs = out.shape
    for first in range(0, inputs, 4):
        last = inputs - 1
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        for unit in range(outputs):
            a = b = c = d = spread(0)
            for tile in range(len(errors)):
                error, start = load(errors, tile * outputs + unit), tile * inputs
                a = multiply_add(error, load(values, start + first), a)
                b = multiply_add(error, load(values, start + second), b)
                c = multiply_add(error, load(values, start + third), c)
                d = multiply_add(error, load(values, start + fourth), d)
            out[unit, first], out[unit, second] = total(a), total(b)
            out[unit, third], out[unit, fourth] = total(c), total(d)


@kernel
def _gradients(
    layers: Three,
    inputs: np.ndarray,
    labels: np.ndarray,
    offsets: np.ndarray,
    batch: np.ndarray,
    values: Three,
    errors: Three,
    out: Three,
) -> None:
    for place in range(len(batch)):
        tile, output = batch[place], errors[2][place]
        for unit in range(inputs.shape[1]):
            store(values[0][place], unit, load(inputs[tile], unit))
        for depth in range(2):
            product(layers[depth], values[depth][place], 0.0, values[depth + 1][place])
        product(layers[2], values[2][place], -np.inf, output)
        for lane in range(WIDTH):
            # The bound keeps the errors from becoming denormal numbers, which are slow.
            chance = 1 / (1 + np.exp(min(-output[0, lane] - offsets[tile, lane], np.float32(25))))
            output[0, lane] = (chance - labels[tile, lane]) / (len(batch) * WIDTH)
        for depth in range(2, 0, -1):
            below = errors[depth - 1][place]
            _passed_back(layers[depth], errors[depth][place], values[depth][place], below)
    for depth in range(3):
        _slopes(errors[depth], values[depth], out[depth])


@njit(cache=True, nogil=True, error_model="numpy")
def _update(
    layers: Three,
    slopes: Three,
    means: Three,
    squares: Three,
    rate: float,
    decay: float,
    recency: float,
) -> None:
    for depth in range(3):
        layer, mean, square = layers[depth], means[depth], squares[depth]
        outputs, inputs = layer.shape
        for row in range(outputs):
            for column in range(inputs):
                # Without the addition, a dead unit's moments would sink to denormal numbers.
                slope = slopes[depth][row, column] + 1e-12
                mean[row, column] += 0.1 * (slope - mean[row, column])
                square[row, column] += recency * (slope * slope - square[row, column])
                kept = 1 - rate * decay * (column < inputs - 1)
                change = rate * mean[row, column] / (np.sqrt(square[row, column]) + 1e-7)
                layer[row, column] = layer[row, column] * kept - change
