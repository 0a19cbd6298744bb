import shutil

import numpy as np
import pandas as pd
import pyopal
import pytest
from proteomes import mutated, random_protein

from genefunc.errors import GenefuncError
from genefunc.sequences import diamond, embedded

needs_diamond = pytest.mark.skipif(not shutil.which("diamond"), reason="DIAMOND is not installed")
both = pytest.mark.parametrize("engine", [embedded, pytest.param(diamond, marks=needs_diamond)])


@pytest.fixture(scope="module")
def planted():
    """Query i is a copy of subject i that has diverged, with insertions and deletions."""
    rng = np.random.default_rng(0)
    subjects = [random_protein(rng, length) for length in rng.integers(150, 500, 60)]
    queries = [mutated(rng, subjects[i], 0.1 + i / 50, gaps=3) for i in range(20)]
    return queries, subjects


@both
def test_planted_homologs_are_measured_as_a_full_alignment_would(engine, planted):
    queries, subjects = planted
    hits = engine.search(queries, subjects, 5)
    assert hits["query"].tolist() == hits["subject"].tolist() == list(range(20))
    aligner = pyopal.Aligner("BLOSUM62", 12, 1)
    for hit in hits.itertuples():
        query, subject = queries[hit.query], subjects[hit.subject]
        (full,) = aligner.align(query, pyopal.Database([subject]), mode="full", algorithm="sw")
        assert hit.identity == pytest.approx(full.alignment.count("M") / len(full.alignment), 0.04)
        assert hit.query_coverage == pytest.approx(full.coverage("query"), 0.05)
        assert hit.subject_coverage == pytest.approx(full.coverage("target"), 0.05)
        assert hit.bits == pytest.approx((0.267 * full.score + 3.19) / np.log(2), 0.08)


@both
def test_repeats_and_tiny_proteins_find_nothing(engine):
    rng = np.random.default_rng(1)
    repeat = "Q" * 60 + "SP" * 30
    subjects = [random_protein(rng, 100) + repeat, "M"]
    queries = ["GATTACA", repeat + random_protein(rng, 100), "X" * 50, "M"]
    assert engine.search(queries, subjects, 5).empty


def test_a_domain_is_found_deep_in_a_giant():
    rng = np.random.default_rng(2)
    giant = random_protein(rng, 30_000)
    (hit,) = embedded.search([giant[20_000:20_300]], [giant], 5).itertuples()
    assert (hit.identity, hit.query_coverage, hit.subject_coverage) == pytest.approx((1, 1, 0.01))


def test_batches_and_threads_change_no_hit(planted, monkeypatch):
    whole = embedded.search(*planted, 5)
    monkeypatch.setattr(embedded, "RESIDUES_PER_BATCH", 2000)
    pd.testing.assert_frame_equal(embedded.search(*planted, 5, threads=2), whole)


def test_a_missing_diamond_is_explained(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GenefuncError, match="search: embedded"):
        diamond.search(["M"], ["M"], 1)
