"""Medians over rounds, by a sorting network that runs on `WIDTH` genes at once."""

from functools import cache

import numpy as np

from genefunc.learners.compiled.lanes import (
    WIDTH,
    interleave_first,
    interleave_last,
    kernel,
    larger,
    load,
    smaller,
    spread,
    step,
    store,
    table,
    where_less,
)


@cache
def _network(size: int) -> np.ndarray:
    """The pairs that Batcher's merge exchange compares (Knuth, algorithm 5.2.2M)."""
    pairs = []
    p = top = 1 << max((size - 1).bit_length() - 1, 0)
    while p:
        q, r, distance = top, 0, p
        while distance:
            pairs += [(i, i + distance) for i in range(size - distance) if i & p == r]
            q, r, distance = q // 2, p, q - p
        p //= 2
    return np.array(pairs, np.int64).reshape(-1, 2)


@step
def _transpose(square: np.ndarray, out: np.ndarray) -> None:
    """Five perfect shuffles transpose 32 by 32 values. Overwrites `square`."""
    for _ in range(5):
        for row in range(WIDTH // 2):
            upper, lower = load(square, row), load(square, row + WIDTH // 2)
            store(out, 2 * row, interleave_first(upper, lower))
            store(out, 2 * row + 1, interleave_last(upper, lower))
        square, out = out, square


@kernel
def _medians(
    outputs: np.ndarray,
    counts: np.ndarray,
    row_of_gene: np.ndarray,
    rounds: int,
    network: np.ndarray,
    tiles: np.ndarray,
    medians: np.ndarray,
) -> None:
    square = tiles[-1]
    for tile in range(len(medians)):
        first = tile * WIDTH
        for group in range(len(outputs)):
            found, drawn = outputs[group], counts[group]
            for gene in range(first, min(first + WIDTH, len(row_of_gene))):
                values = smaller(load(found, row_of_gene[np.uint64(gene)]), np.inf)
                if gene < len(drawn):
                    values = where_less(0, load(drawn, gene), np.inf, values)
                store(square, gene - first, values)
            _transpose(square, tiles[group])
        present = spread(0)
        for at in range(rounds):
            present = present + where_less(load(tiles, at), np.inf, 1, 0)
        for pair in range(len(network)):
            i, j = network[pair, 0], network[pair, 1]
            a, b = load(tiles, i), load(tiles, j)
            # Adding 0 keeps LLVM from making a masked store, which is slow on AMD processors.
            store(tiles, i, smaller(a, b) + 0)
            store(tiles, j, larger(a, b) + 0)
        low = high = spread(np.nan)
        for rank in range(rounds // 2 + 1):
            values = load(tiles, rank)
            low = where_less(2 * rank, present, values, low)
            high = where_less(2 * rank - 1, present, values, high)
        store(medians, tile, (low + high) * 0.5)


def out_of_bag_medians(
    outputs: np.ndarray, counts: np.ndarray, row_of_gene: np.ndarray, rounds: int
) -> np.ndarray:
    """Each gene's median over the rounds in which its count is 0 and its row's output is not NaN.

    Both arrays are groups of rounds, by rows or by the first genes, by lanes.
    """
    medians, tiles = table(-(-len(row_of_gene) // WIDTH)), table(len(outputs) + 1, WIDTH)
    _medians(outputs, counts, row_of_gene, rounds, _network(rounds), tiles, medians)
    return medians.ravel()[: len(row_of_gene)]


def median_of_rounds(outputs: np.ndarray) -> np.ndarray:
    """Scores, terms by genes, from `Bagger.round_outputs` joined along their axis of rounds."""
    n_terms, rounds, n_genes = outputs.shape
    scores, groups = np.empty((n_terms, n_genes), np.float32), table(-(-rounds // WIDTH), n_genes)
    no_counts = np.empty((len(groups), 0, WIDTH), np.uint8)
    for term, values in enumerate(outputs):
        for group, first in zip(groups, range(0, rounds, WIDTH), strict=True):
            group[:, : rounds - first] = values[first : first + WIDTH].T
        scores[term] = out_of_bag_medians(groups, no_counts, np.arange(n_genes), rounds)
    return scores
