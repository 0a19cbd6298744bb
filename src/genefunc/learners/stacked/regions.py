"""Groups of similar genes, each with few enough annotated ones for a dense kernel."""

from collections.abc import Sequence

import numpy as np

from genefunc.learners.stacked.views import View

MOST_REFERENCE_GENES = 20_000


def regions(views: Sequence[View], annotated: np.ndarray) -> list[np.ndarray]:
    """Halve the genes across their main axis of variation until every part is small enough."""

    def divide(genes: np.ndarray) -> list[np.ndarray]:
        if annotated[genes].sum() <= MOST_REFERENCE_GENES:
            return [genes]
        ordered = genes[np.argsort(_main_axis(views, genes), kind="stable")]
        places = np.flatnonzero(annotated[ordered])
        halves = np.split(ordered, [places[len(places) // 2]])
        return [part for half in halves for part in divide(np.sort(half))]

    return divide(np.arange(len(annotated)))


def _main_axis(views: Sequence[View], genes: np.ndarray) -> np.ndarray:
    """The first principal component of all views side by side, by power iteration."""
    parts = [view.rows[genes] for view in views]
    position = np.random.default_rng(0).standard_normal(len(genes), np.float32)
    for _ in range(20):
        position -= position.mean()
        position = np.sum([rows @ (rows.T @ position) for rows in parts], axis=0)
        position /= np.linalg.norm(position) + 1e-9
    return position
