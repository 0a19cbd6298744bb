"""All about embeddings that needs no PyTorch: kernels, cache, head, model and study."""

import io
import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
from families import BEETLE, CRESS, FISH, FLY, HUMAN, MOUSE, WORM, YEAST, World, lineages_of
from proteomes import FAMILIES, function_of, write_proteome_study
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import Ridge
from studies import edit_study, run_study, write_rows

from genefunc.errors import GenefuncError
from genefunc.launch.prepare import prepare
from genefunc.readers.inputs import read_inputs
from genefunc.readers.proteins import language_model
from genefunc.sequences.embedding import head, kept, kernels
from genefunc.sequences.embedding.space import Space
from genefunc.sequences.hiding import sample_of
from genefunc.sequences.kinship import ReferenceView
from genefunc.sequences.model import Model
from genefunc.sequences.training import fit_model
from genefunc.store import cache
from genefunc.study.load import load_study


@pytest.mark.parametrize(("width", "sharpness"), [(16, 1), (24, 12)])
def test_attention_is_a_softmax_within_each_window(width, sharpness):
    bounds = np.cumsum([0, 1, 3, 32, 33, 101])
    tokens = np.random.default_rng(0).normal(size=(bounds[-1], 3, 2, width)).astype(np.float32)
    tokens[:, :2] *= sharpness
    found = kernels.attend(tokens.reshape(len(tokens), -1), bounds, width)
    for own, result in zip(*(np.split(a, bounds[1:-1]) for a in (tokens, found)), strict=True):
        queries, keys, values = own.astype(float).transpose(1, 2, 0, 3)
        mixed = softmax(queries @ keys.mT / width**0.5, axis=2) @ values
        np.testing.assert_allclose(result, np.hstack(mixed), atol=3e-4)


def test_no_sequence_is_embedded_twice_even_after_a_kill_or_damage(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path))
    monkeypatch.setattr(kept, "RESIDUES_PER_ENTRY", 1)

    def embedded(sequences, model="one", way="bytes"):
        asked = []

        def embed(some):
            if "KILL" in some:
                raise KeyboardInterrupt
            asked.extend(some)
            return [[len(sequence), ord(sequence[0])] for sequence in some]

        vectors = kept.embed_once(sequences, model, way, 2, embed)
        assert vectors.tolist() == [[len(sequence), ord(sequence[0])] for sequence in sequences]
        return asked

    with pytest.raises(KeyboardInterrupt):
        embedded(["AA", "CCC", "KILL", "D"])
    assert embedded(["D", "CCC", "D", "AA"]) == ["D"]
    for entry, name in zip(sorted(tmp_path.iterdir()), ["vectors", "sequences"], strict=False):
        (entry / f"{name}.npy").write_bytes(b"")
    assert len(embedded(["AA", "CCC", "D"])) == 2
    assert embedded(["AA", "CCC", "D"]) == []
    assert embedded(["AA"], "another") == embedded(["AA"], way="floats") == ["AA"]


class Case:
    """A protein's vector is its family's, with noise."""

    def __init__(self):
        self.world = world = World(0, [HUMAN, MOUSE, FISH, FLY, WORM, YEAST, CRESS], 80, 100)
        self.centres = world.rng.normal(size=(100, 20))
        vectors = self.vectors(world.families)
        vectors[:3] = np.nan
        known = replace(world.reference.proteins, embeddings=vectors)
        self.reference = replace(world.reference, proteins=known)
        self.space = Space.fit(self.reference, vectors)

    def vectors(self, families):
        return np.float32(
            self.centres[families] + self.world.rng.normal(0, 0.5, (len(families), 20))
        )


@pytest.fixture(scope="module")
def case():
    return Case()


def test_the_head_is_a_ridge_regression_on_what_may_be_seen(case):
    reference, places, aspect = case.reference, case.space.places, case.reference.aspects[0]
    view = replace(ReferenceView.of(reference, HUMAN, reference.lineages[HUMAN]), hidden_from=4)
    refitted = case.space.head(view, aspect)
    seen = aspect.known & ~np.isin(reference.proteins.taxa, [HUMAN, MOUSE])
    own = np.flatnonzero(seen)[-3:]
    copies = sparse.csr_array((np.ones(3), ([1] * 3, own)), (2, len(places)))
    found = refitted(places[[5, own[0]]], aspect, copies, places)
    labels = aspect.held.toarray()
    assert refitted.terms.tolist() == np.flatnonzero(labels[seen].sum(axis=0) >= 5).tolist()
    for row, protein in enumerate([5, own[0]]):
        seen[own] = row == 0
        ridge = Ridge(head.PENALTY).fit(places[seen], labels[seen][:, refitted.terms])
        np.testing.assert_allclose(found[row], ridge.predict(places[[protein]])[0], atol=1e-3)


def predicted(case, reference):
    """For new proteins with no homolog, by a model that has been stored."""
    world, hits = case.world, case.world.hits(case.world.families[:0])
    model = fit_model(reference, sample_of(reference.proteins), hits)
    np.savez(file := io.BytesIO(), **model.arrays())
    model = Model.from_arrays(dict(np.load(io.BytesIO(file.getvalue()))))
    proteins = world.genome(BEETLE, 400)[0]
    families, terms = world.members(400)
    truth = world.truth(terms)
    proteins = replace(proteins, embeddings=case.vectors(families))
    proteins.embeddings[0] = np.nan
    scores = model.predict(world.reference, proteins, hits, lineages_of(BEETLE)).toarray()
    aspect = reference.aspects[0]
    known = truth[:, aspect.terms].any(axis=1)
    return scores[known][:, aspect.terms], truth[known][:, aspect.terms]


