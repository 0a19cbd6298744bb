"""The pathways on which `genefunc predict` is tested, and others on which it was tuned."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd

COLLECTIONS = ["biocarta", "kegg", "pid", "reactome"]
PER_COLLECTION = 25
SIZES = range(21, 201)
MOST_OVERLAP = 0.3
FOLDS = 3

Sets = dict[str, np.ndarray]


def choose_sets(folder: Path, symbols: pd.Series) -> tuple[Sets, Sets]:
    """The test sets and the tuning sets, each as shuffled positions in `symbols`.

    No tuning set has a Jaccard index above `MOST_OVERLAP` with a test set.
    """
    rng = np.random.default_rng(0)
    rows = {symbol: row for row, symbol in enumerate(symbols)}
    test, others = {}, {}
    for collection in COLLECTIONS:
        with gzip.open(folder / f"msigdb_v7.4_{collection}.symbols.gmt.gz", "rt") as file:
            lines = [line.rstrip("\n").split("\t") for line in file]
        sets = {name: sorted({rows[g] for g in genes if g in rows}) for name, _, *genes in lines}
        names = rng.permutation(sorted(name for name in sets if len(sets[name]) in SIZES)).tolist()
        test |= {name: rng.permutation(sets[name]) for name in names[:PER_COLLECTION]}
        others |= {name: rng.permutation(sets[name]) for name in names[PER_COLLECTION:][:80]}
    tested = [set(genes) for genes in test.values()]

    def is_apart(genes: set[int]) -> bool:
        return all(len(genes & other) <= MOST_OVERLAP * len(genes | other) for other in tested)

    return test, {name: genes for name, genes in others.items() if is_apart(set(genes))}


def split(genes: np.ndarray, fold: int) -> tuple[np.ndarray, np.ndarray]:
    """The genes that a tool is given, and those that it should find."""
    hidden = np.arange(len(genes)) % FOLDS == fold
    return genes[~hidden], genes[hidden]
