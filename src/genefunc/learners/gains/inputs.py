"""The inputs of the neural nets that predict gains, a tile of genes at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import sparse

from genefunc.learners.compiled.lanes import table
from genefunc.learners.compiled.tiles import as_tile, tiles
from genefunc.learners.gains.history import History
from genefunc.learners.gains.known import Coannotation, Known, chunks
from genefunc.learners.products import compact
from genefunc.learners.stacked.terms import Terms
from genefunc.learners.threads import Each

FADING_YEARS = 5
AS_NEW, LOG_PRIOR, BEST_VOTE = 0, 1, 5
PAIR_INPUTS = 10

Result = TypeVar("Result")


@dataclass(frozen=True)
class NetInputs:
    """What is known at one date.

    Attributes
    ----------
    history
        Of the annotations that vote, in which copies of a gene are pooled.
    modelled
        The terms to score, by position.
    folds
        Of each gene.
    """

    history: History
    modelled: np.ndarray
    folds: np.ndarray

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.history.labels)

    @cached_property
    def above(self) -> sparse.csr_array:
        return compact(self.terms.ancestors[self.modelled][:, self.modelled])

    @cached_property
    def prior(self) -> np.ndarray:
        sizes = self.terms.sizes[self.modelled, None]
        return ((sizes + 0.5) / (self.terms.annotated.sum() + 1)).astype(np.float32)

    @cached_property
    def about_terms(self) -> np.ndarray:
        """Inputs by modelled terms: whether curators have lately used the term, and its shape."""
        terms = self.terms
        rows = [
            np.log((self.history.recent_sizes(FADING_YEARS) + 0.2) / (terms.sizes + 1))
            * (self.history.basis == "dates"),
            (terms.direct.sum(axis=0) + 0.3) / (terms.sizes + 1),
            np.log(np.diff(terms.ancestors.indptr)),
            np.log1p(terms.children @ (terms.sizes > 0)),
            *terms.aspects,
        ]
        return np.array(rows, np.float32)[:, self.modelled]

    def over_tiles(
        self,
        work: Callable[[np.ndarray, np.ndarray], Result],
        genes: np.ndarray,
        as_new: np.ndarray,
        direct: sparse.csr_array | None = None,
        each: Each = map,
    ) -> Iterator[Result]:
        """Call `work` with the places of up to `WIDTH` of the `genes`, and their `tile` of inputs.

        A tile's genes share a fold. `as_new` is modelled terms by `genes`. `direct` has a row for
        each of them, if their annotations are not those of the history.
        """
        stated = self.terms.direct[genes] if direct is None else self.terms.without_roots(direct)
        folds, _ = self.folds[genes], (self.about_terms, self.prior, self.above)
        for chunk in chunks(stated, np.arange(len(genes)), len(self.modelled)):
            votes = Coannotation(self.terms, self.modelled, stated[chunk], direct is None)

            def one(places: np.ndarray, votes: Coannotation = votes) -> Result:
                return work(places, self.tile(as_new[:, places], votes.tile(stated[places])))

            groups = [chunk[folds[chunk] == fold] for fold in np.unique(folds[chunk])]
            yield from each(one, [group[at] for group in groups for at in tiles(len(group))])

    def tile(self, as_new: np.ndarray, known: Known) -> np.ndarray:
        """Inputs by modelled terms by `WIDTH` genes."""
        inputs = table(PAIR_INPUTS + len(self.about_terms), len(self.modelled))
        inputs[AS_NEW] = as_new = as_tile(as_new)
        inputs[LOG_PRIOR] = np.log(self.prior)
        inputs[2], inputs[3] = known.used + 1, known.in_aspect + 1
        inputs[4] = known.summed / (np.maximum(known.used, 1) * self.prior) + 0.03
        inputs[BEST_VOTE], inputs[6] = known.best / self.prior + 0.03, known.missing + 0.1
        np.log(inputs[2:7], out=inputs[2:7])
        inputs[7], inputs[8] = known.rarest, known.parent_is_direct
        # The terms that the data give the gene in all.
        inputs[9] = np.log((1 / (1 + np.exp(-as_new))).sum(axis=0) + 0.1)
        inputs[PAIR_INPUTS:] = self.about_terms[:, :, None]
        return inputs
