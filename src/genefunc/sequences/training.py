"""Learning to weigh the components, on species that are hidden from the reference in turn."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from genefunc.learners.calibration import Calibration
from genefunc.learners.stacked.combiner import Combiner, Examples, fit_combiner
from genefunc.sequences.components import Batch, Components
from genefunc.sequences.composition import describe, fit_projection
from genefunc.sequences.embedding.space import Space
from genefunc.sequences.hiding import FOLDS, folds_of, trials
from genefunc.sequences.homologs import Hits
from genefunc.sequences.implied import Implications
from genefunc.sequences.kinship import SAME_SPECIES, ReferenceView
from genefunc.sequences.model import AspectModel, Model, Stack, log_odds, probabilities
from genefunc.sequences.outcomes import Outcomes
from genefunc.sequences.pairs import rows_of
from genefunc.sequences.reference import Reference

LITTLE_STUDIED = 2 / 3
"""The share of the reference's proteins that count as such: those with the fewest annotations."""
FEWEST_LITTLE_STUDIED = 300
FEWEST_ORPHANS = 0.05
LEAST_RATE = 0.1
"""The share of the least likely negatives that are kept as examples."""


def fit_model(reference: Reference, sample: np.ndarray, hits: pd.DataFrame) -> Model:
    """Fit to the `hits` of the `sample`, which are both given by positions in the reference.

    What belongs to single terms is learned from the other proteins, so that no trial meets its
    own labels.
    """
    others = np.setdiff1d(np.arange(len(reference.proteins)), sample)
    described = describe(reference.proteins.sequences)
    projection = fit_projection(reference, described, others)
    vectors = described @ projection
    ordered = Hits.of(hits, len(reference.proteins))
    folds = folds_of(reference, sample)
    batches = _batches(list(trials(reference, sample, folds)), ordered, vectors)
    space = None
    if (embeddings := reference.proteins.embeddings) is not None:
        space = Space.fit(reference, embeddings)
        batches = [batch.placed(space, space.places[batch.view.withheld]) for batch in batches]
    counts = np.diff(reference.labels.direct.indptr)
    little_studied = counts <= np.quantile(counts[counts > 0], LITTLE_STUDIED)
    aspects = {}
    for number, aspect in enumerate(reference.aspects):
        implications = Implications.fit(aspect, reference.aspects, others)
        random = np.random.default_rng(0)
        judged = [Trial(batch, number, implications, folds, aspect.known) for batch in batches]
        usual = at_home = _fit_stack(judged, random)
        kept = aspect.known & little_studied
        within = [batch for batch in batches if batch.view.nearest == SAME_SPECIES]
        if sum(kept[batch.view.withheld].sum() for batch in within) >= FEWEST_LITTLE_STUDIED:
            judged = [Trial(batch, number, implications, folds, kept) for batch in within]
            at_home = _calibrated(usual.combiners, judged, _examples(judged, random))
        aspects[aspect.name] = AspectModel(implications, usual, at_home)
        del judged  # or two aspects' trials would be held at once
    return Model(projection, vectors, aspects, space)


def _batches(views: list[ReferenceView], hits: Hits, vectors: np.ndarray) -> list[Batch]:
    def batch(view: ReferenceView, as_orphans: bool = False) -> Batch:
        own = view.withheld
        return Batch.of(view, hits.of_proteins(own), vectors[own], vectors, as_orphans)

    batches = [batch(view) for view in views]
    counts = np.concatenate([np.diff(batch.hits.starts) for batch in batches])
    if np.mean(counts == 0) < FEWEST_ORPHANS:
        # Any genome has proteins with no homolog, and the combiner must have met some.
        batches += [batch(replace(view, withheld=view.withheld[::4]), True) for view in views]
    return batches


class Trial:
    """A batch's proteins that are `kept`, with their components and their truth in one aspect."""

    def __init__(
        self,
        batch: Batch,
        number: int,
        implications: Implications,
        folds: np.ndarray,
        kept: np.ndarray,
    ) -> None:
        self.view, self.aspect = batch.view, batch.view.reference.aspects[number]
        proteins = batch.view.withheld
        self.taxon, self.fold = self.view.reference.proteins.taxa[proteins[0]], folds[proteins[0]]
        known = np.flatnonzero(kept[proteins])
        found = Components.of(batch.take(known), number, implications)
        self.found = replace(found, inputs=found.inputs.astype(np.float16))
        self.truth: sparse.csr_array = self.aspect.held[proteins[known]]

    def examples(self, random: np.random.Generator) -> Examples:
        """All true pairs, and the others the more often the likelier they look."""
        pairs, guesses = self.found.pairs, self.found.guesses
        labels = self.truth.astype(bool).toarray()[rows_of(pairs), pairs.indices]
        rates = (3 * expit(guesses)).clip(LEAST_RATE, 1)
        kept = np.flatnonzero(labels | (random.random(len(rates)) < rates))
        return Examples(
            self.found.inputs.take(kept, axis=1).T.astype(np.float32, order="C"),
            labels[kept].astype(np.float32),
            -np.log(rates[kept]),
            np.ones(len(kept), np.float32),
            guesses[kept],
            np.full(len(kept), self.fold, np.int8),
        )

    def outcomes(self, combiners: list[Combiner], calibration: Calibration) -> Outcomes:
        scores = calibration(log_odds([combiners[self.fold]], self.found))
        predicted = probabilities(self.found.pairs, scores, self.aspect)
        return Outcomes.of(predicted, self.truth, self.taxon, self.view.nearest)


def _examples(judged: list[Trial], random: np.random.Generator) -> Examples:
    return Examples.joined([trial.examples(random) for trial in judged])


def _fit_stack(judged: list[Trial], random: np.random.Generator) -> Stack:
    """Each combiner is blind to one fold, on which it is calibrated and judged."""
    examples = _examples(judged, random)
    combiners = [
        fit_combiner(examples, np.flatnonzero(examples.folds != f), random) for f in range(FOLDS)
    ]
    return _calibrated(combiners, judged, examples)


def _calibrated(combiners: list[Combiner], judged: list[Trial], examples: Examples) -> Stack:
    rows = np.arange(0, len(examples.labels), 1 + len(examples.labels) // 400_000)
    scores = examples.guesses[rows]
    for fold, combiner in enumerate(combiners):
        inside = examples.folds[rows] == fold
        scores[inside] += combiner(examples.inputs[rows[inside]].T)
    calibration = Calibration.fit(scores, examples.labels[rows], offsets=examples.offsets[rows])
    outcomes = Outcomes.joined([trial.outcomes(combiners, calibration) for trial in judged])
    return Stack(combiners, calibration, outcomes)
