"""Why a gene is predicted for a term: the datasets, annotated neighbours and features behind it.

Each kind of evidence is a long table, whose `pair` says which of the explained genes a row is for.
Datasets, features and genes are given by position.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset

NEIGHBOURS, MEMBERSHIPS, MEASUREMENTS = 4, 4, 2
MIN_PERCENT = 1

COLUMNS = {
    "drivers": {"pair": "int32", "dataset": "int16", "percent": "uint8"},
    "neighbours": {"pair": "int32", "gene": "int32", "dataset": "int16", "percent": "uint8"},
    "traits": {"pair": "int32", "feature": "int32", "known": "int32"},
    "svms": {"pair": "int32", "dataset": "int16", "percentile": "float32"},
}
"""`percent` is of the gene's weighted links to the term's genes. `known` counts the term's genes
that share a trait, and is negative for a measurement that is low in both."""


class Explainer:
    """Holds the preprocessed datasets and their symmetric neighbour graphs over all genes."""

    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        graphs: Mapping[str, sparse.csr_array],
        genes: pd.Index,
    ) -> None:
        self.names = sorted(datasets)
        self.links = _arrays(sparse.vstack([graphs[name] for name in self.names], format="csr"))
        measurements, memberships, counts = [np.zeros((len(genes), 0), np.float32)], [], []
        for _, data in sorted(datasets.items()):
            values = data.aligned(genes)
            counts.append(np.bincount(values.indices, minlength=values.shape[1]))
            if data.kind == "matrix":
                measurements.append(values.toarray())
                values = sparse.csr_array(values.shape, dtype=np.float32)
            memberships.append(values)
        self.features = pd.concat(
            pd.DataFrame({"dataset": name, "kind": data.kind, "feature": data.features.astype(str)})
            for name, data in sorted(datasets.items())
        ).reset_index(drop=True)
        self.features["genes"] = np.concatenate(counts)
        self.measured = np.flatnonzero(self.features["kind"] == "matrix")
        self.standardised = np.hstack(measurements)
        self.standardised /= np.sqrt((self.standardised**2).mean(axis=0))
        self.memberships = _arrays(sparse.hstack(memberships, format="csr"))
        self.frequency = self.features["genes"].to_numpy() / len(genes)

    def explain(
        self, genes: np.ndarray, terms: Iterable[tuple[slice, np.ndarray, np.ndarray]]
    ) -> dict[str, pd.DataFrame]:
        """Each of `terms` has its stretch of `genes`, its other positives, and dataset weights."""
        from genefunc.report.tracing import trace_measurements, trace_memberships, trace_votes

        by_dataset = np.zeros((len(genes), len(self.names)), np.float32)
        (votes, voters), (shared, features), (alike, columns) = (
            (np.zeros((len(genes), n), np.float32), np.zeros((len(genes), n, 2), np.int32))
            for n in (NEIGHBOURS, MEMBERSHIPS, MEASUREMENTS)
        )
        for at, positives, weights in terms:
            pair = genes[at].astype(np.int32), positives.astype(np.int32)
            trace_votes(
                self.links, *pair, weights.astype(float), by_dataset[at], votes[at], voters[at]
            )
            trace_memberships(self.memberships, self.frequency, *pair, shared[at], features[at])
            trace_measurements(self.standardised, *pair, alike[at], columns[at])

        scale = 100 / by_dataset.sum(axis=1, keepdims=True).clip(1e-30)
        by_dataset, votes = by_dataset * scale, votes * scale
        leading = np.argsort(-by_dataset, axis=1, kind="stable")
        by_dataset = np.take_along_axis(by_dataset, leading, axis=1)
        columns[alike > 0, 0] = self.measured[columns[alike > 0, 0]]
        traits = np.hstack([features, columns])
        return {
            "drivers": long_table(
                "drivers", by_dataset >= MIN_PERCENT, leading, by_dataset.round()
            ),
            "neighbours": long_table(
                "neighbours", votes >= MIN_PERCENT, voters[..., 0], voters[..., 1], votes.round()
            ),
            "traits": long_table(
                "traits", np.hstack([shared, alike]) > 0, traits[..., 0], traits[..., 1]
            ),
        }


def percentiles(scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Where the genes at `rows` stand among all the scores; NaN for a row of -1."""
    rising, own = np.sort(scores), scores[rows]
    standing = 50 * (rising.searchsorted(own) + rising.searchsorted(own, "right")) / len(rising)
    return np.where(rows >= 0, standing, np.nan)


def long_table(name: str, kept: np.ndarray, *columns: np.ndarray) -> pd.DataFrame:
    """The `kept` cells of arrays that have a row for each pair."""
    cells = [kept.nonzero()[0], *(column[kept] for column in columns)]
    kinds = COLUMNS[name].items()
    return pd.DataFrame(
        {title: c.astype(kind) for (title, kind), c in zip(kinds, cells, strict=True)}
    )


def _arrays(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of one type whatever the size, so that the loops are compiled once."""
    indices, data = (
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype("f4", copy=False),
    )
    return matrix.indptr.astype(np.int64), indices, data
