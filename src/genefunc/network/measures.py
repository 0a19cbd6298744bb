"""The pair features that each kind of dataset gives.

A source's first feature is the one that the paper's models use. Gradient boosting takes them all.

A matrix gives Pearson's correlation over the three or more columns that both genes have, and then
each gene's level and spread. Sets give a cosine weighted by information, and then the rarity of the
shared sets, the likeness of the genes' companions, and their numbers of sets. A network gives the
diffusion kernel, and then the edge's weight, the shared partners and the degrees. A feature is
missing if its source does not cover both genes.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.network.features import MIN_SHARED_COLUMNS, Feature

SMALL_SET = 50
MOST_COMPANIONS = 500
CORRELATION, COSINE, DIFFUSION, EDGE = "correlation", "cosine", "diffusion", "edge"
COUNTS = "lesser count", "greater count"


def dataset_features(
    name: str, dataset: Dataset, genes: pd.Index, diffused: Dataset | None = None
) -> list[Feature]:
    """Over all of `genes`. A network needs its diffusion features too."""
    if dataset.kind == "matrix":
        values = pd.DataFrame(dataset.values, dataset.genes).reindex(genes).to_numpy(np.float64)
        return matrix_features(name, values)
    if dataset.kind == "sets":
        return set_features(name, dataset.aligned(genes))
    assert diffused
    edges = sparse.coo_array(dataset.adjacency())
    places = genes.get_indexer(dataset.genes)
    shape = len(genes), len(genes)
    adjacency = sparse.csr_array((edges.data, (places[edges.row], places[edges.col])), shape)
    return network_features(name, adjacency, diffused.aligned(genes))


def ontology_features(labels: Labels) -> list[Feature]:
    """Each aspect's propagated terms are sets."""
    terms = labels.ontology.terms
    informative = ~terms.index.isin(labels.ontology.roots)
    return [
        feature
        for aspect in sorted(set(terms["aspect"][informative]))
        for feature in set_features(
            f"GO {aspect}", labels.matrix[:, informative & (terms["aspect"] == aspect).to_numpy()]
        )
    ]


def matrix_features(source: str, values: np.ndarray) -> list[Feature]:
    """Correlation of standardised measurements, and how high and how varied each gene's are."""
    values = values[:, np.fmax.reduce(values) > np.fmin.reduce(values)]
    measured = np.isfinite(values)
    scores = pd.DataFrame((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    level, spread = scores.mean(axis=1).to_numpy(), scores.std(axis=1, ddof=0).to_numpy()
    known = measured.any(axis=1)
    varies = (measured.sum(axis=1) >= MIN_SHARED_COLUMNS) & (spread > 1e-9)
    profiles = _unit_rows(scores.to_numpy() - level[:, None])
    # Complete rows of unit length need one product instead of six.
    is_complete = measured[varies].all()
    return [
        Feature(source, CORRELATION, "product" if is_complete else "correlation", profiles, varies),
        *_either_gene(source, ("lesser level", "greater level"), level, known),
        *_either_gene(source, ("lesser spread", "greater spread"), spread, known),
    ]


def set_features(source: str, members: sparse.sparray) -> list[Feature]:
    """From genes by sets, such as domains, papers or terms. Sharing a small set counts most."""
    members = sparse.csr_array(members != 0, dtype=np.float32)
    counts, sizes = members.sum(axis=1), members.sum(axis=0).clip(1)
    covered, shared = counts > 0, sizes > 1
    information = np.log((covered.sum() + 1) / sizes)

    def weighted(weights: np.ndarray) -> sparse.csr_array:
        return (members @ sparse.diags_array(np.sqrt(weights), dtype=np.float32)).tocsr()

    rarity = weighted(1 / sizes)[:, shared]
    cosine = _unit_rows(weighted(information**2))[:, shared]
    return [
        Feature(source, COSINE, "product", cosine, covered),
        Feature(source, "overlap", "product", rarity, covered),
        Feature(source, "smallest set", "strongest", weighted(information)[:, shared], covered),
        _context(source, rarity[:, sizes[shared] <= SMALL_SET]),
        *_either_gene(source, COUNTS, counts, covered),
    ]


def network_features(
    source: str, adjacency: sparse.csr_array, diffused: sparse.csr_array
) -> list[Feature]:
    degrees = adjacency.sum(axis=1)
    covered = degrees > 0
    partners = adjacency @ sparse.diags_array(1 / np.sqrt(np.where(covered, degrees, 1)))
    return [
        Feature(source, DIFFUSION, "product", diffused.astype(np.float32), covered),
        Feature(source, EDGE, "entry", adjacency.astype(np.float32), covered),
        Feature(source, "shared partners", "product", partners.astype(np.float32), covered),
        *_either_gene(source, COUNTS, degrees, covered),
    ]


def _either_gene(
    source: str, measures: tuple[str, str], values: np.ndarray, covered: np.ndarray
) -> list[Feature]:
    profiles = values.astype(np.float32).reshape(-1, 1)
    return [
        Feature(source, measures[0], "lesser", profiles, covered),
        Feature(source, measures[1], "greater", profiles, covered),
    ]


def _context(source: str, members: sparse.csr_array) -> Feature:
    """Cosine between two genes' companions in small sets: they need share no set themselves."""
    companions = (members @ members.T).tocsr()
    companions = (companions - sparse.diags_array(companions.diagonal())).sqrt()
    totals = companions.sum(axis=0)
    companions = (companions @ sparse.diags_array(np.where(totals > 0, totals, 1) ** -0.5)).tocsr()
    for weights in np.split(companions.data, companions.indptr[1:-1]):
        if len(weights) > MOST_COMPANIONS:
            weights[weights <= np.sort(weights)[-MOST_COMPANIONS - 1]] = 0
    companions.eliminate_zeros()
    return Feature(source, "context", "product", _unit_rows(companions), totals > 0)


def _unit_rows(values: np.ndarray | sparse.csr_array) -> np.ndarray | sparse.csr_array:
    squares = values * values
    lengths = np.sqrt(squares.sum(axis=1) if sparse.issparse(values) else np.nansum(squares, 1))
    return (sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ values).astype(np.float32)
