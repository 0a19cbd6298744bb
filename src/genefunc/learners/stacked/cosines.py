"""How alike genes are, in each view."""

from collections.abc import Sequence

import numpy as np

from genefunc.learners.compiled.lanes import clear, kernel, load, multiply_add, store, table
from genefunc.learners.compiled.tiles import product, tiles
from genefunc.learners.products import Matrix, compact
from genefunc.learners.stacked.descent import Three
from genefunc.learners.stacked.views import View


class Cosines:
    """Compares any genes with a fixed list of them."""

    def __init__(self, views: Sequence[View], fixed: np.ndarray) -> None:
        self.views, self.count = views, len(fixed)
        # A sparse view is kept by column, so that a gene meets only those that share one with it.
        self.fixed: list[Matrix] = [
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
        rows, fixed, genes = self.views[view].rows, self.fixed[view], np.ascontiguousarray(genes)
        if isinstance(rows, np.ndarray) or isinstance(fixed, np.ndarray):
            _dense(fixed[: len(out)], rows, genes, table(rows.shape[1]), out)
        else:
            width, entries = rows.shape[1], (rows.indptr[genes + 1] - rows.indptr[genes]).sum()
            places, own = np.zeros(width, np.int32), table(min(entries, width) + 1)
            parts = ((matrix.indptr, matrix.indices, matrix.data) for matrix in (fixed, rows))
            _sparse(*parts, genes, places, own, out)
        return out


@kernel
def _dense(
    fixed: np.ndarray, rows: np.ndarray, genes: np.ndarray, own: np.ndarray, out: np.ndarray
) -> None:
    for lane in range(len(genes)):
        for column in range(len(own)):
            own[column, lane] = rows[genes[lane], column]
    product(fixed, own, -np.inf, out)


@kernel
def _sparse(
    fixed: Three,
    rows: Three,
    genes: np.ndarray,
    places: np.ndarray,
    own: np.ndarray,
    out: np.ndarray,
) -> None:
    """`own` gets a row for each column that any of the genes has, and `places` says which."""
    (starts, columns, values), count = rows, 0
    for lane in range(len(genes)):
        for entry in range(starts[genes[lane]], starts[genes[lane] + 1]):
            if not places[columns[entry]]:
                count += 1
                places[columns[entry]] = count
            own[places[columns[entry]], lane] = values[entry]
    clear(out)
    starts, holders, values = fixed
    for column in range(len(places)):
        if places[column]:
            weights = load(own, places[column])
            for entry in range(starts[column], starts[column + 1]):
                row = holders[entry]
                if row < len(out):
                    store(out, row, multiply_add(values[entry], weights, load(out, row)))
