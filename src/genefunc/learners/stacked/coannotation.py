"""What a gene's annotations say about its next ones.

The inputs for a term ignore the gene's annotations to that term and its descendants, and all that
those imply for its ancestors. So they are the same whether or not the gene has the term.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from genefunc.learners.products import compact, multiply
from genefunc.learners.stacked.components import Components
from genefunc.learners.stacked.sizes import MOST_KEPT_VOTES
from genefunc.learners.stacked.terms import Terms, highest
from genefunc.model.labels import Labels

HORIZON_DAYS = 365
FEWEST_DATED_GENES = 100
SPECIFICITY = 1.5
TERMS_PER_BLOCK = 256


def back_test(
    labels: Labels, random: np.random.Generator
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Each gene's direct annotations before one of its dates, and those of the year from then on.

    If too few genes have several dates, the annotations are dated at random, over four years.
    """
    rows = labels.annotations[~labels.annotations["term"].isin(labels.ontology.roots)]
    pairs = rows.groupby(["gene", "term"], as_index=False)["date"].min()
    days = (pairs["date"] - pairs["date"].min()).dt.days.fillna(-1)
    if (days.groupby(pairs["gene"]).nunique() > 1).sum() < FEWEST_DATED_GENES:
        days = pd.Series(random.integers(4 * HORIZON_DAYS, size=len(pairs)))
    later = days.where(days > days.groupby(pairs["gene"]).transform("min"))
    cuts = later.iloc[random.permutation(len(later))].groupby(pairs["gene"]).first()
    since = (days - pairs["gene"].map(cuts)).to_numpy(float)

    def matrix(kept: np.ndarray) -> sparse.csr_array:
        genes = labels.genes.get_indexer(pairs["gene"][kept])
        terms = labels.ontology.ids.get_indexer(pairs["term"][kept])
        return compact(sparse.csr_array((np.ones(len(genes)), (genes, terms)), labels.direct.shape))

    return matrix(since < 0), matrix((since >= 0) & (since < HORIZON_DAYS))


class Coannotation:
    """For each directly annotated term, how often other genes with it have each of the `wanted`.

    Genes that share only an ancestor of the term count too, the less the larger that ancestor is.
    """

    def __init__(self, terms: Terms, wanted: np.ndarray) -> None:
        self.terms, self.wanted = terms, wanted
        used, uses = np.unique(terms.direct.indices, return_counts=True)
        used = used[np.argsort(-uses, kind="stable")]
        self.place = np.zeros(len(terms), np.int32)
        self.place[used] = np.arange(len(used))
        others = terms.sizes - 1
        weights = np.where(others > 0, np.maximum(others, 1) ** -SPECIFICITY, 0)
        shares = terms.ancestors[used] @ sparse.diags_array(weights)
        shares = compact(
            (sparse.diags_array(1 / np.maximum(shares @ others, 1e-9)) @ shares).tocsr()
        )
        # A gene that has the term shares all of its ancestors, so its own vote is their sum.
        self.own_vote = shares.sum(axis=1)
        self.shares, self.labels = shares, terms.labels[terms.annotated]
        self.members = compact(self.labels[:, wanted].T.tocsr())
        # The table grows with the square of the terms. Rows that few genes need are not kept.
        self.kept = self._votes(np.arange(min(len(used), MOST_KEPT_VOTES // len(wanted))))
        self.parents, self.ancestors = terms.parents[wanted], terms.ancestors[wanted]
        self.implied = terms.ancestors[:, wanted]

    def _votes(self, places: np.ndarray) -> np.ndarray:
        votes = np.empty((len(places), len(self.wanted)), np.float32)
        for start in range(0, len(places), TERMS_PER_BLOCK):
            block = slice(start, start + TERMS_PER_BLOCK)
            voters = multiply(self.labels, self.shares[places[block]].T.toarray())
            votes[block] = multiply(self.members, voters).T
        return votes

    def _votes_of(self, terms: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        for block in np.split(terms, range(TERMS_PER_BLOCK, len(terms), TERMS_PER_BLOCK)):
            places = self.place[block]
            counted = iter(self._votes(places[places >= len(self.kept)]))
            for term, place in zip(block, places, strict=True):
                yield term, self.kept[place] if place < len(self.kept) else next(counted)

    def inputs(self, genes: np.ndarray, direct: sparse.csr_array) -> list[np.ndarray]:
        """Wanted terms by genes, given some of each gene's `direct` annotations.

        The first counts the annotations that were used: where it is zero, nothing is known.
        """
        terms, wanted = self.terms, self.wanted
        labels = terms.labels[genes].toarray()
        total, best = np.zeros((2, len(genes), len(wanted)), np.float32)
        starts, implied = self.implied.indptr, self.implied.indices
        has, owners = [np.flatnonzero(row[wanted]) for row in labels], direct.tocsc()
        for term, all_votes in self._votes_of(np.unique(direct.indices)):
            for row in owners.indices[owners.indptr[term] : owners.indptr[term + 1]]:
                votes, own = all_votes.copy(), has[row]
                votes[own] = np.maximum(votes[own] - self.own_vote[self.place[term]], 0)
                votes[implied[starts[term] : starts[term + 1]]] = 0
                total[row] += votes
                np.maximum(best[row], votes, out=best[row])
        under = (direct @ terms.ancestors).T.toarray(order="C")
        used = direct.sum(axis=1) - under[wanted]
        in_aspect = multiply(terms.roots[wanted], under) - under[wanted]
        rarity = np.ascontiguousarray(np.log(terms.annotated.sum() / (terms.sizes + 1 - labels)).T)
        above = self.ancestors
        return [
            used,
            np.maximum(in_aspect, 0),
            total.T / np.maximum(used, 1),
            best.T,
            _rarest_known(above.indptr, above.indices, wanted, under, rarity.astype(np.float32)),
            highest(self.parents, direct.T.toarray(), 0),
        ]


def gain_inputs(components: Components, known: list[np.ndarray]) -> np.ndarray:
    """The inputs of the combiner of gains, from those of `Coannotation` for the same pairs."""
    used, in_aspect, mean, best, rarest, parent_is_direct = known
    prior = components.prior
    about_gene = [np.log(1 + used), np.log(1 + in_aspect), components.total, components.root]
    shares = [np.log(votes / prior + 0.03) for votes in (mean, best)]
    about_term = [np.log(prior), *components.aspects, rarest, parent_is_direct]
    return np.array([*about_gene, *shares, *about_term], np.float32)


@njit(cache=True, nogil=True)
def _rarest_known(
    starts: np.ndarray, above: np.ndarray, wanted: np.ndarray, under: np.ndarray, rarity: np.ndarray
) -> np.ndarray:
    """The rarity of the most specific ancestor that has annotations under it besides the term's."""
    result = np.zeros((len(wanted), under.shape[1]), np.float32)
    for row in range(len(wanted)):
        best, own = result[row], under[wanted[row]]
        for entry in range(starts[row], starts[row + 1]):
            count, value = under[above[entry]], rarity[above[entry]]
            for gene in range(len(best)):
                found = value[gene] if count[gene] > own[gene] else np.float32(0)
                best[gene] = found if found > best[gene] else best[gene]
    return result
