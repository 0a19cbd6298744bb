import re

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from studies import read_rows, run_study, term, write_rows, write_study

from genefunc.cli.main import main
from genefunc.evaluation.sets import evaluation_sets


def page_text(results):
    html = (results.folder / "report/index.html").read_text()
    return " ".join(re.sub(r"<[^>]*>", " ", html.split("<main>")[1].split("</main>")[0]).split())


def with_codes(folder, code, **keys):
    study = write_study(folder, methods=["logistic"], **keys)
    rows = [(*row, code) for row in read_rows(folder / "annotations.tsv")[1:]]
    write_rows(folder / "annotations.tsv", [("gene", "term", "evidence"), *rows])
    return study


def test_the_headline_leaves_out_pairs_that_rest_on_related_evidence(doubted):
    results = doubted[0].results
    labels, scores, known = results.annotations, results.scores(), results.labels()
    direct = labels.where(labels.annotations["evidence"] == "IDA").columns(known.columns)
    shown = pd.DataFrame(direct.toarray(), known.index, known.columns)
    expected = {}
    for name in known:
        ranked = results.genes["is_test"] & (shown[name] | ~known[name])
        if shown.loc[ranked, name].any():
            expected[name] = roc_auc_score(shown.loc[ranked, name], scores.loc[ranked, name])
    found = results.metrics().query("method == 'logistic'").set_index(["set", "term"])
    assert found.loc["independent", "auc"].to_dict() == pytest.approx(expected)
    lost = found.loc["held_out", "positives"].sum() - found.loc["independent", "positives"].sum()
    text, mean = page_text(results), pd.Series(expected).mean()
    assert f"{mean:.3f} mean AUC on held-out genes, with independent evidence" in text
    assert lost and f"{lost} are left out" in text and "): IPI." in text


@pytest.mark.parametrize(("origin", "is_kept"), [("interactions", False), ("expression", True)])
def test_which_evidence_is_related_depends_on_the_data(doubted, origin, is_kept):
    results = doubted[0].results
    now = results.annotations
    earlier = now.where(now.annotations["evidence"] == "IDA")
    nobody = results.training.is_test & False
    sets = evaluation_sets(earlier, now, results.training.terms, nobody, origins=[origin])
    by_name = {chosen.name: chosen for chosen in sets}
    assert by_name["independent"].cross_validated
    assert ("novel_independent" in by_name) == is_kept


@pytest.mark.parametrize(
    ("code", "reason"),
    [("", "have no evidence codes"), ("IPI", "no pair with independent evidence")],
)
def test_the_report_says_when_no_pair_is_independent(tmp_path, code, reason):
    results = run_study(with_codes(tmp_path, code))
    assert "independent" not in set(results.metrics()["set"])
    assert "may be too high" in page_text(results) and reason in page_text(results)


def test_another_tools_terms_are_never_called_known(imported, tmp_path, capsys):
    folder, text = imported.results.folder, page_text(imported.results)
    assert "Agreement with PANNZER" in text and "as agreement with PANNZER" in text
    name = imported.results.annotations.annotations.query(f"term == '{term(8)}'")["gene"].iloc[0]
    for words in ([name], [term(8)], [name, term(8)]):
        assert main(["show", str(folder), *words]) == 0
        text += capsys.readouterr().out
    assert "from PANNZER" in text and not re.search(r"\b([Kk]nown|Accuracy)\b", text)

    for kind in ("tsv", "cafa"):
        assert main(["export", str(folder), str(tmp_path / f"a.{kind}")]) == 0
    table = pd.read_table(tmp_path / "a.tsv")
    assert set(table["status"]) == {"from PANNZER", "predicted"} and {*table["evidence"]} == {"IEA"}
    scores = pd.read_table(tmp_path / "a.cafa", header=None)[2]
    assert (scores < 1).mean() > 0.5
