"""Fit the stacked model, and score genes with it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.learners.folds import gene_folds
from genefunc.learners.products import compact
from genefunc.learners.stacked.coannotation import Coannotation, back_test, gain_inputs
from genefunc.learners.stacked.combiner import Combiner, Examples
from genefunc.learners.stacked.components import BaseLearners, Components
from genefunc.learners.stacked.copies import find_originals, merged
from genefunc.learners.stacked.kernels import learn_weights
from genefunc.learners.stacked.meta_learner import FOLDS, fit_meta_learner, out_of_fold
from genefunc.learners.stacked.regions import regions
from genefunc.learners.stacked.sampling import Sampler
from genefunc.learners.stacked.sizes import Sizes
from genefunc.learners.stacked.terms import Terms, highest, lowest
from genefunc.learners.stacked.ties import break_ties, draw_stand_ins, tied_groups
from genefunc.learners.stacked.views import View
from genefunc.model.labels import Labels

MOST_EXAMPLE_GENES = 8000
FEWEST_DISTINCT_GENES = 80
"""A combiner learns fewer by heart, and is then less accurate than the guess that it corrects."""
TERMS_PER_CHUNK = 16


@dataclass(frozen=True)
class Scores:
    """Calibrated log-odds of a block of genes, terms by genes.

    Attributes
    ----------
    as_new
        As if the gene had no annotation.
    informed
        Using the gene's annotations, apart from those to the term and its descendants.
    """

    genes: np.ndarray
    as_new: np.ndarray
    informed: np.ndarray


class Stacked:
    """Leave-one-out components under combiners that all terms share.

    Parameters
    ----------
    each
        A `map` that may use threads. It changes no result.
    without
        Components to leave out, for ablations: keys of `Components.inputs`.
    """

    def __init__(
        self, seed: int = 0, each: Callable[..., Any] = map, without: Sequence[str] = ()
    ) -> None:
        self.seed, self.each, self.without = seed, each, without

    def fit(
        self,
        views: Sequence[View],
        labels: Labels,
        modelled: pd.Index,
        tables: Mapping[str, np.ndarray] | None = None,
    ) -> "Stacked":
        """`tables` are further components by name: other methods' scores, modelled terms by genes.

        They should be on the scale of log-odds, and none may have seen the gene's own label.
        """
        self.tables_ = dict(sorted((tables or {}).items()))
        self.originals_, self.annotated_ = find_originals(views, labels), labels.annotated
        labels = merged(labels, self.originals_)
        self.views_, self.terms_ = views, Terms(labels)
        terms, random = self.terms_, np.random.default_rng(self.seed)
        self.modelled_ = labels.ontology.ids.get_indexer(modelled)
        self.above_ = compact(terms.ancestors[self.modelled_][:, self.modelled_])
        self.below_ = compact(self.above_.T.tocsr())
        self.regions_ = regions(views, terms.annotated)
        self._deal(labels.genes)
        self.sizes_ = Sizes.of(int(terms.annotated.sum()), len(terms), len(views))
        self._learners: tuple[int, BaseLearners] | None = None

        shuffled = random.permutation(len(labels.genes))
        annotated = shuffled[terms.annotated[shuffled]]
        # Even the kernel weights that score a gene come from genes of other folds.
        halves = [annotated[self.folds_[annotated] % 2 != half] for half in (0, 1)]
        self.weights_ = list(
            self.each(lambda genes: learn_weights(views, genes, terms.labels[genes]), halves)
        )
        self.coannotation_ = Coannotation(terms, self.modelled_)
        # A region's kernels take minutes to invert, so only the two outermost give examples.
        teaching = annotated[np.isin(annotated, np.union1d(self.regions_[0], self.regions_[-1]))]
        self._fit_meta_learners(teaching[:MOST_EXAMPLE_GENES], *back_test(labels, random))
        return self

    def _deal(self, genes: pd.Index) -> None:
        """Give each gene a fold, and each annotated one a group of tied genes and a stand-in."""
        annotated = np.flatnonzero(self.terms_.annotated)
        self.groups_ = groups = tied_groups(self.views_, annotated)
        # A combiner that saw part of a group would learn its votes by heart, and tell who in the
        # rest of it has one vote fewer.
        self.folds_, sizes = gene_folds(genes, FOLDS, self.seed), np.bincount(groups)
        turns, tied = np.argsort(np.argsort(-sizes, kind="stable")) % FOLDS, sizes[groups] > 1
        self.folds_[annotated[tied]] = turns[groups[tied]]
        self.stand_ins_, random = np.arange(len(genes)), np.random.default_rng([self.seed, 1])
        for region in self.regions_:
            inside = np.isin(annotated, region)
            rows = annotated[inside]
            self.stand_ins_[rows] = rows[draw_stand_ins(groups[inside], random)]

    def _fit_meta_learners(
        self, genes: np.ndarray, earlier: sparse.csr_array, gained: sparse.csr_array
    ) -> None:
        """One predicts what a gene has. The other, what it gains over its `earlier` annotations."""
        terms, modelled = self.terms_, self.modelled_
        sampler = Sampler(terms, genes, modelled)
        place = np.full(len(terms), -1)
        place[modelled] = np.arange(len(modelled))

        def sample(block: np.ndarray, components: Components) -> tuple[Examples, Examples, Any]:
            random = np.random.default_rng([self.seed, block[0]])

            def examples(pairs: Any, labels: np.ndarray, offsets: np.ndarray) -> Examples:
                picked = components.at(pairs)
                inputs = np.ascontiguousarray(self._inputs(picked).T)
                weights, folds = sampler.weights(picked.sizes), self.folds_[block[pairs[1]]]
                return Examples(inputs, labels, offsets, weights, picked.guess, folds)

            has = terms.labels[block].T.toarray(order="C")
            pairs, offsets = sampler.draw(components, has, ~terms.is_root[:, None], random)
            first = examples(pairs, has[pairs], offsets)

            had, gains = (terms.propagated(d[block]).T.toarray("C") for d in (earlier, gained))
            is_open = (had == 0) & (place >= 0)[:, None] & (gains > had).any(axis=0)
            pairs, offsets = sampler.draw(components, gains, is_open, random)
            known = self.coannotation_.inputs(block, earlier[block])
            known = [values[place[pairs[0]], pairs[1]] for values in known]
            second = examples(pairs, gains[pairs], offsets)
            return first, second, gain_inputs(components.at(pairs), known)

        first, second, known = zip(*self._over_blocks(sample, genes), strict=True)
        # Other methods' scores have no way in but through the combiners.
        corrects = self.groups_.max() + 1 >= FEWEST_DISTINCT_GENES or bool(self.tables_)
        self.as_new_ = fit_meta_learner(Examples.joined(first), self.seed, self.each, corrects)
        gains = Examples.joined(second)
        guesses = self.as_new_.calibration(out_of_fold(self.as_new_.combiners, gains))
        inputs = np.column_stack([guesses, np.hstack(known).T])
        self.gain_ = fit_meta_learner(
            replace(gains, inputs=inputs, guesses=guesses), self.seed, self.each
        )

    def predict(self, genes: np.ndarray) -> Iterator[Scores]:
        """Score the given rows of the views, in blocks and in no particular order."""
        originals = self.originals_[genes]
        for block in self._over_blocks(self._score, originals, self.stand_ins_):
            wanted = np.isin(originals, block.genes)
            columns = np.searchsorted(block.genes, originals[wanted])
            rows, as_new = genes[wanted], block.as_new[:, columns]
            informed = np.where(self.annotated_[rows], block.informed[:, columns], as_new)
            yield Scores(rows, as_new, informed)

    def cross_validated(self, as_new: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """Each term's `as_new` scores of all genes, made fair for ranking the annotated ones."""
        annotated, random = self.terms_.annotated, np.random.default_rng(self.seed)
        for scores in map(np.array, as_new):
            scores[annotated] = break_ties(scores[annotated], self.groups_, random)
            scores[self.annotated_] = scores[self.originals_[self.annotated_]]
            yield scores

    def _score(self, genes: np.ndarray, components: Components) -> Scores:
        terms, modelled, fold = self.terms_, self.modelled_, self.folds_[genes[0]]
        # No combiner has seen an unannotated gene, so all of them may score it.
        known, combiners = None, self.as_new_.combiners
        if terms.annotated[genes[0]]:
            known = self.coannotation_.inputs(genes, terms.direct[genes])
            combiners = [combiners[fold]]
        as_new, gain = np.empty((2, len(modelled), len(genes)), np.float32)
        for start in range(0, len(modelled), TERMS_PER_CHUNK):
            rows = slice(start, start + TERMS_PER_CHUNK)
            chunk = components.at(modelled[rows])
            as_new[rows] = _corrected(combiners, chunk.guess, self._inputs(chunk))
            if known is not None:
                guess = self.as_new_.calibration(as_new[rows])
                inputs = np.vstack([guess[None], gain_inputs(chunk, [k[rows] for k in known])])
                gain[rows] = _corrected([self.gain_.combiners[fold]], guess, inputs)

        # Capping by ancestors and lifting by descendants obey the ontology, and so does the mean.
        # `bayes.repairs` does the same, but takes four times as long on blocks this narrow.
        as_new = (lowest(self.above_, as_new) + highest(self.below_, as_new)) / 2
        as_new = self.as_new_.calibration(as_new)
        if known is None:
            return Scores(genes, as_new, as_new)
        # No lifting here: a child's score has seen annotations that give its parent away.
        informed = np.where(known[0] > 0, self.gain_.calibration(gain), as_new)
        return Scores(genes, as_new, lowest(self.above_, informed))

    def _inputs(self, components: Components) -> np.ndarray:
        groups = components.inputs()
        return np.array(
            [row for name in groups if name not in self.without for row in groups[name]]
        )

    def _over_blocks(
        self,
        work: Callable[[np.ndarray, Components], Any],
        genes: np.ndarray,
        stand_ins: np.ndarray | None = None,
    ) -> Iterator[Any]:
        """Call `work` on blocks whose genes share a region, a fold, and being annotated or not."""
        annotated, step = self.terms_.annotated, self.sizes_.genes_per_block
        held = self._learners[0] if self._learners else 0
        for number, region in sorted(enumerate(self.regions_), key=lambda pair: pair[0] != held):
            chosen = np.intersect1d(region, genes)
            if not len(chosen):
                continue
            if self._learners is None or self._learners[0] != number:
                self._learners = None  # frees its gigabytes first
                reference = region[annotated[region]]
                given = self.views_, self.terms_, reference, self.weights_, self.each
                self._learners = number, BaseLearners(*given, self.sizes_.with_variance)
            kinds = 2 * self.folds_[chosen] + annotated[chosen]
            groups = [chosen[kinds == kind] for kind in np.unique(kinds)]
            blocks = [g[at : at + step] for g in groups for at in range(0, len(g), step)]
            yield from self.each(lambda b: work(b, self._components(b, stand_ins)), blocks)

    def _components(self, genes: np.ndarray, stand_ins: np.ndarray | None) -> Components:
        assert self._learners is not None
        moved = None if stand_ins is None else stand_ins[genes]
        components = self._learners[1].components(genes, self.folds_[genes[0]] % 2, moved)
        if not self.tables_:
            return components
        # The combiners also learn from terms that no table scores. The last input tells them which.
        tables = np.zeros((len(self.tables_) + 1, *components.ridge.shape), np.float32)
        tables[:-1, self.modelled_] = [table[:, genes] for table in self.tables_.values()]
        tables[-1, self.modelled_] = 1
        return replace(components, tables=list(tables))


def _corrected(combiners: list[Combiner], guess: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    corrections = [combiner(inputs.reshape(len(inputs), -1)) for combiner in combiners]
    return guess + np.mean(corrections, axis=0).reshape(guess.shape)
