import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from genefunc.store.rounding import BY_RANK, COARSE_BY_RANK, EXACT, ON_GRID, pack, unpack

GENES = 20_000
ALL = [EXACT, BY_RANK, COARSE_BY_RANK, ON_GRID]


def rounded(scores, kind):
    return unpack(pack(scores, kind)).scores()


def awkward_scores(seed):
    """Of any scale, with ties of any size, infinities and gaps."""
    rng = np.random.default_rng(seed)
    genes = rng.choice([2049, 3000, GENES])
    scores = rng.standard_t(rng.choice([1, 30]), genes) * 10.0 ** rng.integers(-20, 20)
    for value in [*rng.choice(scores, 6), scores.max(), scores.min(), np.inf, -np.inf, np.nan]:
        scores[rng.random(genes) < rng.choice([0, 0, 0, 0.001, 0.05, 0.6])] = value
    return scores.astype(np.float32)


@pytest.mark.parametrize("kind", ALL)
def test_rounding_keeps_order_ties_and_gaps(kind):
    for scores in [*map(awkward_scores, range(40)), np.full(3000, np.nan, "f4")]:
        found = rounded(scores, kind)
        assert np.array_equal(np.isnan(found), np.isnan(scores))
        order = np.argsort(scores)[: (~np.isnan(scores)).sum()]
        before, after = scores[order], found[order]
        assert (after[1:] >= after[:-1]).all()
        assert (after[1:] == after[:-1])[before[1:] == before[:-1]].all()


@pytest.mark.parametrize("kind", ALL)
def test_codes_sort_any_genes_as_numpy_does(kind):
    for seed in range(10):
        coded = unpack(pack(awkward_scores(seed), kind))
        genes = np.random.default_rng(seed).random(len(coded.codes)) < 0.3
        np.testing.assert_array_equal(coded.rising(genes), np.sort(coded.scores()[genes]))


def test_the_best_scores_are_exact_and_the_others_move_little():
    scores = np.random.default_rng(0).permutation(GENES).astype("f4")
    moved = np.abs(rounded(scores, BY_RANK) - scores)
    assert not moved[scores >= GENES - 512].any()
    assert moved.max() <= GENES / 14 / 2
    assert len(pack(scores, BY_RANK)) < GENES


def test_a_large_tie_takes_in_no_other_score():
    scores = np.random.default_rng(0).normal(size=GENES).astype("f4")
    scores[np.abs(scores) < 0.4] = 0
    assert np.array_equal(rounded(scores, BY_RANK) == 0, scores == 0)


@pytest.mark.parametrize("values", [1, 2, 250])
def test_few_distinct_scores_are_exact(values):
    scores = np.random.default_rng(0).geometric(0.03, GENES).clip(1, values).astype("f4")
    np.testing.assert_array_equal(rounded(scores, BY_RANK), scores)


@pytest.mark.parametrize("mean", [-9, -2])
def test_the_grid_is_fine_for_likely_pairs_and_keeps_a_parent_above_its_child(mean):
    rng = np.random.default_rng(0)
    child = rng.normal(mean, 2, GENES).astype("f4")
    np.testing.assert_allclose(rounded(child, ON_GRID), child, atol=0.251)
    parent = child + rng.exponential(0.01, GENES).astype("f4")
    assert (rounded(parent, ON_GRID) >= rounded(child, ON_GRID)).all()
    for least, error in (0.001, 0.02), (0.02, 0.001):
        shown = expit(child) >= least
        found = expit(rounded(child, ON_GRID))
        np.testing.assert_allclose(found[shown], expit(child)[shown], error)


@pytest.mark.parametrize("kind", [BY_RANK, ON_GRID])
def test_the_measures_stay(kind):
    rng, changes = np.random.default_rng(0), []
    for _ in range(20):
        scores = rng.normal(-9, 2.5, GENES).astype("f4")
        truth, found = rng.random(GENES) < expit(scores), rounded(scores, kind)
        measures = roc_auc_score, average_precision_score
        changes.append([measure(truth, found) - measure(truth, scores) for measure in measures])
    assert np.abs(np.mean(changes, axis=0)).max() < 0.001
