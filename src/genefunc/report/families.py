"""Families: genes that are listed for one term, and share a domain or a close homolog."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtrc

from genefunc.evaluation.paralogs import describes_domains
from genefunc.evidence.sources import described
from genefunc.results import Results
from genefunc.store.objects import read_dataset
from genefunc.store.tables import read_table

if TYPE_CHECKING:
    from genefunc.evidence.homologs import Homologs

MIN_MEMBERS = 2
MIN_ENRICHMENT, MAX_CHANCE = 2, 0.01
"""Against genes drawn at random, so that a common domain makes no family by chance."""
MIN_SHARE_OF_FIT = 1 / 3
WORDS_BONUS = 1.5
"""Of two features that are about as widely shared, the one that is named in words is taken."""
_PAIRS_PER_BLOCK = 200_000

Features = tuple[sparse.csr_array, pd.Index]
"""Boolean, genes by features, and the features' names."""


def families(pairs: pd.DataFrame, members: sparse.csr_array, names: pd.Index) -> pd.Series:
    """For each pair, the name of a feature that its gene shares with the term's other genes.

    A feature's fit is the product of two shares: of the listed genes that have it, and of its
    genes that are listed. Of those near the gene's best fit, the most widely shared is taken, so
    that a family is neither split nor named for a domain that half the genome has.
    """
    if pairs.empty or not members.nnz:
        return pd.Series("", pairs.index, str)
    shape = pairs["term"].max() + 1, members.shape[0]
    places = pairs["term"].to_numpy(), pairs["gene"].to_numpy()
    by_term = sparse.csr_array((np.ones(len(pairs), "f4"), places), shape)
    shared = (by_term @ members).sorted_indices()

    genes = members.sum(axis=0)
    counts, sizes = shared.data.astype(int), genes[shared.indices]
    share = np.repeat(np.diff(by_term.indptr), np.diff(shared.indptr)) / shape[1]
    is_family = counts >= np.maximum(MIN_MEMBERS, MIN_ENRICHMENT * sizes * share)
    by_chance = bdtrc(counts[is_family] - 1, sizes[is_family], share[is_family])
    is_family[is_family] = by_chance < MAX_CHANCE
    shared.data *= is_family
    shared.eliminate_zeros()

    chosen = np.full(len(pairs), -1)
    bonus = np.where(names.str.contains(r"[a-z]{3}.* [A-Za-z]"), WORDS_BONUS, 1)
    for start in range(0, len(pairs), _PAIRS_PER_BLOCK):
        block = pairs[start : start + _PAIRS_PER_BLOCK]
        pair, feature = members[block["gene"].to_numpy()].nonzero()
        if len(pair):
            count = shared[block["term"].to_numpy()[pair], feature].astype(float)
            fit = count**2 / genes[feature]
            merit = count * bonus[feature] * (fit >= MIN_SHARE_OF_FIT * _highest(fit, pair))
            is_best = (merit > 0) & (merit == _highest(merit, pair))
            np.maximum.at(chosen, start + pair[is_best], feature[is_best])
    return pd.Series(pd.Index([*names, ""], dtype=str).take(chosen), pairs.index)


def family_features(results: Results, homologs: "Homologs | None") -> Features:
    """The study's domains, and each gene's closest homologs."""
    found = [(sparse.csr_array((len(results.genes), 0), dtype=bool), pd.Index([], dtype=str))]
    found += _domains(results)
    if homologs:
        hits, proteins = homologs.closest(), homologs.proteins
        # Orthologs of several species go by one name, and are one family's mark.
        names = proteins["homolog_name"].mask(proteins["homolog_name"] == "", proteins["homolog"])
        numbers, distinct = pd.factorize(names.take(hits["protein"]))
        places, shape = (hits["gene"].to_numpy(), numbers), (len(results.genes), len(distinct))
        found.append(
            (sparse.csr_array((np.ones(len(hits), bool), places), shape), "like " + distinct)
        )
    blocks, titles = zip(*found, strict=True)
    return sparse.hstack(blocks, format="csr"), titles[0].append(titles[1:])


def _domains(results: Results) -> Iterator[Features]:
    for name, folder in sorted(results.parts.get("raw_datasets", {}).items()):
        path = results.folder / folder
        is_sets = read_table(path / "features.parquet", ["kind"])["kind"].iloc[0] == "sets"
        if is_sets and describes_domains(name, dataset := read_dataset(path)):
            features = pd.DataFrame({"dataset": name, "kind": "sets", "feature": dataset.features})
            titles = described(results, features)["name"]
            names = pd.Index(titles.mask(titles == "", features["feature"]), dtype=str)
            names = names.where(names.str.contains("[A-Za-z]"), f"{name} " + names)
            yield sparse.csr_array(dataset.aligned(results.genes.index) != 0), names


def _highest(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """For each value, the highest that its owner has."""
    best = np.zeros(owners.max() + 1)
    np.maximum.at(best, owners, values)
    return best[owners]
