"""The component scores of a gene, computed as if it had no annotation.

Each is a vote of reference genes, Σ weight · label. A gene's own label is left out by giving it no
weight, and by taking it out of every count; or else it is moved to a stand-in.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from genefunc.learners.products import compact, multiply, unit_rows
from genefunc.learners.stacked.kernels import Cosines, Ridge, kernel, smooth_weights, withdraw
from genefunc.learners.stacked.terms import Terms, highest, lowest
from genefunc.learners.stacked.views import View

COLUMNS_PER_BLOCK = 256


def squashed(values: np.ndarray) -> np.ndarray:
    """Linear near zero and logarithmic far from it. NumPy's arcsinh is several times slower."""
    return np.copysign(np.log(1 + np.abs(values)), values)


@dataclass(frozen=True)
class Components:
    """What is known of a block of genes. Each array broadcasts to terms by genes.

    Attributes
    ----------
    others
        How many annotated genes there are besides one of the block.
    sizes, parent_sizes
        How many of those have the term, and its smallest parent.
    nearest, centroids
        For each view, the highest and the summed standardised similarity to the term's genes.
    tables
        The scores of other methods.
    """

    others: int
    sizes: np.ndarray
    parent_sizes: np.ndarray
    ridge: np.ndarray
    smooth: np.ndarray
    parent: np.ndarray
    child: np.ndarray
    root: np.ndarray
    profile: np.ndarray
    variance: list[np.ndarray]
    total: np.ndarray
    nearest: list[np.ndarray]
    centroids: list[np.ndarray]
    aspects: list[np.ndarray]
    tables: list[np.ndarray] = field(default_factory=list)

    def at(self, index: Any) -> "Components":
        """Some terms' rows, or some pairs."""
        arrays = {name: values for name, values in vars(self).items() if name != "others"}
        return replace(self, **{n: _pick(v, self.ridge.shape, index) for n, v in arrays.items()})

    @property
    def prior(self) -> np.ndarray:
        return (self.sizes + 0.5) / (self.others + 1)

    @property
    def guess(self) -> np.ndarray:
        """The log-odds that the combiner corrects. With few examples, little else is left."""
        prior = self.prior
        return np.log(prior / (1 - prior)) + squashed(self.ridge / prior) - np.float32(np.log(2))

    def inputs(self) -> dict[str, list[np.ndarray]]:
        """The combiner's inputs, by the component that they come from."""
        prior = self.prior
        spread = 1 / np.sqrt(np.maximum(self.sizes, 1))
        return {
            "term": [np.log(prior), *self.aspects],
            "gene": [*map(np.log, self.variance), self.total, self.root],
            "ridge": [self.ridge, squashed(300 * self.ridge), squashed(self.ridge / prior)],
            "smooth": [squashed(self.smooth / prior)],
            "hierarchy": [
                np.log(self.parent_sizes + 1),
                squashed(100 * self.parent),
                squashed(100 * self.child),
            ],
            "profile": [np.log(self.profile / prior + 0.03)],
            "nearest": self.nearest,
            "tables": self.tables,
            "centroids": [squashed(centroid * spread) for centroid in self.centroids],
        }


def _pick(values: Any, shape: tuple[int, ...], index: Any) -> Any:
    # Not a closure: a recursive one is a reference cycle, which would keep whole blocks alive.
    if isinstance(values, list):
        return [_pick(item, shape, index) for item in values]
    return (values if values.shape == shape else np.broadcast_to(values, shape))[index]


