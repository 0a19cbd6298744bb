"""Features of gene pairs, worked out for a block of pairs at a time. NaN stands for missing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numba import njit
from scipy import sparse

BLOCK = 32
MIN_SHARED_COLUMNS = 3

Operation = Literal["product", "strongest", "correlation", "entry", "lesser", "greater"]


@dataclass(frozen=True)
class Feature:
    """One number for each pair of genes, made from the two genes' profiles.

    Attributes
    ----------
    source
        The dataset, or the aspect of the ontology.
    operation
        `product` sums the products of two rows and `strongest` takes the largest. `correlation`
        is Pearson's, over the columns that both have. `entry` looks the pair up in a square
        matrix. `lesser` and `greater` choose between the two genes' single values.
    profiles
        float32, a row for each gene.
    covered
        Marks the genes that the source knows. The feature is missing for any other's pairs.
    """

    source: str
    measure: str
    operation: Operation
    profiles: Any
    covered: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.source}: {self.measure}"

    def among(self, genes: np.ndarray) -> "Feature":
        profiles = self.profiles[genes]
        if self.operation == "entry":
            profiles = profiles[:, genes]
        return replace(self, profiles=profiles, covered=self.covered[genes])

    def fill(self, start: int, out: np.ndarray) -> None:
        """Write the pairs of the genes from `start` on (rows) with the first genes (columns)."""
        rows, columns = slice(start, start + len(out)), slice(out.shape[1])
        if sparse.issparse(self.profiles):
            np.add(self._gaps[rows, None], self._gaps[columns], out=out)
            if self.operation == "entry":
                out += self.profiles[rows, columns].toarray()
            else:
                _accumulate(self._postings, start, self.operation == "strongest", out)
            return
        own, others = self._marked[rows], self._marked[columns]
        if self.operation == "product":
            np.matmul(own, others.T, out=out)
        elif self.operation == "correlation":
            out[:] = _correlation(own, others)
        else:
            (np.minimum if self.operation == "lesser" else np.maximum)(own, others.T, out=out)

    @cached_property
    def _gaps(self) -> np.ndarray:
        return np.where(self.covered, np.float32(0), np.float32("nan"))

    @cached_property
    def _marked(self) -> np.ndarray:
        return self.profiles + self._gaps[:, None]

    @cached_property
    def _postings(self) -> tuple[np.ndarray, ...]:
        return tuple(
            array
            for form in (self.profiles.tocsr().sorted_indices(), self.profiles.tocsc())
            for array in (form.indptr.astype(np.int64), form.indices.astype(np.uint32), form.data)
        )


def blocks(features: Sequence[Feature], starts: Sequence[int]) -> Iterator[tuple[int, np.ndarray]]:
    """For each start, features by `BLOCK` genes by all genes up to the last of them.

    One buffer serves all blocks, so a block holds only until the next is asked for.
    """
    genes = len(features[0].covered)
    buffer = np.empty(len(features) * BLOCK * genes, np.float32)
    for start in starts:
        stop = min(start + BLOCK, genes)
        shape = len(features), stop - start, stop
        block = buffer[: np.prod(shape)].reshape(shape)
        for feature, out in zip(features, block, strict=True):
            feature.fill(start, out)
        yield start, block


def pair_values(features: Sequence[Feature], pairs: np.ndarray) -> np.ndarray:
    """Pairs by features, for `pairs` with two gene numbers a row."""
    genes, places = np.unique(pairs, return_inverse=True)
    earlier, later = np.sort(places.reshape(-1, 2)).T
    order = np.argsort(later, kind="stable")
    starts = range(0, len(genes), BLOCK)
    groups = np.split(order, np.searchsorted(later[order], starts[1:]))
    values = np.empty((len(pairs), len(features)), np.float32)
    for start, block in blocks([feature.among(genes) for feature in features], starts):
        group = groups[start // BLOCK]
        values[group] = block[:, later[group] - start, earlier[group]].T
    return values


def _correlation(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    x, y = np.nan_to_num(own), np.nan_to_num(others).T
    has_x, has_y = np.isfinite(own).astype(np.float32), np.isfinite(others).T.astype(np.float32)
    shared, sum_x, sum_y = has_x @ has_y, x @ has_y, has_x @ y
    squares_x, squares_y = shared * ((x * x) @ has_y), shared * (has_x @ (y * y))
    spread_x, spread_y = squares_x - sum_x**2, squares_y - sum_y**2
    varies = (spread_x > 1e-5 * squares_x) & (spread_y > 1e-5 * squares_y)
    spreads = np.where(varies & (shared >= MIN_SHARED_COLUMNS), spread_x * spread_y, np.nan)
    return (shared * (x @ y) - sum_x * sum_y) / np.sqrt(spreads)


@njit(cache=True, nogil=True)
def _accumulate(
    postings: tuple[np.ndarray, ...],
    start: int,
    strongest: bool,
    out: np.ndarray,
) -> None:
    """A sparse product into dense rows. Each set's members are in order."""
    gene_starts, sets, gene_weights, set_starts, members, member_weights = postings
    for row in range(len(out)):
        totals = out[row]
        for entry in range(gene_starts[start + row], gene_starts[start + row + 1]):
            weight = gene_weights[entry]
            for place in range(set_starts[sets[entry]], set_starts[sets[entry] + 1]):
                member = members[np.uint64(place)]
                if member >= len(totals):
                    break
                product = weight * member_weights[np.uint64(place)]
                totals[member] = (
                    max(totals[member], product) if strongest else totals[member] + product
                )
