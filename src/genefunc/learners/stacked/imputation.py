"""Estimate the components that need a gene's scores for all terms, from those that do not."""

from functools import cached_property

import numpy as np

from genefunc.learners.stacked.components import CHILD, PARENT, Components

FLOOR = 0.03
"""A profile far below the term's frequency tells the net no more than one at this share of it."""
PENALTY = 1e-6


class Imputation:
    """A linear regression for `parent`, `child` and `profile`, on the other components and on the
    `hints` of `Rescorer.hints`. All examples come before the first estimate."""

    def __init__(self) -> None:
        self.squares: np.ndarray | float = 0.0
        self.products: np.ndarray | float = 0.0

    def learn(self, components: Components, hints: np.ndarray) -> None:
        design = _design(components, hints).astype(np.float64)
        relatives = np.arcsinh(100 * components.values[[PARENT, CHILD]])
        targets = np.vstack([relatives, np.log(components.profile / components.prior + FLOOR)])
        self.squares = self.squares + design @ design.T
        self.products = self.products + design @ targets.T

    def fill(self, components: Components, hints: np.ndarray) -> None:
        estimates = self._weights @ _design(components, hints)
        components.values[[PARENT, CHILD]] = np.sinh(estimates[:2].clip(-6, 6)) / 100
        profile = (np.exp(estimates[2].clip(None, 20)) - FLOOR) * components.prior
        components.profile[:] = profile.clip(0, 1)

    @cached_property
    def _weights(self) -> np.ndarray:
        penalty = np.diag(PENALTY * np.diag(self.squares) + PENALTY)
        return np.linalg.solve(self.squares + penalty, self.products).T.astype(np.float32)


def _design(components: Components, hints: np.ndarray) -> np.ndarray:
    """Inputs by pairs."""
    (surprise, of_all, of_term), ridge, prior = hints, components.ridge, components.prior
    partial = of_term / (of_all + 1e-9) / prior + FLOOR
    logs = [surprise + 1e-6, of_all + 1e-6, of_term / components.sizes + 1e-7, partial]
    logs += [prior, components.parent_sizes + 1]
    summed = components.centroids.sum(axis=0) / np.sqrt(components.sizes)
    scaled = _squashed(np.array([ridge / prior, 300 * ridge, summed]))
    plain = [np.ones_like(ridge), ridge, components.total, components.root]
    return np.vstack([np.log(logs), scaled, plain, components.aspects])


def _squashed(values: np.ndarray) -> np.ndarray:
    """Linear near zero and logarithmic far from it. NumPy's arcsinh is several times slower."""
    return np.copysign(np.log(1 + np.abs(values)), values)
