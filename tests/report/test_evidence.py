import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import percentileofscore

from genefunc.model.datasets import Dataset
from genefunc.report.evidence import NEIGHBOURS, Explainer, percentiles

GENES = pd.Index([f"g{n:02}" for n in range(40)])


def explain(members, levels, graphs, genes, positives, weights):
    datasets = {
        "a": Dataset("sets", GENES, pd.Index(list("pqr")), sparse.csr_array(members, dtype="f4")),
        "b": Dataset("matrix", GENES, pd.Index(list("uv")), levels.astype("f4")),
    }
    explainer = Explainer(
        datasets, dict(zip("ab", map(sparse.csr_array, graphs), strict=True)), GENES
    )
    found = explainer.explain(genes, [(slice(None), positives, weights)])
    return {name: table.assign(pair=genes[table["pair"]]) for name, table in found.items()}


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers(0, 2**32 - 1), n_positives=st.integers(0, 12))
def test_shares_equal_brute_force(seed, n_positives):
    rng = np.random.default_rng(seed)
    graphs = rng.random((2, 40, 40)) * (rng.random((2, 40, 40)) < 0.15)
    graphs += graphs.transpose(0, 2, 1)
    order, weights = rng.permutation(40), rng.random(2)
    genes, positives = order[:15], np.sort(order[15 : 15 + n_positives])
    members, levels = rng.random((40, 3)) < 0.3, rng.normal(size=(40, 2))

    found = explain(members, levels, graphs, genes, positives, weights)

    for gene in genes:
        votes = weights[:, None] * graphs[:, gene, positives]
        shares = 100 * votes / max(votes.sum(), 1e-30)
        drivers = found["drivers"].query(f"pair == {gene}").set_index("dataset")["percent"]
        assert drivers.reindex([0, 1], fill_value=0).tolist() == pytest.approx(shares.sum(1), abs=1)
        best = [j for j in np.argsort(-shares.sum(0))[:NEIGHBOURS] if shares[:, j].sum() >= 1]
        neighbours = found["neighbours"].query(f"pair == {gene}")
        assert neighbours["gene"].tolist() == positives[best].tolist()
        assert neighbours["dataset"].tolist() == shares.argmax(0)[best].tolist()


def test_traits_are_those_that_set_the_terms_genes_apart():
    members, levels = np.zeros((40, 3)), np.tile([[0.1, 1], [0.1, -1]], (20, 1))
    members[:, 0] = members[:6, 1] = members[1:8, 2] = 1
    levels[:8, 0] = -1
    found = explain(
        members, levels, np.zeros((2, 40, 40)), np.array([0, 20]), np.arange(2, 8), np.ones(2)
    )
    # All genes have p, and gene 0 lacks r. It shares q with four, and is low in u with all six.
    assert found["traits"].to_numpy().tolist() == [[0, 1, 4], [0, 3, -6]]


def test_percentiles_leave_out_genes_that_a_dataset_lacks():
    scores = np.float32([3, 1, 3, 7, 0])
    found = percentiles(scores, np.array([0, -1, 3]))
    assert found == pytest.approx(percentileofscore(scores, [3, np.nan, 7], "mean"), nan_ok=True)
