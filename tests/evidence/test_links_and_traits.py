import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import percentileofscore

from genefunc.evidence.findings import VOTERS
from genefunc.evidence.links import percentiles, traced_votes
from genefunc.evidence.pairs import TermPairs
from genefunc.evidence.traits import SharedTraits
from genefunc.model.coded import Coded
from genefunc.model.datasets import Dataset

GENES = pd.Index([f"g{n:02}" for n in range(40)])


def one_term(positives):
    return [TermPairs("", slice(None), np.int32(positives))]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers(0, 2**32 - 1), n_positives=st.integers(0, 12))
def test_shares_equal_brute_force(seed, n_positives):
    rng = np.random.default_rng(seed)
    graphs = rng.random((2, 40, 40)) * (rng.random((2, 40, 40)) < 0.15)
    graphs += graphs.transpose(0, 2, 1)
    order, weights = rng.permutation(40), rng.random(2)
    genes, positives = order[:15], np.sort(order[15 : 15 + n_positives])

    found = traced_votes(
        [*map(sparse.csr_array, graphs)], np.int32(genes), one_term(positives), weights[None]
    )

    for gene, of_graphs, voters, via, of_voters in zip(genes, *found, strict=True):
        votes = weights[:, None] * graphs[:, gene, positives]
        shares = votes / max(votes.sum(), 1e-30)
        assert of_graphs == pytest.approx(shares.sum(1), abs=1e-5)
        best = [j for j in np.argsort(-shares.sum(0))[:VOTERS] if shares[:, j].any()]
        assert voters[of_voters > 0].tolist() == positives[best].tolist()
        assert via[of_voters > 0].tolist() == shares.argmax(0)[best].tolist()


def test_traits_are_those_that_set_the_terms_genes_apart():
    members, levels = np.zeros((40, 3)), np.tile([[0.1, 1], [0.1, -1]], (20, 1))
    members[:, 0] = members[:6, 1] = members[1:8, 2] = 1
    levels[:8, 0] = -1
    datasets = {
        "a": Dataset("sets", GENES, pd.Index(list("pqr")), sparse.csr_array(members, dtype="f4")),
        "b": Dataset("matrix", GENES, pd.Index(list("uv")), levels.astype("f4")),
    }
    found = SharedTraits(datasets, GENES).shared(pd.Series([0, 20]), one_term(np.arange(2, 8)))
    # All genes have p, and gene 0 lacks r. It shares q with four, and is low in u with all six.
    assert found.to_numpy().tolist() == [[0, 1, 4], [0, 3, -6]]


def test_percentiles_leave_out_genes_that_a_dataset_lacks():
    scores = np.float32([3, 1, 3, 7, 0])
    found = percentiles(Coded.of(scores), np.array([0, -1, 3]))
    assert found == pytest.approx(percentileofscore(scores, [3, np.nan, 7], "mean"), nan_ok=True)
