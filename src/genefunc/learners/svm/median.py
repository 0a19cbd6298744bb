"""Medians over rounds, by a sorting network that runs on `WIDTH` genes at once."""

from functools import cache

import numpy as np

from genefunc.learners.svm.lanes import (
    WIDTH,
    kernel,
    larger,
    load,
    smaller,
    spread,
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


@kernel
def _medians(tiles: np.ndarray, network: np.ndarray, medians: np.ndarray) -> None:
    # Adding 0 keeps LLVM from making a masked store of a minimum, which is slow on AMD processors.
    rounds = tiles.shape[1]
    for tile in range(len(tiles)):
        first, present = tile * rounds, spread(0)
        for at in range(first, first + rounds):
            values = load(tiles, at)
            present = present + where_less(values, np.inf, 1, 0)
            store(tiles, at, smaller(values, np.inf) + 0)
        for pair in range(len(network)):
            i, j = first + network[pair, 0], first + network[pair, 1]
            a, b = load(tiles, i), load(tiles, j)
            store(tiles, i, smaller(a, b) + 0)
            store(tiles, j, larger(a, b) + 0)
        low = high = spread(np.nan)
        for rank in range(rounds // 2 + 1):
            values = load(tiles, first + rank)
            low = where_less(2 * rank, present, values, low)
            high = where_less(2 * rank - 1, present, values, high)
        store(medians, tile, (low + high) * 0.5)


def empty_tiles(n_genes: int, rounds: int) -> np.ndarray:
    """Room for outputs: gene g's in round r is at [g // WIDTH, r, g % WIDTH]."""
    return table(-(-n_genes // WIDTH), rounds)


@kernel
def fill_tiles(
    outputs: np.ndarray,
    row_of_gene: np.ndarray,
    counts: np.ndarray,
    first_round: int,
    tiles: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Copy a group's outputs, rows by lanes, into `tiles`, with NaN for a gene in the bag."""
    for tile in range(len(tiles)):
        first = tile * WIDTH
        for gene in range(first, min(first + WIDTH, len(row_of_gene))):
            values = load(outputs, row_of_gene[gene])
            if gene < len(counts):
                values = where_less(0, load(counts, gene), np.nan, values)
            store(scratch, gene - first, values)
        for lane in range(min(WIDTH, tiles.shape[1] - first_round)):
            for k in range(WIDTH):
                tiles[tile, np.uint64(first_round + lane), k] = scratch[k, lane]


def median_of_tiles(tiles: np.ndarray, n_genes: int) -> np.ndarray:
    """Each gene's median, leaving out NaN. Overwrites `tiles`."""
    medians = table(len(tiles))
    _medians(tiles, _network(tiles.shape[1]), medians)
    return medians.ravel()[:n_genes]


def median_of_rounds(outputs: np.ndarray) -> np.ndarray:
    """Scores, terms by genes, from `Bagger.round_outputs` joined along their axis of rounds."""
    n_terms, rounds, n_genes = outputs.shape
    scores = np.empty((n_terms, n_genes), np.float32)
    tiles = empty_tiles(n_genes, rounds)
    for term, values in enumerate(outputs):
        padded = np.pad(values, ((0, 0), (0, -n_genes % WIDTH)))
        tiles[:] = padded.reshape(rounds, -1, WIDTH).transpose(1, 0, 2)
        scores[term] = median_of_tiles(tiles, n_genes)
    return scores