class BaseLearners:
    """Annotated genes that vote on the others, with a ridge for each set of kernel weights."""

    def __init__(
        self,
        views: Sequence[View],
        terms: Terms,
        reference: np.ndarray,
        weights: Sequence[np.ndarray],
        each: Callable[..., Any] = map,
        with_variance: bool = True,
    ) -> None:
        self.terms, self.reference = terms, reference
        self.cosines = Cosines(views, reference)
        self.covered = np.array([view.covered for view in views], np.float32)
        labels = terms.labels[reference]
        self.members, self.profiles = compact(labels.T.tocsr()), compact(unit_rows(labels))

        weights = [*weights, smooth_weights(len(views))]
        grams = [np.zeros((len(reference),) * 2, np.float32) for _ in weights]

        def fill(start: int) -> None:
            columns = slice(start, start + COLUMNS_PER_BLOCK)
            cosines = Cosines(views, reference[start:])(reference[columns])
            for gram, mixture in zip(grams, weights, strict=True):
                gram[start:, columns] = kernel(cosines, mixture)

        list(each(fill, range(0, len(reference), COLUMNS_PER_BLOCK)))
        ridge = partial(Ridge, members=self.members, variance=with_variance)
        *self.ridges, self.smooth = each(ridge, grams, weights)

    def components(
        self, genes: np.ndarray, ridge: int, stand_ins: np.ndarray | None = None
    ) -> Components:
        """For genes that are either all in the reference or all outside it.

        With `stand_ins`, a reference gene's labels stay in the counts, and vote as if they were
        those of its stand-in. A term then has as many voters for its positives as for other genes.
        """
        terms, cosines, covered = self.terms, self.cosines(genes), self.covered[:, genes]
        inside = bool(terms.annotated[genes[0]])
        places = moved = np.searchsorted(self.reference, genes if inside else genes[:0])
        others, sizes = int(terms.annotated.sum()), terms.sizes[:, None]
        if inside and stand_ins is not None:
            moved = np.searchsorted(self.reference, stand_ins)
        elif inside:
            others, sizes = others - 1, sizes - terms.labels[genes].T.toarray(order="C")
        leave_out = partial(withdraw, places=places, stand_ins=moved)
        (scores, variance), (smooth, _) = (
            model.leaving_out(places, moved) if inside else model.of_new(cosines, covered)
            for model in (self.ridges[ridge], self.smooth)
        )
        leave_out(cosines)
        nearest = [highest(self.members, plane, 0) for plane in cosines]
        centroids = []
        for plane, known in zip(cosines, self.covered, strict=True):
            leave_out(voters := np.repeat(known[self.reference, None], len(genes), axis=1))
            centroids.append(multiply(self.members, _standardised(plane, voters)))
        return Components(
            others=others,
            sizes=sizes,
            parent_sizes=lowest(terms.parents, sizes, others),
            ridge=scores,
            smooth=smooth,
            parent=lowest(terms.parents, scores, 1),
            child=highest(terms.children, scores, 0),
            root=multiply(terms.roots, scores),
            profile=self._profile_votes(scores, sizes, others, leave_out),
            variance=variance,
            total=scores.sum(axis=0) / 100,
            nearest=nearest,
            centroids=centroids,
            aspects=[aspect[:, None] for aspect in terms.aspects],
        )

    def _profile_votes(
        self, scores: np.ndarray, sizes: np.ndarray, others: int, leave_out: Callable[..., None]
    ) -> np.ndarray:
        """A second round: genes vote as far as their annotations match the predicted ones.

        So a term with three genes borrows from the large terms that those genes also have.
        """
        surprise = np.maximum(scores - sizes / max(others, 1), 0) / np.sqrt(np.maximum(sizes, 1))
        surprise[self.terms.is_root] = 0
        votes = np.square(multiply(self.profiles, surprise))
        leave_out(votes)
        return multiply(self.members, votes / (votes.sum(axis=0) + 1e-9))


def _standardised(cosines: np.ndarray, voters: np.ndarray) -> np.ndarray:
    """z-scores of each column among its voters, and zero for the rest. Overwrites `cosines`."""
    count = np.maximum(voters.sum(axis=0), 1)
    cosines -= np.einsum("ij,ij->j", cosines, voters) / count
    cosines *= voters
    cosines *= 1 / np.sqrt(np.einsum("ij,ij->j", cosines, cosines) / count + 1e-6)
    return cosines
