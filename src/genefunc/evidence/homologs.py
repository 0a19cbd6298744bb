"""The reference proteins that speak for a prediction."""

from functools import cached_property

import numpy as np
import pandas as pd
from numba import njit

from genefunc.model.go import EXPERIMENTAL, PROTEIN_BINDING
from genefunc.results import Results
from genefunc.sequences.stored import read_hits

PER_PAIR, PER_GENE = 3, 5
_HITS = {"query": "gene", "subject": "protein", "query_coverage": "coverage"}


class Homologs:
    """The hits of a study's genes among its references. Genes and proteins go by position."""

    def __init__(self, results: Results) -> None:
        self.results, self.reference = results, results.reference

    @cached_property
    def hits(self) -> pd.DataFrame:
        """`gene`, `protein`, `identity`, the gene's `coverage` and `bits`, its best first."""
        columns, folders = [*_HITS, "identity", "bits"], self.results.paths("hits")
        hits = read_hits(folders, columns).rename(columns=_HITS)
        order = np.lexsort((hits["protein"], -hits["bits"], hits["gene"]))
        return hits.take(order).reset_index(drop=True)

    @cached_property
    def proteins(self) -> pd.DataFrame:
        """The reference's proteins: the ID as `homolog`, `homolog_name`, `species`, and more."""
        table = self.results.read("reference", "proteins")
        named = {"homolog_name": table["name"], "species": table["species"]}
        return pd.DataFrame({"homolog": self.reference.genes, **named}).join(table["description"])

    def closest(self) -> pd.DataFrame:
        """The first few of each gene's `hits`."""
        return self.hits.groupby("gene").head(PER_GENE)

    def supporting(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """For pairs of `gene` and `term` positions, the best hits that have the term.

        `pair` is the place among the pairs, `hit` a row of `hits`, `evidence` the code of the
        protein's annotation at or below the term, and `holders` counts all hits that have the term.
        """
        ontology, rows = self.reference.ontology, self._annotations
        terms = ontology.ids.get_indexer(self.results.annotations.ontology.ids)[pairs["term"]]
        order = np.flatnonzero(terms >= 0)
        order = order[np.argsort(pairs["gene"].to_numpy()[order], kind="stable")]
        genes, proteins = len(self.results.genes), len(self.reference.genes)
        found, holders = np.zeros((len(order), PER_PAIR, 2), np.int32), np.zeros(len(order), "i4")
        _find_holders(
            _lists(pairs["gene"].to_numpy()[order], terms[order], genes),
            _lists(self.hits["gene"], self.hits["protein"], genes),
            _lists(rows["protein"], rows["term"], proteins),
            (ontology.ancestors.indptr.astype(np.int64), ontology.ancestors.indices.astype("i4")),
            found,
            holders,
        )
        place, slot = np.nonzero(np.arange(PER_PAIR) < holders[:, None])
        return pd.DataFrame(
            {
                "pair": order[place],
                "hit": found[place, slot, 0],
                "evidence": rows["evidence"].array.take(found[place, slot, 1]),
                "holders": holders[place],
            }
        )

    def best(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """A row for each pair, with the first of `supporting`, or with nothing."""
        first = self.supporting(pairs).drop_duplicates("pair").set_index("pair")
        named = self.named(first).drop(columns=["description", "holders"])
        return named.set_axis(first.index).reindex(range(len(pairs)))

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows that have a `hit`, with its protein and alignment in its place."""
        hits = self.hits.take(rows["hit"]).reset_index(drop=True)
        proteins = self.proteins.take(hits["protein"]).reset_index(drop=True)
        rest = rows.drop(columns=["pair", "hit"], errors="ignore").reset_index(drop=True)
        last = proteins.pop("description")
        return pd.concat([proteins, hits[["identity", "coverage"]], rest, last], axis=1)

    @cached_property
    def _annotations(self) -> pd.DataFrame:
        """By protein, experiments first. Bare protein binding has no say in the predictions."""
        labels = self.reference
        rows = labels.annotations[labels.annotations["term"] != PROTEIN_BINDING]
        proteins = labels.genes.get_indexer(rows["gene"])
        placed = {
            "protein": proteins,
            "term": labels.ontology.ids.get_indexer(rows["term"]),
            "evidence": pd.Categorical(rows["evidence"]),
        }
        order = np.lexsort((~rows["evidence"].isin(EXPERIMENTAL), proteins))
        return pd.DataFrame(placed).take(order)


Lists = tuple[np.ndarray, np.ndarray]
"""Where each owner's items start, and the items."""


def _lists(owners: pd.Series | np.ndarray, items: pd.Series | np.ndarray, count: int) -> Lists:
    return np.searchsorted(owners, np.arange(count + 1)), np.array(items, np.int32)


@njit(cache=True, nogil=True)
def _find_holders(
    asked: Lists, hits: Lists, stated: Lists, above: Lists, found: np.ndarray, holders: np.ndarray
) -> None:
    """For each gene's `asked` terms, count the hits that hold it, and note the first few."""
    pair_of, last_hit = np.full(len(above[0]), -1), np.full(len(holders), -1)
    for gene in range(len(asked[0]) - 1):
        first, end = asked[0][gene], asked[0][gene + 1]
        if first == end:
            continue
        for pair in range(first, end):
            pair_of[asked[1][pair]] = pair
        for hit in range(hits[0][gene], hits[0][gene + 1]):
            for row in range(stated[0][hits[1][hit]], stated[0][hits[1][hit] + 1]):
                for entry in range(above[0][stated[1][row]], above[0][stated[1][row] + 1]):
                    # A pair of an earlier gene lies before `first`.
                    pair = pair_of[above[1][entry]]
                    if pair >= first and last_hit[pair] != hit:
                        if holders[pair] < found.shape[1]:
                            found[pair, holders[pair], 0], found[pair, holders[pair], 1] = hit, row
                        last_hit[pair] = hit
                        holders[pair] += 1
