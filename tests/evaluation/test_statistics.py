import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from genefunc.evaluation.calibration import calibration
from genefunc.evaluation.curves import precision_recall
from genefunc.evaluation.paralogs import has_close_paralog
from genefunc.evaluation.precision import PrecisionTally
from genefunc.evaluation.ranking import measures, measures_among
from genefunc.evaluation.summary import compare, group_bounds, improvements, summarise
from genefunc.model.datasets import Dataset


def sample(rng, shift=1.0, terms=12, genes=300):
    """Terms that share their genes and their errors, as a branch of the ontology does."""
    states = ((rng.random(genes) < 0.2) & (rng.random((terms, genes)) < 0.8)).astype(np.int8)
    noise = rng.normal(size=(2, 1, genes)) + 0.3 * rng.normal(size=(2, terms, genes))
    return states, (shift * states + noise).astype(np.float32)


def replicates(scores, states):
    genes = np.arange(states.shape[1])
    return measures_among(scores, genes, sparse.csr_array(states), group_bounds(len(genes)))


def test_each_replicate_equals_leaving_its_genes_out():
    states, (scores, _) = sample(np.random.default_rng(0))
    scores, bounds = scores.round(1), group_bounds(300)
    found = replicates(scores, states)
    assert found[:, 0] == pytest.approx(measures(scores, states))
    for group in range(20):
        without = states.copy()
        without[:, bounds[group] : bounds[group + 1]] = -1
        assert found[:, group + 1] == pytest.approx(measures(scores, without))


def test_intervals_cover_the_truth_and_equal_methods_rarely_differ():
    rng = np.random.default_rng(1)
    everything = pd.DataFrame(np.ones((1, 12), bool))
    intervals, p_values = [], []
    for _ in range(120):
        states, scores = sample(rng)
        both = {"a": replicates(scores[0], states), "b": replicates(scores[1], states)}
        intervals.append(summarise(both["a"], everything))
        p_values.append(compare(both)["p_value"].iloc[0])
    table = pd.concat(intervals)
    truth = table["auc"].mean()
    assert 0.88 < ((table["auc_low"] < truth) & (truth < table["auc_high"])).mean() < 1
    assert 0 < np.mean(np.array(p_values) < 0.05) < 0.12


def test_a_better_method_is_found_better():
    states, scores = sample(np.random.default_rng(2))
    both = {"a": replicates(scores[0] + states, states), "b": replicates(scores[1], states)}
    auc = compare(both).iloc[0]
    assert auc["low"] > 0 and auc["p_value"] < 0.01


def test_the_share_improved_is_of_all_process_terms():
    rows = [("svm", term, 0.7) for term in "abcd"]
    rows += [("naive_bayes", "a", 0.8), ("naive_bayes", "b", 0.6)]
    metrics = pd.DataFrame(rows, columns=["method", "term", "auc"])
    (row,) = improvements(
        metrics.assign(set="training", aspect="biological_process", optimistic=False)
    ).itertuples()
    assert (row.scored, row.improved, row.share_improved, row.published) == (2, 1, 0.25, 0.23)


def test_calibration_equals_scikit_learn():
    rng = np.random.default_rng(3)
    chances = rng.random((5, 400)).astype(np.float32)
    states = np.where(rng.random((5, 400)) < 0.1, -1, rng.random((5, 400)) < chances**2)
    observed, predicted = calibration_curve(states[states >= 0], chances[states >= 0], n_bins=10)
    bins = calibration(chances, states.astype(np.int8))
    assert bins["observed"].tolist() == pytest.approx(observed)
    assert bins["predicted"].tolist() == pytest.approx(predicted)


def test_curves_lie_on_scikit_learns():
    states, scores = sample(np.random.default_rng(4))
    states, scores = states[0], scores[0, 0].round(1)
    precision, recall, _ = precision_recall_curve(states, scores)
    best = pd.Series(precision[:-1]).groupby(recall[:-1]).max().loc[1e-9:]
    assert precision_recall(scores, states) == pytest.approx(best.reset_index().to_numpy())


def test_expected_precision_recovers_the_true_chance():
    rng = np.random.default_rng(5)
    scores = rng.normal(size=(40, 5000)).astype(np.float32)
    states = (rng.random(scores.shape) < 1 / (1 + np.exp(-2 * scores))).astype(np.int8)
    tally = PrecisionTally()
    tally.add(np.repeat("one", 40), scores, states)
    curve, probes = tally.curves(), np.array([-1.5, -0.5, 0.3, 1])
    fitted = np.interp(probes, curve["score"], curve["precision"])
    assert fitted == pytest.approx(1 / (1 + np.exp(-2 * probes)), abs=0.03)


def test_a_close_paralog_is_another_reference_gene_with_half_the_domains():
    genes = pd.Index(list("abcde"))
    members = [[1, 1, 0, 0], [1, 0, 0, 0], [1, 0, 1, 1], [0, 0, 1, 1]]
    domains = Dataset("sets", genes[:4], pd.Index(list("wxyz")), sparse.csr_array(members))
    found = has_close_paralog({"pfam": domains}, genes, np.array([1, 0, 0, 0, 1], bool))
    assert found.tolist() == [False, True, False, False, False]