def test_vectors_reach_proteins_with_no_homolog_and_random_ones_do_no_harm(case):
    def gain(scores, truth):
        return 1 - np.square(scores - truth).mean() / truth.var(axis=0).mean()

    scores, truth = predicted(case, case.reference)
    assert gain(scores, truth) > 0.35
    assert abs(truth[scores > 0.5].mean() - scores[scores > 0.5].mean()) < 0.05
    noise = case.world.rng.normal(size=case.reference.proteins.embeddings.shape)
    proteins = replace(case.reference.proteins, embeddings=noise.astype(np.float32))
    assert gain(*predicted(case, replace(case.reference, proteins=proteins))) > -0.04


@pytest.fixture
def study(tmp_path):
    """With ready vectors that tell the family."""
    keys = {"proteins": "own.tsv", "references": "known.h5"}
    study = write_proteome_study(tmp_path, embedding=keys, methods=["stacked"])
    axes = np.eye(FAMILIES)
    rows = [(f"g{family}.t1", *axes[family]) for family in range(FAMILIES)]
    write_rows(tmp_path / "own.tsv", [("g0.t2", *axes[5]), *rows, ("g99.t1", *axes[7])])
    with h5py.File(tmp_path / "known.h5", "w") as file:
        for line in (tmp_path / "reference.faa").read_text().splitlines()[2::2]:
            file[line[1:].split()[0]] = axes[int(line.split("_")[1])]
    return study


def test_ready_vectors_serve_a_study(study):
    inputs = read_inputs(load_study(study))
    vectors, known = inputs.sequences.embedding, inputs.sequences.reference.labels.genes
    assert vectors.proteins.argmax(axis=1).tolist() == [0, 1, 10, 11, *range(2, 10), 7]
    assert vectors.reference.argmax(axis=1).tolist() == [int(n.split("_")[1]) for n in known]
    assert "1 of 180 proteins have no vector (human_0_0)" in str(inputs.sources)
    functions = [function_of(family) for family in range(FAMILIES)]
    scores = run_study(study).scores("stacked", functions).drop("g99")
    assert scores.idxmax().tolist() == [f"g{family}" for family in range(FAMILIES)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([(f"g{n}.t1", 0.5, n) for n in [*range(FAMILIES), 99]], "12 numbers, and the study's 2"),
        ([(f"g{n}.t1", *[n / 7] * FAMILIES) for n in range(9)], "4 of 13 proteins have no vector"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(study, rows, cause):
    write_rows(study.parent / "own.tsv", rows)
    with pytest.raises(GenefuncError, match=cause):
        read_inputs(load_study(study))


def test_vectors_with_no_names_get_an_entry_that_can_be_pasted(study):
    np.save(study.parent / "own.npy", np.eye(FAMILIES))
    edit_study(study, embedding={"proteins": "own.npy", "references": "known.h5"})
    with pytest.raises(GenefuncError, match=r"path: own\.npy, row_names"):
        read_inputs(load_study(study))


@pytest.fixture
def with_folder(study, monkeypatch):
    monkeypatch.setattr(language_model, "_LIBRARIES", [])
    (folder := study.parent / "models" / "esm").mkdir(parents=True)
    said = {"model_type": "esm", "position_embedding_type": "rotary"}
    sizes = {"hidden_size": 5120, "num_hidden_layers": 48}
    (folder / "config.json").write_text(json.dumps(said | sizes))
    (folder / "vocab.txt").touch()
    (folder / "model.safetensors").write_text("weights")
    edit_study(study, embedding="models/esm")
    return study


def test_a_large_model_is_spread_over_jobs_that_follow_its_weights(with_folder):
    def jobs():
        plan, _ = prepare(load_study(with_folder), with_folder.parent / "results")
        return {name for name, job in plan.jobs.items() if job.rule == "embed"}

    before = jobs()
    (with_folder.parent / "models/esm/model.safetensors").write_text("trained further")
    assert len(before) > 3 and not before & jobs()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("esm", "no such folder"),
        ("own.tsv", "Give ready vectors"),
        ("models", "has no config.json"),
        ({"proteins": "own.tsv"}, "both `proteins` and `references`"),
        ({"model": "models/esm", "revision": "main"}, "only to a model on the hub"),
    ],
)
def test_what_is_no_model_is_refused(with_folder, given, cause):
    edit_study(with_folder, embedding=given)
    with pytest.raises(GenefuncError, match=cause):
        read_inputs(load_study(with_folder))


@pytest.mark.parametrize("given", ["models/esm", language_model.SMALLEST])
def test_a_missing_extra_is_named_before_anything_is_fetched(with_folder, given, monkeypatch):
    monkeypatch.setattr(language_model, "_LIBRARIES", ["no_such_library"])
    edit_study(with_folder, embedding=given)
    with pytest.raises(GenefuncError, match=r"genefunc\[embeddings\]"):
        prepare(load_study(with_folder), with_folder.parent / "results")
