"""How alike genes are, in each view."""

from collections.abc import Sequence

import numpy as np

from genefunc.learners.products import compact
from genefunc.learners.stacked.tiles import as_tile, product, tiles
from genefunc.learners.stacked.views import View
from genefunc.learners.svm.lanes import clear, kernel, load, multiply_add, store, table


class Cosines:
    """Compares any genes with a fixed list of them."""

    def __init__(self, views: Sequence[View], fixed: np.ndarray) -> None:
        self.views, self.count = views, len(fixed)
        # A sparse view is kept by column, so that a gene meets only those that share one with it.
        self.fixed = [
            np.ascontiguousarray(rows, np.float32)
            if isinstance(rows, np.ndarray)
            else compact(rows.T.tocsr())
            for rows in (view.rows[fixed] for view in views)
        ]

    def __call__(self, genes: np.ndarray) -> np.ndarray:
        """Views by fixed genes by `genes`."""
        cosines = np.empty((len(self.views), self.count, len(genes)), np.float32)
        plane = table(self.count)
        for view in range(len(self.views)):
            for tile in tiles(len(genes)):
                cosines[view, :, tile] = self.fill(view, genes[tile], plane)[:, : len(genes[tile])]
        return cosines

    def fill(self, view: int, genes: np.ndarray, out: np.ndarray) -> np.ndarray:
        """One view's cosines of the first `len(out)` fixed genes with a tile of `genes`."""
        rows, fixed = self.views[view].rows, self.fixed[view]
        if isinstance(rows, np.ndarray):
            _dense(fixed[: len(out)], as_tile(rows[genes].T), out)
            return out
        starts, ends = rows.indptr[genes], rows.indptr[genes + 1]
        entries = np.concatenate([*map(np.arange, starts, ends)])
        columns, places = np.unique(rows.indices[entries], return_inverse=True)
        own = table(len(columns))
        own[places, np.repeat(np.arange(len(genes)), ends - starts)] = rows.data[entries]
        _sparse(fixed.indptr, fixed.indices, fixed.data, columns.astype(np.int64), own, out)
        return out


@kernel
def _dense(fixed: np.ndarray, own: np.ndarray, out: np.ndarray) -> None:
    product(fixed, own, -np.inf, out)


@kernel
def _sparse(
    starts: np.ndarray,
    fixed: np.ndarray,
    values: np.ndarray,
    columns: np.ndarray,
    own: np.ndarray,
    out: np.ndarray,
) -> None:
    clear(out)
    for place in range(len(columns)):
        weights = load(own, place)
        for entry in range(starts[columns[place]], starts[columns[place] + 1]):
            row = fixed[entry]
            if row < len(out):
                store(out, row, multiply_add(values[entry], weights, load(out, row)))
