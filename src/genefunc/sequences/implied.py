"""What the other aspects imply: a kinase phosphorylates, and a channel lies in a membrane."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from genefunc.sequences.pairs import rows_of
from genefunc.sequences.reference import Aspect

MOST_INPUTS = 500
MOST_OUTPUTS = 2500
FEWEST_HOLDERS = 10
PENALTY = 40


@dataclass(frozen=True)
class Implications:
    """A ridge regression of one aspect's common terms on those of the others.

    Attributes
    ----------
    inputs
        Columns of what `side_by_side` gives.
    outputs
        For each of the aspect's terms, its column of `weights`. Rare terms share a last, of zeros.
    weights
        A row for each input, then the intercept.
    """

    inputs: np.ndarray
    outputs: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, aspect: Aspect, aspects: Sequence[Aspect], rows: np.ndarray) -> "Implications":
        """Learn from the given proteins of the reference."""
        rows = rows[aspect.known[rows]]
        table = side_by_side([other.held[rows] * (other is not aspect) for other in aspects])
        labels = aspect.held[rows]
        ends = np.cumsum([0, *(len(other.terms) + 1 for other in aspects)])
        inputs = np.concatenate(
            [a + _commonest(table[:, a:b], MOST_INPUTS) for a, b in pairwise(ends)]
        )
        terms = _commonest(labels, MOST_OUTPUTS)
        design = sparse.hstack([table[:, inputs], np.ones((len(rows), 1), "f4")], format="csr")
        gram = (design.T @ design).toarray() + PENALTY * np.eye(design.shape[1])
        weights = np.zeros((len(gram), len(terms) + 1), np.float32)
        products = (design.T @ labels[:, terms]).toarray()
        weights[:, :-1] = linalg.solve(gram, products, assume_a="pos")
        outputs = np.full(len(aspect.terms), len(terms))
        outputs[terms] = np.arange(len(terms))
        return cls(inputs, outputs, weights)

    def __call__(self, pairs: sparse.csr_array, votes: sparse.csr_array) -> np.ndarray:
        """By pairs: the log of the implied chance, and the root of its gain over the usual one."""
        columns = self.outputs[pairs.indices]
        gain = (votes[:, self.inputs].toarray() @ self.weights[:-1])[rows_of(pairs), columns]
        chance = (gain + self.weights[-1, columns]).clip(0, 1)
        return np.array([np.log(chance + 0.005), np.copysign(np.sqrt(np.abs(gain)), gain)])


def side_by_side(votes: Sequence[sparse.csr_array]) -> sparse.csr_array:
    """Each aspect's terms, and after them a column that says whether there was any."""
    parts = [
        part for vote in votes for part in (vote, sparse.csr_array(vote.sum(axis=1)[:, None] > 0))
    ]
    return sparse.hstack(parts, format="csr", dtype=np.float32)


def _commonest(table: sparse.csr_array, most: int) -> np.ndarray:
    counts = table.sum(axis=0)
    order = np.argsort(-counts, kind="stable")[:most]
    return order[counts[order] >= FEWEST_HOLDERS]
