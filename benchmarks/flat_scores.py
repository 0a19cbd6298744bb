"""Scores of classifiers that ignore the hierarchy, on the yeast sets of Vens et al. (2008)."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import euclidean_distances

from genefunc.model.ontology import Ontology

SETS = ["cellcycle", "derisi", "eisen", "gasch1", "seq"]
ROOTS = ["root", "GO0003674", "GO0005575", "GO0008150"]


class Case(NamedTuple):
    """Scores and labels are genes by terms. `held_out` marks the genes to fit a correction to."""

    name: str
    parents: sparse.csr_array
    scores: np.ndarray
    labels: np.ndarray
    held_out: np.ndarray


def read_arff(path: Path) -> tuple[pd.DataFrame, list[list[str]], pd.DataFrame]:
    head, rows = gzip.decompress(path.read_bytes()).decode().split("@DATA")
    edges = [edge.split("/") for edge in head.split("hierarchical")[1].strip().split(",")]
    cells = pd.DataFrame([row.split(",") for row in rows.split()])
    terms = [cell.split("@") for cell in cells.pop(cells.columns[-1])]
    return cells, terms, pd.DataFrame(edges, columns=["parent", "child"])


def cases(folder: Path, name: str) -> Iterator[Case]:
    """Classifiers are trained on `train`. `valid` is held out, and `test` is the rest."""
    parts = [read_arff(folder / f"{name}_GO.{part}.arff.gz") for part in ("train", "valid", "test")]
    part = np.repeat([0, 1, 2], [len(cells) for cells, _, _ in parts])
    edges = parts[0][2]
    ontology = Ontology.from_edges(pd.DataFrame(index=np.unique(edges)), edges)
    labels = np.zeros((len(part), len(ontology.ids)), bool)
    for row, terms in zip(labels, (row for _, rows, _ in parts for row in rows), strict=True):
        row[ontology.ids.get_indexer(terms)] = True
    kept = ~ontology.ids.isin(ROOTS)
    labels = (sparse.csr_array(labels) @ ontology.ancestors).toarray()[:, kept]
    parents = ontology.among(ontology.ids[kept]).parents

    X = pd.concat([cells for cells, _, _ in parts]).apply(pd.to_numeric, errors="coerce")
    X = ((X - X.mean()) / X.std()).fillna(0).clip(-5, 5).to_numpy(np.float32)
    train, Y, rest = X[part == 0], labels[part == 0].astype(np.float32), part > 0
    sizes = Y.sum(axis=0)

    # Least squares, scaled by term as the margins of class-balanced SVMs are.
    margins = Ridge(alpha=1000).fit(train, Y).predict(X[rest])
    margins = (margins - margins.mean(axis=0)) / margins.std(axis=0).clip(1e-9)

    # Thirty neighbours vote, on columns that vary by term, so that terms disagree.
    rng, votes = np.random.default_rng(0), np.empty((rest.sum(), len(sizes)), np.float32)
    groups = rng.integers(10, size=len(sizes))
    for group in range(10):
        columns = rng.random(X.shape[1]) < 0.3
        distances = euclidean_distances(X[rest][:, columns], train[:, columns])
        near = distances <= np.partition(distances, 29, axis=1)[:, 29:30]
        votes[:, groups == group] = near @ Y[:, groups == group] / near.sum(axis=1, keepdims=True)

    # As a CAFA submission has it: two decimals, and no row for a zero.
    listed = np.where(votes >= 0.05, votes.round(2), np.nan)
    for kind, scores in {"margins": margins, "votes": votes, "listed": listed}.items():
        yield Case(f"{name} {kind}", parents, scores, labels[rest], part[rest] == 1)
