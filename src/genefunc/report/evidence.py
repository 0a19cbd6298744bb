"""Why a gene is predicted for a term: the datasets, annotated neighbours and features behind it.

Each kind of evidence is a long table, whose `pair` says which of the explained genes a row is for.
Datasets, features and genes are given by position.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.model.preprocess import concatenate

NEIGHBOURS, MEMBERSHIPS, MEASUREMENTS = 4, 4, 2
MIN_SHARE = 0.01
MIN_ENRICHMENT = 2
MIN_STANDARD_ERRORS = 2

COLUMNS = {
    "drivers": {"pair": "int32", "dataset": "int16", "percent": "uint8"},
    "neighbours": {"pair": "int32", "gene": "int32", "dataset": "int16", "percent": "uint8"},
    "traits": {"pair": "int32", "feature": "int32", "known": "int32"},
    "svms": {"pair": "int32", "dataset": "int16", "percentile": "float32"},
}
"""`percent` is of the gene's weighted links to the term's genes. `known` counts the term's genes
that share a trait, and is negative for a measurement that is low in both."""

Found = dict[str, tuple[np.ndarray, ...]]


class Explainer:
    """Holds the preprocessed datasets and their symmetric neighbour graphs over all genes."""

    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        graphs: Mapping[str, sparse.csr_array],
        genes: pd.Index,
    ) -> None:
        self.names, self.n_genes = sorted(datasets), len(genes)
        self.links = sparse.hstack([graphs[name] for name in self.names], format="csr")
        values = concatenate(datasets, genes)
        self.features = pd.concat(
            pd.DataFrame({"dataset": name, "kind": data.kind, "feature": data.features.astype(str)})
            for name, data in sorted(datasets.items())
        ).reset_index(drop=True)
        self.features["genes"] = np.bincount(values.indices, minlength=values.shape[1])
        measured = (self.features["kind"] == "matrix").to_numpy()
        self.measured, self.measurements = np.flatnonzero(measured), values[:, measured].toarray()
        self.memberships = sparse.csr_array(values.multiply(~measured) != 0)
        self.frequency = self.features["genes"].to_numpy().clip(1) / len(genes)
        self.variance = (self.measurements**2).mean(axis=0)

    def explain(self, genes: np.ndarray, positives: np.ndarray, weights: np.ndarray) -> Found:
        """Explain genes that are not among a term's `positives`, given its datasets' weights."""
        traits = self._shared_memberships(genes, positives), self._measurements(genes, positives)
        joined = tuple(map(np.concatenate, zip(*traits, strict=True)))
        return {**self._votes(genes, positives, weights), "traits": joined}

    def _votes(self, genes: np.ndarray, positives: np.ndarray, weights: np.ndarray) -> Found:
        """What flows to each gene in one step over the weighted graphs, by dataset and source."""
        n_datasets = len(self.names)
        cell_of = np.full((n_datasets, self.n_genes), -1, np.int32)
        cell_of[:, genes] = np.arange(n_datasets * len(genes)).reshape(-1, n_datasets).T
        links = self.links[positives]
        cells = cell_of.ravel()[links.indices]
        kept = np.flatnonzero(cells >= 0)
        cells, source = cells[kept], np.searchsorted(links.indptr, kept, "right") - 1
        pair, dataset = np.divmod(cells, n_datasets)
        votes = links.data[kept] * weights[dataset]
        shares = votes / np.bincount(pair, votes).clip(1e-30)[pair]

        by_dataset = np.bincount(cells, shares)
        drivers = _leading(np.arange(len(by_dataset)) // n_datasets, by_dataset, MIN_SHARE)

        order = _leading(pair * len(positives) + source, shares, 1e-9)
        starts = np.flatnonzero(np.diff((pair * len(positives) + source)[order], prepend=-1))
        totals, strongest = np.add.reduceat(shares[order], starts), order[starts]
        best = _leading(pair[strongest], totals, MIN_SHARE, NEIGHBOURS)
        link = strongest[best]
        return {
            "drivers": (*np.divmod(drivers, n_datasets), _percent(by_dataset[drivers])),
            "neighbours": (
                pair[link],
                positives[source[link]],
                dataset[link],
                _percent(totals[best]),
            ),
        }

    def _shared_memberships(
        self, genes: np.ndarray, positives: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Domains, phenotypes and partners of each gene that are enriched in the term's genes."""
        own = self.memberships[genes]
        pair, feature = np.repeat(np.arange(len(genes)), np.diff(own.indptr)), own.indices
        known = np.bincount(self.memberships[positives].indices, minlength=own.shape[1])[feature]
        enrichment = known / max(len(positives), 1) / self.frequency[feature]
        strength = np.where(enrichment >= MIN_ENRICHMENT, known * np.log(enrichment.clip(1)), 0)
        best = _leading(pair, strength, 1e-9, MEMBERSHIPS)
        return pair[best], feature[best], known[best]

    def _measurements(self, genes: np.ndarray, positives: np.ndarray) -> tuple[np.ndarray, ...]:
        """Conditions in which each gene departs from the average as the term's genes do."""
        theirs = self.measurements[positives]
        z = theirs.sum(axis=0) / np.sqrt(self.variance * max(len(positives), 1))
        columns = np.flatnonzero(np.abs(z) >= MIN_STANDARD_ERRORS)
        signs = np.sign(z[columns]).astype(int)
        own = self.measurements[genes][:, columns] * signs / np.sqrt(self.variance[columns])
        pair, column = np.nonzero(own >= 1)
        best = _leading(pair, own[pair, column] * np.abs(z[columns])[column], 0, MEASUREMENTS)
        known = signs * (theirs[:, columns] * signs > 0).sum(axis=0)
        return pair[best], self.measured[columns[column[best]]], known[column[best]]


