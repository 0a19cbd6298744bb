"""The fitted model, on worlds whose true chances are known."""

import io

import numpy as np
import pandas as pd
import pytest
from families import (
    BEETLE,
    COLI,
    CRESS,
    FISH,
    FLY,
    HIT_COLUMNS,
    HUMAN,
    MOUSE,
    WORM,
    YEAST,
    World,
    lineages_of,
)

from genefunc.sequences import baselines
from genefunc.sequences.constraints import Constraints
from genefunc.sequences.forecast import forecast
from genefunc.sequences.hiding import sample_of
from genefunc.sequences.model import OWN_RECORD, Model
from genefunc.sequences.training import fit_model

LINEAGES = lineages_of(BEETLE, COLI, HUMAN)


def fitted(world):
    reference = world.reference
    return fit_model(reference, sample_of(reference.proteins), world.hits(world.families))


def f_at(threshold, scores, truth):
    """CAFA's F, protein by protein."""
    said = scores >= threshold
    right, sizes = (said & truth).sum(axis=1), said.sum(axis=1)
    precision = np.mean(right[sizes > 0] / sizes[sizes > 0]) if sizes.any() else 0
    recall = np.mean(right / truth.sum(axis=1))
    return 2 * precision * recall / max(precision + recall, 1e-9)


def fmax(scores, truth):
    return max(f_at(threshold, scores, truth) for threshold in np.arange(0.01, 1, 0.01))


def judged(aspect, scores, truth):
    known = truth[:, aspect.terms].any(axis=1)
    return scores[known][:, aspect.terms], truth[known][:, aspect.terms]


class Case:
    def __init__(self):
        self.world = World(0, [HUMAN, MOUSE, FISH, FLY, WORM, YEAST, CRESS], 150, 500, kept=0.6)
        self.reference, self.model = self.world.reference, fitted(self.world)
        self.proteins, self.hits, self.truth = self.world.genome(BEETLE, 800)
        self.scores = self.model.predict(self.reference, self.proteins, self.hits, LINEAGES)


@pytest.fixture(scope="module")
def case():
    return Case()


