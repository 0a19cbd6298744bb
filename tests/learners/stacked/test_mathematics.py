import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge

from genefunc.fitted.stacked import read_inverse, write_inverse
from genefunc.learners.calibration import Calibration
from genefunc.learners.compiled.tiles import as_tile, highest_of, lowest_of
from genefunc.learners.products import compact, unit_rows
from genefunc.learners.stacked import kernels, regions, ridge, sizes
from genefunc.learners.stacked.combiner import Combiner, Examples, fit_combiner
from genefunc.learners.stacked.components import Components, channel_count
from genefunc.learners.stacked.cosines import Cosines
from genefunc.learners.stacked.descent import Descent
from genefunc.learners.stacked.ridge import Ridge, Triangle, inverse_kernel
from genefunc.learners.stacked.views import View


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def examples_of(inputs, labels, offset=0.0):
    zeros = np.zeros(len(labels), np.float32)
    inputs, labels = inputs.astype(np.float32), labels.astype(np.float32)
    return Examples(inputs, labels, zeros + offset, zeros + 1, zeros, zeros)


def test_kernel_equals_its_formula(rng):
    cosines, weights = rng.uniform(-1, 1, (3, 5, 4)).astype("f4"), rng.random((4, 4), "f4")
    mean = 2 * cosines.mean(axis=0)
    powers = cosines[..., None] ** np.array(kernels.VIEW_POWERS)
    expected = np.einsum("vijp,vp->ij", powers, weights[:3])
    expected += weights[3, 0] + weights[3, 1] * mean**2 + weights[3, 2] * mean**3
    np.testing.assert_allclose(kernels.kernel(cosines, weights), expected, atol=1e-5)


def test_leaving_out_equals_refitting_with_scikit_learn(rng):
    genes, weights = np.arange(300), rng.random((2, 4), "f4") / 4 + 0.1
    views, labels = [View("levels", unit_rows(rng.normal(size=(300, 6))))], rng.random(300) < 0.3
    gram = kernels.kernel(Cosines(views, genes)(genes), weights)
    inverse = Triangle.of(inverse_kernel(views, genes, weights)).whole()
    scores = labels @ Ridge(views, genes, weights, inverse).votes(genes)
    for gene in 0, 150, 299:
        rest = genes != gene
        oracle = KernelRidge(weights[-1, -1], kernel="precomputed")
        oracle.fit(gram[rest][:, rest].astype(float), labels[rest])
        expected = oracle.predict(gram[[gene]][:, rest])[0]
        assert scores[gene] == pytest.approx(expected, abs=2e-3)


def test_cosines_equal_the_products_of_the_rows(rng):
    rows = unit_rows(rng.random((70, 9)) * (rng.random((70, 9)) < 0.3))
    fixed, genes = rng.permutation(70)[:23], rng.integers(70, size=45)
    found = Cosines([View("levels", rows), View("sets", sparse.csr_array(rows))], fixed)(genes)
    np.testing.assert_allclose(found, [rows[fixed] @ rows[genes].T] * 2, atol=1e-6)


def test_sixteen_bits_keep_the_votes_of_genes_that_are_all_alike(rng):
    views, genes = [View("levels", unit_rows(3 + rng.normal(size=(600, 8))))], np.arange(600)
    weights = np.full((2, 4), 0.2, np.float32)
    exact = inverse_kernel(views, genes[:500], weights)
    votes, kept, plainly_rounded = (
        Ridge(views, genes[:500], weights, inverse).votes(genes[500:])
        for inverse in (exact, Triangle.of(exact).whole(), exact.astype("f2").astype("f4"))
    )
    assert (kept - votes).std() < 0.2 * (plainly_rounded - votes).std()


@pytest.mark.parametrize(("columns", "most_bytes"), [(3, 2), (300, 1.2)])
def test_a_large_inverse_is_compressed_as_far_as_its_votes_allow(
    rng, tmp_path, monkeypatch, columns, most_bytes
):
    monkeypatch.setattr(ridge, "MOST_UNSTEPPED", 0)
    views, genes = [View("levels", unit_rows(rng.normal(size=(600, columns))))], np.arange(600)
    given = views, genes[:500], np.full((2, 4), 0.2, np.float32)
    exact = Ridge(*given, inverse_kernel(*given))
    write_inverse(tmp_path, 0, exact.rounded())
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < most_bytes * 500**2 / 2
    stored = Ridge(*given, read_inverse(tmp_path, 0).whole())
    for some in genes[:100], genes[500:]:
        votes = exact.votes(some)
        assert np.median(abs(stored.votes(some) - votes)) < 0.08 * np.median(abs(votes))