def percentiles(outputs: Mapping[int, tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, ...]:
    """Where genes stand in each dataset's own SVM, from its scores and the genes' rows, or -1."""
    found = [(np.zeros(0, int),) * 3]
    for dataset, (scores, rows) in outputs.items():
        rising, pair = np.sort(scores), np.flatnonzero(rows >= 0)
        own = scores[rows[pair]]
        standing = 50 * (rising.searchsorted(own) + rising.searchsorted(own, "right")) / len(rising)
        found.append((pair, np.full(len(pair), dataset), standing))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def as_tables(explained: Iterable[tuple[np.ndarray, Found]]) -> dict[str, pd.DataFrame]:
    """Join what was found for several terms, each given with the numbers of its pairs."""
    pieces = {name: [[np.zeros(0, k) for k in kinds.values()]] for name, kinds in COLUMNS.items()}
    for pairs, found in explained:
        for name, (pair, *others) in found.items():
            order = np.argsort(pair, kind="stable")
            columns = zip((pairs[pair], *others), COLUMNS[name].values(), strict=True)
            pieces[name].append([column[order].astype(kind) for column, kind in columns])
    joined = {name: map(np.concatenate, zip(*rows, strict=True)) for name, rows in pieces.items()}
    return {n: pd.DataFrame(dict(zip(COLUMNS[n], joined[n], strict=True))) for n in joined}


def _leading(
    groups: np.ndarray, values: np.ndarray, least: float, count: int | None = None
) -> np.ndarray:
    """Where each group's `count` largest values of at least `least` are, by group and falling."""
    kept = np.flatnonzero(values >= least)
    # One integer sort does the work of a lexsort: positive floats order as their bits do.
    keys = groups[kept].astype(np.int64) << 32 | ~values[kept].astype(np.float32).view(np.uint32)
    order = kept[np.argsort(keys, kind="stable")]
    if count is None or len(order) <= count:
        return order
    ordered = groups[order]
    return order[np.concatenate([np.ones(count, bool), ordered[count:] != ordered[:-count]])]


def _percent(shares: np.ndarray) -> np.ndarray:
    return (100 * shares).round()
