"""What is known of gene-term pairs, and how the neural net reads it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from genefunc.learners.compiled.lanes import (
    WIDTH,
    Lanes,
    inlined,
    kernel,
    larger,
    load,
    log,
    magnitude,
    multiply_add,
    sqrt,
    step,
    store,
    table,
    where_less,
)
from genefunc.learners.compiled.tiles import product
from genefunc.learners.stacked.combiner import Combiner
from genefunc.learners.stacked.descent import Three
from genefunc.learners.stacked.terms import MOST_ASPECTS

SIZES, PRIOR, PARENT_SIZES, RIDGE, PARENT, CHILD, PROFILE, TOTAL, ROOT, ASPECTS = range(10)
CENTROIDS = ASPECTS + MOST_ASPECTS
"""The channels of `Components.values`. The net's inputs come in the same order. After them come
the plain ridge and the company."""


def channel_count(views: int, tables: int) -> int:
    return CENTROIDS + views + tables + bool(tables)


def company_inputs(views: int) -> slice:
    return slice(-2 * views, None)


def _channels(index: int | slice) -> Any:
    return property(lambda self: self.values[index])


@dataclass(frozen=True)
class Components:
    """`values` is float32, channels by pairs or by terms by genes. Its parts can be written to.

    Attributes
    ----------
    sizes, parent_sizes
        How many annotated genes have the term, and its smallest parent.
    parent, child, root
        The ridge's score for the lowest parent, the highest child and the aspect's root.
    total
        Its sum over the gene's terms.
    centroids
        For each view, the summed standardised similarity to the term's genes.
    tables
        The scores of other methods, and last whether they score the term.
    company
        For each view, the gene's mean similarity to all annotated genes, on a logarithmic scale;
        and for each, the highest. They tell a hub from a loner, and are zero without data. It is
        2 by views by pairs, or by one term by a tile of genes.
    """

    values: np.ndarray
    company: np.ndarray

    sizes, prior, parent_sizes = _channels(SIZES), _channels(PRIOR), _channels(PARENT_SIZES)
    ridge, parent, child = _channels(RIDGE), _channels(PARENT), _channels(CHILD)
    profile, total, root = _channels(PROFILE), _channels(TOTAL), _channels(ROOT)
    aspects = _channels(slice(ASPECTS, CENTROIDS))

    @property
    def views(self) -> int:
        return self.company.shape[1]

    @property
    def centroids(self) -> np.ndarray:
        return self.values[CENTROIDS : CENTROIDS + self.views]

    @property
    def tables(self) -> np.ndarray:
        return self.values[CENTROIDS + self.views :]

    def at(self, *index: Any) -> "Components":
        """Some pairs: a copy, if the index has an array."""
        return Components(self.values[:, *index], self._company_by_pair()[:, :, *index])

    def inputs(self) -> tuple[np.ndarray, np.ndarray]:
        """The net's inputs, a row for each pair, and the log-odds that it corrects."""
        values, pairs = _tiled(self.values), self.ridge.size
        inputs, guesses = table(values.shape[1], len(values) + 1), table(values.shape[1])
        _all_inputs(values, self.views, inputs, guesses)
        rows = inputs.transpose(0, 2, 1).reshape(-1, len(values) + 1)[:pairs]
        company = self._company_by_pair().reshape(2 * self.views, pairs)
        return np.hstack([rows, company.T]), guesses.ravel()[:pairs]

    def log_odds(self, combiner: Combiner) -> np.ndarray:
        """The guesses with the net's corrections, before calibration."""
        values, (first, second, last) = _tiled(self.values), combiner.layers
        company = _tiled(self.company.reshape(2 * self.views, -1)).transpose(1, 0, 2)
        own, shared = np.hsplit(first, [len(values) + 1])
        # What is the same for all terms of a gene is added up once.
        starts = np.ascontiguousarray(shared[:, :-1] @ company + shared[:, -1:])
        inputs, hidden, deeper = table(own.shape[1]), table(second.shape[1]), table(last.shape[1])
        hidden[-1] = deeper[-1] = 1  # These meet the next layer's bias.
        layers, out = (np.ascontiguousarray(own), second, last), table(values.shape[1])
        _log_odds(values, self.views, starts, layers, (inputs, hidden, deeper), out)
        return out.ravel()[: self.ridge.size].reshape(self.ridge.shape)

    def _company_by_pair(self) -> np.ndarray:
        return np.broadcast_to(self.company, (2, *self.centroids.shape))


def _tiled(values: np.ndarray) -> np.ndarray:
    flat = values.reshape(len(values), -1)
    if missing := -flat.shape[1] % WIDTH:
        flat = np.pad(flat, [(0, 0), (0, missing)], "edge")
    return np.ascontiguousarray(flat, np.float32).reshape(len(flat), -1, WIDTH)


@inlined
def _squashed(values: Lanes) -> Lanes:
    """Linear near zero and logarithmic far from it."""
    size = log(magnitude(values) + 1)
    return where_less(values, 0, 0 - size, size)


@step
def _inputs(values: np.ndarray, views: int, row: int, out: np.ndarray, guesses: np.ndarray) -> None:
    """The guess is what the net corrects. With few examples, little else is left."""
    channels, rows = values.shape[0], values.shape[1]
    prior, ridge = load(values, PRIOR * rows + row), load(values, RIDGE * rows + row)
    enrichment, log_prior = _squashed(ridge / prior), log(prior)
    store(guesses, row, log_prior - log(2 - 2 * prior) + enrichment)
    store(out, SIZES, enrichment)
    store(out, PRIOR, log_prior)
    store(out, PARENT_SIZES, log(load(values, PARENT_SIZES * rows + row) + 1))
    store(out, RIDGE, _squashed(300 * ridge))
    for channel in range(PARENT, CHILD + 1):
        store(out, channel, _squashed(100 * load(values, channel * rows + row)))
    store(out, PROFILE, log(load(values, PROFILE * rows + row) / prior + 0.03))
    scale = 1 / sqrt(larger(load(values, SIZES * rows + row), 1))
    for channel in range(TOTAL, channels):
        value = load(values, channel * rows + row)
        is_centroid = CENTROIDS <= channel < CENTROIDS + views
        store(out, channel, _squashed(value * scale) if is_centroid else value)
    store(out, channels, ridge)


@kernel
def _all_inputs(values: np.ndarray, views: int, out: np.ndarray, guesses: np.ndarray) -> None:
    for row in range(len(out)):
        _inputs(values, views, row, out[row], guesses)


@kernel
def _log_odds(
    values: np.ndarray, views: int, starts: np.ndarray, layers: Three, work: Three, out: np.ndarray
) -> None:
    """A row of pairs goes through the whole net while it is in the nearest cache."""
    (first, second, last), (inputs, hidden, deeper) = layers, work
    for row in range(len(out)):
        _inputs(values, views, row, inputs, out)
        product(first, inputs, -np.inf, hidden)
        start = starts[min(row, len(starts) - 1)]
        for unit in range(len(first)):
            store(hidden, unit, larger(load(hidden, unit) + load(start, unit), 0))
        product(second, hidden, 0.0, deeper)
        total = load(out, row)
        for unit in range(len(deeper)):
            total = multiply_add(last[0, unit], load(deeper, unit), total)
        store(out, row, total)
