"""What a gene's annotations say about its next ones.

The inputs for a term ignore the gene's annotations to that term and its descendants, and all that
those imply for its ancestors. So they are the same whether or not the gene has the term.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy import sparse

from genefunc.learners.compiled.lanes import WIDTH, table
from genefunc.learners.compiled.tiles import as_tile, highest_of, sums
from genefunc.learners.products import compact, multiply
from genefunc.learners.stacked.terms import Terms

SPECIFICITY = 1.5
TERMS_PER_BLOCK = 256
MOST_VOTES = 2**27


@dataclass(frozen=True)
class Known:
    """Tiles of wanted terms by genes.

    Attributes
    ----------
    used, in_aspect
        How many annotations count, and how many of those are in the term's aspect.
    summed, best
        Over those annotations, the share of other genes with that annotation that have the term.
    rarest
        The rarity of the term's most specific ancestor that the gene has.
    missing
        The summed rarity of the term and of the ancestors that the gene lacks.
    parent_is_direct
        Whether the gene is annotated to a parent itself.
    """

    used: np.ndarray
    in_aspect: np.ndarray
    summed: np.ndarray
    best: np.ndarray
    rarest: np.ndarray
    missing: np.ndarray
    parent_is_direct: np.ndarray


class Coannotation:
    """For each of some annotated terms, how often other genes with it have each of the `wanted`.

    Genes that share only an ancestor of the term count too, the less the larger that ancestor is.
    `direct` has the annotations that will be asked about. With `are_counted`, they are among those
    of `terms`, and each gene's own share is taken out.
    """

    def __init__(
        self, terms: Terms, wanted: np.ndarray, direct: sparse.csr_array, are_counted: bool
    ) -> None:
        self.terms, self.wanted, self.are_counted = terms, wanted, are_counted
        self.stated = np.unique(direct.indices)
        others = terms.sizes - are_counted
        weights = np.where(others > 0, np.maximum(others, 1) ** -SPECIFICITY, 0)
        shares = terms.ancestors[self.stated] @ sparse.diags_array(weights)
        shares = compact(
            (sparse.diags_array(1 / np.maximum(shares @ others, 1e-9)) @ shares).tocsr()
        )
        # A gene that has the term shares all of its ancestors, so its own vote is their sum.
        self.own_votes = np.asarray(shares.sum(axis=1) * are_counted, np.float32)
        labels = terms.labels[terms.annotated]
        members = compact(labels[:, wanted].T.tocsr())
        self.votes = np.empty((len(self.stated), len(wanted)), np.float32)
        for start in range(0, len(self.stated), TERMS_PER_BLOCK):
            block = slice(start, start + TERMS_PER_BLOCK)
            self.votes[block] = multiply(members, multiply(labels, shares[block].T.toarray())).T
        self.implied = compact(terms.ancestors[self.stated][:, wanted])
        self.below = compact(terms.ancestors.T.tocsr())

    def tile(self, direct: sparse.csr_array) -> Known:
        """For the annotations of up to `WIDTH` genes."""
        terms, wanted, above = self.terms, self.wanted, self.terms.ancestors
        stated = as_tile(direct.T.toarray())
        under = sums(self.below, stated)
        own = under[wanted]
        votes = np.zeros((2, WIDTH, len(wanted)), np.float32)
        _vote(
            (direct.indptr, np.searchsorted(self.stated, direct.indices)),
            (self.implied.indptr, self.implied.indices),
            self.votes,
            self.own_votes,
            np.ascontiguousarray(own.T > 0),
            votes,
        )
        count = max(int(terms.annotated.sum()), 1)
        rarities = np.log(count / (terms.sizes + np.array([[1], [0.0]])).clip(1)).clip(0)
        rarest, missing = table(2, len(wanted))
        rarities = rarities[[0, int(self.are_counted)]].astype(np.float32)
        _ancestry(above.indptr, above.indices, wanted, under, rarities, rarest, missing)
        return Known(
            stated.sum(axis=0) - own,
            np.maximum(sums(terms.roots, under, wanted) - own, 0),
            votes[0].T,
            votes[1].T,
            rarest,
            missing,
            highest_of(terms.parents, stated, wanted, 0, table(len(wanted))),
        )

    def strongest(self, direct: sparse.csr_array, genes: np.ndarray, at: np.ndarray) -> np.ndarray:
        """For rows of `direct` and places among the `wanted`, the annotation that votes highest.

        It is -1 where none votes. The pairs should be new ones.
        """
        each = direct[genes].tocoo()
        votes = self.votes[np.searchsorted(self.stated, each.col), at[each.row]]
        votes[self.terms.ancestors[each.col, self.wanted[at[each.row]]] > 0] = 0
        rising, found = np.argsort(votes, kind="stable"), np.full(len(genes), -1)
        rising = rising[votes[rising] > 0]
        found[each.row[rising]] = each.col[rising]
        return found


def chunks(direct: sparse.csr_array, genes: np.ndarray, wanted: int) -> Iterator[np.ndarray]:
    """The genes in parts whose table of votes fits in memory. It grows with the terms squared."""
    if len(genes) == 1 or len(np.unique(direct[genes].indices)) * wanted <= MOST_VOTES:
        yield genes
    else:
        for half in np.array_split(genes, 2):
            yield from chunks(direct, half, wanted)


@njit(cache=True, nogil=True)
def _vote(
    direct: tuple[np.ndarray, np.ndarray],
    implied: tuple[np.ndarray, np.ndarray],
    votes: np.ndarray,
    own_votes: np.ndarray,
    has: np.ndarray,
    out: np.ndarray,
) -> None:
    """Each gene's sum and maximum of the votes that its annotations cast."""
    cast = np.empty(votes.shape[1], np.float32)
    for gene in range(len(direct[0]) - 1):
        summed, best, held = out[0, gene], out[1, gene], has[gene]
        for place in direct[1][direct[0][gene] : direct[0][gene + 1]]:
            row, own = votes[place], own_votes[place]
            for term in range(len(cast)):
                cast[term] = max(row[term] - own * np.float32(held[term]), np.float32(0))
            for term in implied[1][implied[0][place] : implied[0][place + 1]]:
                cast[term] = 0
            for term in range(len(cast)):
                summed[term] += cast[term]
                best[term] = max(best[term], cast[term])


@njit(cache=True, nogil=True)
def _ancestry(
    starts: np.ndarray,
    above: np.ndarray,
    wanted: np.ndarray,
    under: np.ndarray,
    rarities: np.ndarray,
    rarest: np.ndarray,
    missing: np.ndarray,
) -> None:
    """A gene has an ancestor if it has annotations under it besides those under the term.

    `rarities` are for a gene that is not counted among a term's genes, and for one that is.
    """
    for row in range(len(wanted)):
        best, lacked, own = rarest[row], missing[row], under[wanted[row]]
        for term in above[starts[wanted[row]] : starts[wanted[row] + 1]]:
            count, outside, inside = under[term], rarities[0, term], rarities[1, term]
            for gene in range(WIDTH):
                has = count[gene] > own[gene]
                best[gene] = max(best[gene], inside if has else np.float32(0))
                lacked[gene] += np.float32(0) if has else outside