def test_the_fused_net_equals_its_formula(rng):
    def squashed(values):
        return np.sign(values) * np.log1p(np.abs(values))

    shapes = (channel_count(2, 1), 50), (2, 2, 50)
    found = Components(*(rng.normal(0, 0.3, shape).astype("f4") for shape in shapes))
    found.sizes[:], found.parent_sizes[:], found.profile[:] = rng.integers(50, size=(3, 50))
    found.prior[:] = prior = 10 ** rng.uniform(-5, -0.1, 50)
    enrichment = squashed(found.ridge / prior)
    inputs = [
        *(enrichment, np.log(prior), np.log1p(found.parent_sizes), squashed(300 * found.ridge)),
        *(squashed(100 * found.parent), squashed(100 * found.child)),
        *(np.log(found.profile / prior + 0.03), found.total, found.root, *found.aspects),
        *(*squashed(found.centroids / np.sqrt(found.sizes.clip(1))), *found.tables, found.ridge),
        *found.company.reshape(4, -1),
    ]
    np.testing.assert_allclose(found.inputs()[0].T, inputs, atol=1e-5)
    shapes = (7, len(inputs) + 1), (5, 8), (1, 6)
    combiner = Combiner([rng.normal(0, 0.3, shape).astype("f4") for shape in shapes])
    expected = np.log(prior / (1 - prior) / 2) + enrichment + combiner(np.array(inputs))
    np.testing.assert_allclose(found.log_odds(combiner), expected, atol=1e-4)


def test_an_informative_view_outweighs_noise(rng):
    groups = np.eye(10)[rng.integers(10, size=200)]
    rows = groups + 0.2 * rng.normal(size=(200, 10)), rng.normal(size=(200, 10))
    views = [View("levels", unit_rows(values)) for values in rows]
    weights = kernels.learn_weights(views, np.arange(200), sparse.csr_array(groups))
    assert weights[0].sum() > 10 * weights[1].sum()


def test_gradients_equal_finite_differences(rng):
    layers = [rng.normal(size=shape).astype("f4") for shape in [(6, 4), (3, 7), (1, 4)]]
    inputs, offsets = rng.standard_normal((3, 4, 32), "f4"), rng.standard_normal((3, 32), "f4")
    inputs[:, -1], labels = 1, (rng.random((3, 32)) < 0.5).astype("f4")
    gradients = Descent(layers, inputs, labels, offsets, 2).gradients(np.array([2, 0]))
    combiner = Combiner([layer.astype(float) for layer in layers])

    def loss():
        margins = np.array([combiner(inputs[tile, :-1]) + offsets[tile] for tile in (2, 0)])
        return np.mean(np.logaddexp(0, margins) - labels[[2, 0]] * margins)

    before = loss()
    for layer, gradient in zip(combiner.layers, gradients, strict=True):
        for cell in np.ndindex(layer.shape):
            layer[cell] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(gradient[cell], abs=1e-4)
            layer[cell] -= 1e-6


def test_offsets_undo_the_sampling_of_negatives(rng):
    inputs = rng.normal(size=(300_000, 2))
    truth = np.abs(inputs[:, 0]) + inputs[:, 1] - 4
    labels = rng.random(len(truth)) < expit(truth)
    kept = labels | (rng.random(len(truth)) < 0.1)
    examples = examples_of(inputs[kept], labels[kept], float(np.log(10)))
    combiner = fit_combiner(examples, np.arange(kept.sum()), rng)
    assert np.abs(combiner(inputs.T) - truth).mean() < 0.15


def test_calibration_mends_overconfidence_and_keeps_order(rng):
    claimed = np.sort(rng.uniform(-8, 6, 50_000)).astype(np.float32)
    truth = expit(claimed / 2 - 1)
    mended = Calibration.fit(claimed, rng.random(len(truth)) < truth)(claimed)
    assert np.abs(expit(mended) - truth).max() < 0.04
    assert (np.diff(mended) >= 0).all()


def test_highest_and_lowest_equal_brute_force(rng):
    related, values = rng.random((9, 7)) < 0.3, rng.normal(size=(7, 32)).astype("f4")
    given = compact(sparse.csr_array(related)), as_tile(values), (rows := np.array([8, 0, 3, 4]))
    for function, bound, extreme in (highest_of, -9, np.max), (lowest_of, 9, np.min):
        expected = extreme(np.where(related[rows, :, None], values, bound), axis=1)
        np.testing.assert_array_equal(function(*given, bound, np.empty((4, 32), "f4")), expected)


def test_regions_are_small_and_keep_similar_genes_together(rng, monkeypatch):
    monkeypatch.setattr(sizes, "MOST_REFERENCE_GENES", 50)
    side, annotated = np.arange(200) % 2, np.arange(200) < 100
    rows = unit_rows(np.eye(2)[side] + 0.05 * rng.normal(size=(200, 2)))
    found = regions.regions([View("levels", rows)], annotated)
    assert sorted(np.concatenate(found)) == list(range(200))
    assert [len(set(side[genes[annotated[genes]]])) for genes in found] == [1, 1]
