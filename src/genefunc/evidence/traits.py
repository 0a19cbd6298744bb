"""The features that a gene shares with a term's genes: domains, partners, and unusual levels."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evidence.findings import long_table
from genefunc.evidence.pairs import TermPairs
from genefunc.evidence.tracing import as_rows, trace_measurements, trace_memberships
from genefunc.model.datasets import Dataset

MEMBERSHIPS, MEASUREMENTS = 4, 2


class SharedTraits:
    """Holds preprocessed datasets over all genes.

    Attributes
    ----------
    features
        Each one's `dataset`, its `kind`, the `feature` as its file has it, and its `genes`.
    """

    def __init__(self, datasets: Mapping[str, Dataset], genes: pd.Index) -> None:
        measurements, memberships, counts = [np.zeros((len(genes), 0), np.float32)], [], []
        for data in datasets.values():
            values = data.aligned(genes)
            counts.append(np.bincount(values.indices, minlength=values.shape[1]))
            if data.kind == "matrix":
                measurements.append(values.toarray())
                values = sparse.csr_array(values.shape, dtype=np.float32)
            memberships.append(values)
        self.features = pd.concat(
            pd.DataFrame({"dataset": name, "kind": data.kind, "feature": data.features.astype(str)})
            for name, data in datasets.items()
        ).reset_index(drop=True)
        self.features["genes"] = np.concatenate(counts).astype(np.int32)
        self.measured = np.flatnonzero(self.features["kind"] == "matrix")
        self.standardised = np.hstack(measurements)
        self.standardised /= np.sqrt((self.standardised**2).mean(axis=0))
        self.memberships = as_rows(sparse.hstack(memberships, format="csr"))
        self.frequency = self.features["genes"].to_numpy() / len(genes)

    def shared(self, genes: pd.Series, terms: list[TermPairs]) -> pd.DataFrame:
        """The table `traits`, for the genes of pairs that the index numbers."""
        (shared, features), (alike, columns) = (
            (np.zeros((len(genes), n), np.float32), np.zeros((len(genes), n, 2), np.int32))
            for n in (MEMBERSHIPS, MEASUREMENTS)
        )
        rows = np.array(genes, np.int32)
        for _, at, positives in terms:
            pair = rows[at], positives
            trace_memberships(self.memberships, self.frequency, *pair, shared[at], features[at])
            trace_measurements(self.standardised, *pair, alike[at], columns[at])
        columns[alike > 0, 0] = self.measured[columns[alike > 0, 0]]
        traits, is_found = np.hstack([features, columns]), np.hstack([shared, alike]) > 0
        return long_table(
            "traits", genes.index.to_numpy(), is_found, traits[..., 0], traits[..., 1]
        )