def test_it_beats_the_vote_and_is_calibrated(case):
    vote = baselines.homology(case.reference, 800, case.hits).toarray()
    for aspect in case.reference.aspects:
        scores, truth = judged(aspect, case.scores.toarray(), case.truth)
        assert fmax(scores, truth) > fmax(*judged(aspect, vote, case.truth))
        errors = pd.Series((truth - scores).ravel()).groupby(scores.ravel() // 0.2).mean()
        assert len(errors) == 5 and errors.abs().max() < 0.12


def test_the_forecast_and_its_threshold_hold_on_a_new_species(case):
    table = forecast(case.model, case.reference, case.proteins, LINEAGES, case.scores)
    for aspect, row in zip(case.reference.aspects, table.itertuples(), strict=True):
        pair = judged(aspect, case.scores.toarray(), case.truth)
        assert row.fmax == pytest.approx(fmax(*pair), abs=0.03)
        assert f_at(row.threshold, *pair) > fmax(*pair) - 0.02
        assert row.low <= row.fmax <= row.high and row.tested and "same class" in row.distance


def test_a_genome_without_hits_is_forecast_to_do_worse(case):
    blind = case.model.predict(case.reference, case.proteins, case.hits[:0], LINEAGES)
    with_hits, without = (
        forecast(case.model, case.reference, case.proteins, LINEAGES, scores)["fmax"]
        for scores in (case.scores, blind)
    )
    assert (without < with_hits - 0.03).all()


def test_no_term_exceeds_a_parent_and_none_is_ruled_out(case):
    ontology = case.reference.labels.ontology
    never = Constraints(never_in=pd.DataFrame({"term": ["P3"], "taxon": ["50557"]}))
    scores = case.model.predict(case.reference, case.proteins, case.hits, LINEAGES, never).toarray()
    below = ontology.ancestors @ (ontology.ids == "P3")
    assert case.scores[:, below].nnz and not scores[:, below].any()
    scores[:, ontology.ids.isin(ontology.roots)] = 1
    child, parent = ontology.parents.nonzero()
    assert (scores[:, child] <= scores[:, parent]).all()


def test_a_proteins_scores_depend_on_no_other_nor_on_storage(case):
    np.savez(file := io.BytesIO(), **case.model.arrays())
    stored = Model.from_arrays(np.load(io.BytesIO(file.getvalue()), allow_pickle=False))
    chosen = np.array([700, 5, 300])
    some = case.proteins.take(chosen)
    some.taxa[1] = COLI
    hits = case.hits.assign(query=pd.Index(chosen).get_indexer(case.hits["query"]))
    scores = stored.predict(case.reference, some, hits[hits["query"] >= 0][::-1], LINEAGES)
    differences = np.abs((scores - case.scores[chosen]).toarray()).max(axis=1)
    assert (differences < 1e-4).tolist() == [True, False, True]


def test_a_proteins_own_record_gives_its_terms_and_nothing_else(case):
    """That it is in the reference shows that it was studied, which must not count."""
    reference = case.reference
    first, second = reference.aspects
    protein = np.flatnonzero(first.known & ~second.known)[0]
    own = reference.proteins.take(np.array([protein]))
    copy = pd.DataFrame([(0, protein, 500, 1, 1, 1)], columns=HIT_COLUMNS)
    with_copy, without = (
        case.model.predict(reference, own, hits, LINEAGES).toarray()[0] for hits in (copy, copy[:0])
    )
    assert with_copy[first.terms[first.held[[protein]].indices]].min() >= np.float32(OWN_RECORD)
    assert np.allclose(with_copy[second.terms], without[second.terms], atol=0.01)


@pytest.mark.parametrize(
    ("species", "size", "families"),
    [([HUMAN], 1, 1), ([HUMAN], 8, 3), ([HUMAN], 200, 20), ([HUMAN, YEAST], 60, 500), ([0], 50, 9)],
)
def test_a_tiny_reference_still_follows_its_homologs(species, size, families):
    world = World(1, species, size, families, kept=1)
    model, (proteins, hits, truth) = fitted(world), world.genome(COLI, 60)
    scores = model.predict(world.reference, proteins, hits, LINEAGES)
    table = forecast(model, world.reference, proteins, LINEAGES, scores)
    assert not table["tested"].any() and table["low"].isna().all()
    assert table["fmax"].between(0, 1).all() and table["threshold"].between(0.01, 0.99).all()
    found = np.unique(hits["query"])
    for aspect in world.reference.aspects:
        assert fmax(*judged(aspect, scores.toarray()[found], truth[found])) > 0.9


def test_an_aspect_that_no_sampled_protein_has_is_still_scored():
    world = World(2, [HUMAN, FLY], 30, 6, kept=0.4)
    reference = world.reference
    sample = np.flatnonzero(~reference.aspects[0].known)
    model = fit_model(reference, sample, world.hits(world.families))
    proteins, hits, _ = world.genome(BEETLE, 10)
    scores = model.predict(reference, proteins, hits, LINEAGES)
    assert scores[:, reference.aspects[0].terms].max() > 0.5
    assert not forecast(model, reference, proteins, LINEAGES, scores)["tested"][0]


def test_a_species_in_the_reference_is_calibrated_on_its_little_studied_proteins():
    world = World(3, [HUMAN], 900, 150, kept=0.5)
    model, reference = fitted(world), world.reference
    proteins, hits, truth = world.genome(HUMAN, 400)
    scores = model.predict(reference, proteins, hits, LINEAGES).toarray()
    for aspect in reference.aspects:
        predicted, true = judged(aspect, scores, truth)
        assert 0.7 < predicted.sum() / true.sum() < 0.97
