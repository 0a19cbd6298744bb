"""Every set of pairs that the reproduction trains or tests on, with its features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.network.features import Feature, pair_values
from genefunc.network.gold import UNCONNECTED, PathwayGraph
from genefunc.network.models import labelled
from genefunc.papers.rvm_network.arms import POLICIES, TEST_SETS
from genefunc.store.objects import Parts
from genefunc.store.tables import read_matrix, read_table

RANDOM_PAIRS = 20_000
PAIRS_PER_DISTANCE = 5000
BACKGROUNDS = ["own", "matched", "with_kegg", "all_genes"]


@dataclass(frozen=True)
class Samples:
    """`listing` has each pair's `sample`, `first` and `second` gene, and `values` its features."""

    listing: pd.DataFrame
    values: np.ndarray
    features: pd.DataFrame

    @classmethod
    def of(cls, samples: Mapping[str, np.ndarray], features: Sequence[Feature]) -> "Samples":
        pairs = np.concatenate(list(samples.values()))
        names = pd.Categorical(list(samples)).repeat([len(one) for one in samples.values()])
        listing = pd.DataFrame({"sample": names, "first": pairs[:, 0], "second": pairs[:, 1]})
        named = pd.DataFrame([(f.name, f.measure) for f in features], columns=["name", "measure"])
        return cls(listing, pair_values(features, pairs), named)

    def parts(self) -> Parts:
        return vars(self)

    @classmethod
    def read(cls, folder: Path) -> "Samples":
        listing, features = (read_table(folder / f"{n}.parquet") for n in ("listing", "features"))
        return cls(listing, read_matrix(folder / "values.parquet"), features)

    def rows(self, sample: str) -> np.ndarray:
        return np.flatnonzero(self.listing["sample"] == sample)

    def balanced(self, positives: str, negatives: str) -> tuple[np.ndarray, np.ndarray]:
        """Equally many rows of both samples, and their labels."""
        first, second = self.rows(positives), self.rows(negatives)
        return labelled(first[: len(second)], second[: len(first)])

    def genes(self, rows: np.ndarray) -> np.ndarray:
        return self.listing[["first", "second"]].to_numpy()[rows]


def draw_samples(
    kegg: PathwayGraph,
    tests: Mapping[str, PathwayGraph],
    compartments: sparse.csr_array,
    most: int,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    samples: dict[str, np.ndarray] = {
        "positives": kegg.positives(most, rng),
        "by_membership": kegg.positives_by_membership(most, rng),
    }
    for policy in POLICIES:
        samples[policy] = kegg.negatives(policy, most, rng, compartments)
    for name, test in tests.items():
        pairs = test.positives(test.counts[1], rng)
        samples[name] = pairs = pairs[kegg.distances(pairs) != 1]
        everyone = np.arange(kegg.members.shape[0])
        sources = np.unique(pairs), pairs.ravel(), np.unique(pairs), everyone
        for background, genes in zip(BACKGROUNDS, sources, strict=True):
            drawn = test.unshared_among(genes, min(2 * RANDOM_PAIRS, 4 * len(pairs)), rng)
            # The positives lack KEGG's pairs, and so must the pairs that they are ranked against.
            if background != "with_kegg":
                drawn = drawn[kegg.distances(drawn) != 1]
            samples[f"{name} {background}"] = drawn[:RANDOM_PAIRS]
    for distance in np.flatnonzero(kegg.counts):
        samples[f"distance {distance}"] = kegg.at(distance, min(most, PAIRS_PER_DISTANCE), rng)
    return samples


def joined_later(older: PathwayGraph, newer: PathwayGraph) -> pd.DataFrame:
    """Figure 3a: by their distance in one release, the pairs that share a pathway in the next."""
    positives = newer.positives(newer.counts[1], np.random.default_rng(0))
    table = _distances(older).assign(joined=_tally(older, positives))
    table = table[table["distance"] != "1"]
    return table.assign(share=table["joined"] / table["pairs"])


def by_distance(kegg: PathwayGraph, samples: Samples) -> pd.DataFrame:
    """Figure 3: how often pairs at each distance are in a test set, and their GO similarity."""
    distances, table = np.flatnonzero(kegg.counts), _distances(kegg)
    for name in TEST_SETS:
        counts = _tally(kegg, samples.genes(samples.rows(name)))
        table[f"in_{name}"] = np.where(distances > 1, counts / table["pairs"], np.nan)
    for column, name in samples.features["name"].items():
        if name.startswith("GO ") and name.endswith(": smallest set"):
            table[name.partition(":")[0]] = [
                pd.Series(samples.values[samples.rows(f"distance {distance}"), column]).mean()
                for distance in distances
            ]
    return table


def _distances(graph: PathwayGraph) -> pd.DataFrame:
    distances = np.flatnonzero(graph.counts)
    names = ["unconnected" if distance == UNCONNECTED else str(distance) for distance in distances]
    return pd.DataFrame({"distance": names, "pairs": graph.counts[distances]})


def _tally(graph: PathwayGraph, pairs: np.ndarray) -> np.ndarray:
    """How many of the pairs lie at each distance that the graph has."""
    return np.bincount(graph.distances(pairs), minlength=UNCONNECTED + 1)[graph.counts > 0]
