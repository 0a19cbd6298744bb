"""The main paper's methods, run as a whole plan."""

import numpy as np
import pytest
import yaml
from pgmpy.readwrite import XDSLReader
from sklearn.metrics import roc_auc_score
from studies import assert_same_scores, gene, read_rows, run_study, term, write_rows, write_study

from genefunc.bayes.naive import Bins
from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.model.coded import Coded
from genefunc.store.digests import file_checksum
from genefunc.store.scores import ScoreTable


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_study(write_study(tmp_path_factory.mktemp("study"), methods=["ensemble"]))


def training_auc(results, method, name):
    known = ~results.genes["is_test"]
    return roc_auc_score(results.labels()[name][known], results.scores(method)[name][known])


def test_every_method_learns(results):
    held_out = results.metrics().query("set == 'held_out'").groupby("method")["auc"].mean()
    assert set(held_out.index) == {"svm", "hier_mb", "hier_bfs", "naive_bayes", "ensemble"}
    assert held_out.min() > 0.7


def test_the_ensemble_takes_the_best_method_of_each_term(results):
    choices = results.choices()
    assert choices["method"].nunique() > 1
    for name, chosen in choices["method"].items():
        candidates = [m for m in choices.columns[1:] if name in results.table(m).terms]
        best = max(training_auc(results, method, name) for method in candidates)
        assert training_auc(results, chosen, name) == pytest.approx(best, abs=1e-4)
        np.testing.assert_array_equal(results.scores()[name], results.scores(chosen)[name])


def test_a_term_too_small_for_a_net_keeps_the_order_of_its_svm(results):
    svm, corrected = (results.scores(method)[term(12)] for method in ("svm", "hier_mb"))
    assert corrected[svm.sort_values().index].is_monotonic_increasing
    assert corrected.between(0, 1).all()


def test_naive_bayes_adds_up_only_the_datasets_that_cover_a_gene(results):
    large = results.terms.index[results.terms["size"] > 20]
    assert results.table("naive_bayes").terms.tolist() == large.tolist()
    labels = results.labels()[large[0]].astype(int).mask(results.genes["is_test"], -1)
    expected = labels * 0.0 + np.log((labels == 1).sum() / (labels == 0).sum())
    covered = []
    for shards in results.parts["dataset_svms"].values():
        table = ScoreTable([results.folder / shard for shard in shards])
        (outputs,) = table.read(large[:1])
        bins = Bins.fit(Coded.of(outputs), labels[table.genes].to_numpy(), 10)
        expected[table.genes] += bins.log_ratios[np.digitize(outputs, bins.edges, right=True)]
        covered.append(len(table.genes))
    assert min(covered) < len(labels)
    found = results.scores("naive_bayes")[large[0]]
    np.testing.assert_allclose(found, 1 / (1 + np.exp(-expected)), rtol=1e-5)


def test_the_labels_of_test_genes_change_no_score(results, tmp_path):
    study = write_study(tmp_path, methods=["ensemble"])
    test_genes = [gene(number) for number in range(0, 300, 10)]
    rows = [row for row in read_rows(tmp_path / "annotations.tsv") if row[0] not in test_genes]
    write_rows(tmp_path / "annotations.tsv", rows + [(name, term(12)) for name in test_genes])
    changed = run_study(study)
    assert not changed.labels().equals(results.labels())
    assert_same_scores(results, changed)


def test_packing_and_threads_change_no_score(results, tmp_path):
    study = write_study(tmp_path, methods=["ensemble"], terms_per_job=4, bootstraps_per_job=10)
    packed = run_study(study, threads=3)
    assert len(packed.tables["svm"]) == 3
    assert_same_scores(results, packed)


def test_other_terms_change_no_svm(results, tmp_path):
    alone = run_study(write_study(tmp_path, methods=["ensemble"], terms={"only": [term(8)]}))
    assert alone.scores("svm").equals(results.scores("svm", term(8)))
    assert alone.scores("naive_bayes").shape == (300, 0)


def test_a_net_is_written_as_genie_reads_it(results, tmp_path):
    assert main(["net", str(results.folder), "Process 5", "--out", str(tmp_path / "net.xdsl")]) == 0
    reader = XDSLReader(str(tmp_path / "net.xdsl"))
    model, order = reader.get_model(), reader.variables
    assert model.check_model()
    assert model.has_edge("GO_0000005", "GO_0000005_output")
    assert all(order.index(cause) < order.index(effect) for cause, effect in model.edges)


def test_the_run_records_what_it_used(results):
    record = yaml.safe_load((results.folder / "provenance.yaml").read_text())
    annotations = results.folder.parent / "annotations.tsv"
    assert record["inputs"]["annotations"]["sha256"] == file_checksum(annotations)
    assert record["study"]["svm"]["bootstraps"] == 25
    assert record["versions"]["numpy"] == np.__version__


def test_asking_for_what_was_not_run_says_what_was(results):
    with pytest.raises(GenefuncError, match="This study has: ensemble"):
        results.scores("stacked")
    with pytest.raises(GenefuncError, match="GO:0000099"):
        results.scores(terms=[term(99)])
