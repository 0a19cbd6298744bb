"""Each component against a plain loop."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from families import COLI, FISH, FLY, HIT_COLUMNS, HUMAN, MOUSE, YEAST, World, reference_of
from scipy import sparse
from sklearn.linear_model import Ridge

from genefunc.bayes.repairs import Repairs
from genefunc.sequences import baselines, composition, implied, neighbours, priors
from genefunc.sequences.components import Batch, Components
from genefunc.sequences.hiding import folds_of, sample_of, trials
from genefunc.sequences.homologs import Hits
from genefunc.sequences.kinship import SAME_SPECIES, ReferenceView
from genefunc.sequences.pairs import consistent, tally, valued
from genefunc.sequences.reference import Proteins
from genefunc.sequences.taxonomy import lineage


@pytest.fixture(scope="module")
def world():
    return World(0, [HUMAN, MOUSE, FISH, FLY, YEAST, COLI], 40, families=30, kept=0.5)


def test_closeness_is_the_deepest_shared_rank(world):
    rat = ReferenceView.of(world.reference, 10116, lineage(10116))
    expected = {HUMAN: 4, MOUSE: 6, FISH: 3, FLY: 2, YEAST: 1, COLI: 0}
    assert dict(zip(world.reference.taxa, rat.closeness, strict=True)) == expected
    assert ReferenceView.of(world.reference, 562, lineage(562)).nearest == SAME_SPECIES
    assert ReferenceView.of(world.reference, 0, {}).nearest == 0


def test_baselines_skip_hits_that_are_unknown_in_the_aspect(world):
    reference, (_, hits, _) = world.reference, world.genome(FLY, 20)
    hits = hits[hits["query"] != 3].sample(frac=1, random_state=0)
    ontology, held = reference.labels.ontology, reference.labels.matrix.toarray()
    vote, best = np.zeros((2, 20, len(ontology.ids)))
    for aspect in "FP":
        terms = ((ontology.terms["aspect"] == aspect) & (ontology.ids != aspect)).to_numpy()
        known = held[:, terms].any(axis=1)
        assert not known[hits["subject"]].all()
        for query, own in hits[known[hits["subject"]]].groupby("query"):
            vote[query, terms] = np.average(held[own["subject"]], 0, own["bits"])[terms]
            top = own.loc[own["bits"].idxmax()]
            best[query, terms] = held[int(top["subject"]), terms] * top["identity"]
    assert np.allclose(baselines.homology(reference, 20, hits).toarray(), vote, atol=1e-6)
    assert np.allclose(baselines.best_hit(reference, 20, hits).toarray(), best, atol=1e-6)


def test_tally_sums_and_maximises_over_the_voters_that_have_the_term():
    rng = np.random.default_rng(0)
    pairs, voters, labels = (
        sparse.random_array(shape, density=0.4, format="csr", random_state=rng)
        for shape in [(9, 12), (9, 15), (15, 12)]
    )
    labels.data = rng.integers(1, 4, labels.nnz).astype(np.float32)
    found = tally(pairs, voters, labels, [voters.data], [voters.data])
    weights, support = voters.toarray(), labels.toarray()
    for pair, (protein, term) in enumerate(zip(*pairs.nonzero(), strict=True)):
        own = weights[protein] * (support[:, term] > 0)
        expected = own.sum(), own.max(), own @ np.log(support[:, term].clip(1))
        assert found[:, pair] == pytest.approx(expected, abs=1e-5)


def test_sparse_repair_agrees_with_the_dense_one(world):
    aspect = world.reference.aspects[0]
    pairs = valued(aspect.held, np.random.default_rng(0).random(aspect.held.nnz))
    raised = Repairs(aspect.ontology.parents).midway(pairs.toarray().T).T
    assert np.allclose(valued(pairs, consistent(pairs, aspect.ontology)).toarray(), raised)


def test_frequencies_count_only_what_is_visible_and_known(world):
    reference, aspect = world.reference, world.reference.aspects[1]
    view = ReferenceView.of(reference, HUMAN, lineage(HUMAN))
    view = replace(view, hidden_from=4, withheld=np.arange(80, 120, 2))
    closeness, held = view.closeness[reference.taxon_of], aspect.held.toarray()
    counted = aspect.known & (closeness < 4) & ~np.isin(range(240), view.withheld)
    sizes = pd.Series(aspect.known).groupby(reference.proteins.taxa).transform("sum").to_numpy()
    weights = counted * priors.SATURATION / (sizes + priors.SATURATION)
    expected = [np.average(held, 0, weights)]
    for circle in priors.CIRCLES[1:]:
        own = weights * (closeness >= circle)
        expected.append((own @ held + priors.PULL * expected[-1]) / (own.sum() + priors.PULL))
    assert np.allclose(priors.frequencies(view, aspect), expected, atol=1e-5)


def test_neighbours_are_the_nearest_that_are_not_hidden(world, monkeypatch):
    monkeypatch.setattr(neighbours, "COUNT", 7)
    reference, rng = world.reference, np.random.default_rng(0)
    view = replace(ReferenceView.of(reference, HUMAN, lineage(HUMAN)), hidden_from=4)
    own, known = rng.normal(size=(70, 3)).astype("f4"), rng.normal(size=(240, 3)).astype("f4")
    skipped = rng.random((70, 240)) < 0.3
    closeness = view.closeness[reference.taxon_of]
    distances = np.square(own[:, None] - known).sum(axis=2) - neighbours.KINSHIP[closeness]
    distances[skipped | (closeness >= 4)] = np.inf
    found = neighbours.nearest(view, own, known, sparse.csr_array(skipped))
    assert (found.indices.reshape(70, 7) == distances.argsort(axis=1)[:, :7]).all()


def test_a_description_counts_residues_and_helices():
    soluble, membrane = "MKD" * 40, "MKD" * 20 + ("L" * 21 + "KD" * 15) * 3
    rows = composition.describe([soluble, membrane, "MKXUD" * 40, "", "X"]) ** 2
    shares = [membrane.count(residue) / len(membrane) for residue in composition.RESIDUES]
    assert rows[1, :20] == pytest.approx(shares, abs=1e-5)
    assert rows[:2, -3] == pytest.approx([0, 3])
    assert (rows[2] == rows[0]).all() and not rows[3:].any()


@pytest.mark.parametrize("lone", [None, 0, 599])
def test_the_projection_finds_what_tells_the_labels(world, monkeypatch, lone):
    """A `lone` protein has the only label of another aspect."""
    monkeypatch.setattr(composition, "FEWEST_TO_LEARN_FROM", 100)
    rng = np.random.default_rng(0)
    described = rng.normal(size=(600, 40)).astype("f4")
    terms = [["F20"] if value > 0 else ["F21"] for value in described[:, 7]]
    if lone is not None:
        terms[lone].append("P3")
    reference = reference_of(world.ontology, [HUMAN] * 600, terms)
    projection = composition.fit_projection(reference, described, np.arange(599))
    assert np.abs(projection[:, -1]).argmax() == 7


def test_implications_are_a_ridge_regression_on_the_other_aspects(world):
    first, second = aspects = world.reference.aspects
    fitted = implied.Implications.fit(first, aspects, np.arange(240))
    table = implied.side_by_side([aspect.held for aspect in aspects])
    assert fitted.inputs.min() > len(first.terms) and len(second.terms) >= len(fitted.inputs) - 1
    design = np.c_[table[:, fitted.inputs].toarray(), np.ones(240)]
    ridge = Ridge(implied.PENALTY, fit_intercept=False)
    ridge.fit(design[first.known], first.held.toarray()[first.known])
    common = first.held.sum(axis=0) >= implied.FEWEST_HOLDERS
    everything = sparse.csr_array(np.ones(first.held.shape))
    chances = np.exp(fitted(everything, table)[0]).reshape(240, -1) - 0.005
    assert np.allclose(chances, ridge.predict(design).clip(0, 1) * common, atol=1e-4)


def test_no_trial_sees_the_labels_that_it_hides(world):
    """Changing the hidden proteins' terms changes no input, at any distance."""
    reference, sample = world.reference, np.arange(240)
    hits, rng = Hits.of(world.hits(world.families), 240), np.random.default_rng(0)
    vectors = rng.normal(size=(240, 4)).astype("f4")
    rows = reference.labels.annotations
    views = list(trials(reference, sample, folds_of(reference, sample)))
    assert {view.hidden_from for view in views} == {2, 3, 4, SAME_SPECIES, SAME_SPECIES + 1}
    for view in {view.hidden_from: view for view in views}.values():
        one, inputs = replace(view, withheld=view.withheld[:1]), []
        hidden = ~view.visible_taxa[reference.taxon_of] | (sample == one.withheld[0])
        moved = rows["gene"].isin(reference.proteins.ids[hidden])
        changed = rows.assign(term=rows["term"].mask(moved, rows["term"].str[0] + "24"))
        for labels in reference.labels, replace(reference.labels, annotations=changed):
            own = replace(one, reference=replace(reference, labels=labels))
            batch = Batch.of(own, hits.of_proteins(own.withheld), vectors[own.withheld], vectors)
            aspects = own.reference.aspects
            none = implied.Implications.fit(aspects[0], aspects, sample[:0])
            inputs.append(Components.of(batch, 0, none).inputs)
        assert np.allclose(*inputs, atol=1e-3)


def test_the_sample_shares_its_places_among_taxa_whatever_their_order():
    taxa = np.repeat([1, 2, 3], [9000, 2500, 500])
    proteins = Proteins(pd.RangeIndex(12_000), [f"M{n}" for n in range(12_000)], taxa)
    sample = sample_of(proteins)
    assert np.bincount(taxa[sample]).tolist() == [0, 3000, 2500, 500]
    backwards = proteins.take(np.arange(12_000)[::-1])
    assert sorted(backwards.ids[sample_of(backwards)]) == sample.tolist()


def test_only_a_whole_match_in_the_same_species_is_a_copy(world):
    human, mouse = 0, 40
    rows = [(human, 1, 1), (human + 1, 0.9, 1), (human + 2, 1, 0.5), (mouse, 1, 1)]
    table = pd.DataFrame([(0, s, 100, i, c, 1) for s, i, c in rows], columns=HIT_COLUMNS)
    view = ReferenceView.of(world.reference, HUMAN, lineage(HUMAN))
    assert Hits.of(table, 1).are_copies(view).tolist() == [True, False, False, False]
