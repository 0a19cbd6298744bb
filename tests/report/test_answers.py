import csv

import numpy as np
import pandas as pd
import pytest
from studies import gene, run_study, term, write_study

import genefunc
from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.report.answers import Answers


def test_candidates_are_the_best_scored_new_genes(answers):
    scores, known = answers.results.scores()[term(10)], answers.results.labels()[term(10)]
    answer = answers.term("Process 10")
    new = answer.candidates[~answer.candidates["known"]].set_index("gene")
    ranks = scores[~known].rank(method="min", ascending=False)
    assert new["rank"].to_dict() == ranks[new.index].to_dict()
    assert new["rank"].tolist() == sorted(ranks)[: len(new)] and len(new) >= 100
    assert new["score"].tolist() == pytest.approx(scores[new.index].tolist(), abs=1e-6)
    assert set(answer.candidates.query("known")["gene"]) == set(known.index[known])
    assert answer.expected_precision[10] == pytest.approx(new["probability"][:10].mean())


def test_a_gene_lists_no_known_term_as_new_and_no_term_after_its_ancestor(answers):
    known, ontology = answers.results.labels(), answers.results.annotations.ontology
    seen = 0
    for name in known.index[:40]:
        terms = answers.gene(name).predicted["term"]
        assert not known.loc[name, terms].any()
        at = ontology.ids.get_indexer(terms)
        assert not np.tril(ontology.ancestors[at][:, at].toarray(), -1).any()
        seen += len(terms)
    assert seen > 20


def test_the_net_has_the_svms_auc_before_and_the_methods_after(answers):
    net = answers.term(term(7)).net.set_index(["method", "member"]).loc["hier_mb", term(7)]
    chosen = answers.results.choices().loc[term(7)]
    assert net.tolist() == pytest.approx([chosen["svm"], chosen["hier_mb"]], abs=1e-3)


def test_evidence_names_the_planted_domain_and_known_neighbours(answers, hostile):
    candidates = answers.term(term(10)).candidates
    test_genes = answers.genes.index[answers.genes["is_test"]]
    known = set(candidates.query("known")["gene"]) - set(test_genes)
    found = [answers.evidence(name, term(10)) for name in candidates["gene"][:8]]
    assert any(hostile["domain"] in evidence.features["feature"].tolist() for evidence in found)
    for evidence in found:
        assert set(evidence.neighbours["gene"]) <= known - {evidence.prediction["gene"]}
        assert evidence.datasets["share"].sum() == pytest.approx(1, abs=0.03)


def test_a_term_too_small_for_the_datasets_svms_has_evidence_too(answers):
    large, small = (
        answers.evidence(answers.term(term(n)).candidates["gene"][0], term(n)) for n in (10, 12)
    )
    assert large.datasets["effect"][0] > 90 and small.datasets["effect"].isna().all()
    assert small.datasets["share"].sum() == pytest.approx(1, abs=0.03)


def test_evidence_made_on_demand_equals_the_stored(answers):
    stored = answers.listed.query("not known").iloc[[3]]
    found, kept = (
        answers.explanations.of_unlisted(stored),
        answers.explanations.of_listed(stored.index[0]),
    )
    assert len(kept["effects"]) and found.keys() == kept.keys()
    for kind, table in found.items():
        assert table.equals(kept[kind].reset_index(drop=True)), kind


def test_unannotated_genes_have_one_prediction_each(answers):
    table = answers.unannotated()
    assert len(table) > 10 and table["gene"].is_unique
    assert not answers.results.labels().loc[table["gene"]].any(axis=None)


def test_predictions_are_ranked_new_and_safe_in_a_spreadsheet(answers, hostile):
    with (answers.results.folder / "predictions.tsv").open(newline="") as file:
        table = pd.DataFrame(csv.DictReader(file, delimiter="\t"))
    known = answers.results.labels()
    about = (answers.results.folder / "predictions.README.txt").read_text()
    assert answers.event in " ".join(about.split())
    assert table["probability"].astype(float).is_monotonic_decreasing
    assert not any(known.at[pair] for pair in zip(table["gene"], table["term"], strict=True))
    assert set(table.loc[table["term"] == term(9), "term_name"]) == {"'" + hostile["term"]}
    assert set(table.loc[table["gene"] == gene(0), "symbol"]) == {"'" + hostile["symbol"]}


def test_changes(answers, withheld):
    changes = answers.changes()
    direct = changes["annotations"].set_index("change")[["gene", "term"]]
    assert sorted(direct.loc["gained"].to_numpy().tolist()) == sorted(withheld)
    assert direct.loc["lost"].tolist() == [gene(7), term(12)]
    confirmed = changes["confirmed"]
    assert set(confirmed.query(f"term == '{term(10)}'")["gene"]) == {name for name, _ in withheld}
    counts = changes["confirmation"].set_index("ranks")
    # Each annotation counts once, however many of its ancestors were predicted too.
    assert counts["confirmed"].sum() == confirmed["most_specific"].sum() == len(withheld)
    assert len(confirmed) > len(withheld)
    summary = changes["summary"].iloc[0]
    lacking = (~answers.results.labels()[term(10)]).sum() + len(withheld)
    assert summary["by_chance"] == pytest.approx(len(withheld) * 10 / lacking)
    assert summary["confirmed"] == counts.at["1-10", "confirmed"] and summary["beats_chance"]
    assert summary["before"] != summary["now"] and "annotations.tsv" in summary["before"]
    assert len(changes["risers"]) and not (changes["risers"]["earlier_rank"] <= 10).any()


def test_the_top_list_has_a_gene_once_in_an_aspect_and_a_family_once_for_a_term(answers):
    findings, ontology = answers.findings(), answers.results.annotations.ontology
    pairs = findings.assign(symbol=findings["members"].str.split(", ")).explode("symbol")
    assert len(pairs) == findings["genes"].sum() > len(findings)
    assert not pairs.duplicated(["symbol", "aspect"]).any()
    assert findings["informativeness"].is_monotonic_decreasing

    # The table's own columns lead to the same pairs.
    table = answers.predictions().query("folded_into == '' and informativeness > 0")
    best = table.sort_values("informativeness").drop_duplicates(["gene", "aspect"], keep="last")
    assert {*zip(best["symbol"], best["term"], strict=True)} == {
        *zip(pairs["symbol"], pairs["term"], strict=True)
    }
    folded = answers.predictions().query("folded_into != ''")
    below, above = (ontology.ids.get_indexer(folded[name]) for name in ("folded_into", "term"))
    assert ontology.ancestors[below, above].all()

    family = findings.query("family != ''").iloc[0]
    domains = pd.read_table(answers.results.folder.with_name("domains.tsv")).to_numpy()
    holders = answers.genes["symbol"][domains[domains[:, 1] == family["family"], 0]]
    assert {*family["members"].split(", ")} <= {*holders}


def test_filters(answers):
    whole = answers.findings()
    least, most = whole["probability"].median(), int(whole["term_genes"].median())
    kept = answers.findings(min_probability=least, max_genes=most, aspect="BP")
    assert (kept["least_probability"] >= least).all() and 0 < kept["term_genes"].max() <= most
    candidates = answers.term(term(10), unannotated=True).candidates.query("not known")
    assert set(candidates["gene_annotations"]) == {0}


def test_a_terms_accuracy_is_ordered_by_what_its_positives_vouch_for(answers):
    table = answers.accuracy().set_index("term")
    metrics = answers.results.metrics().query("method == 'ensemble' and set == 'held_out'")
    assert table["positives"].to_dict() == metrics.set_index("term")["positives"].to_dict()
    assert table["auc_low"].is_monotonic_decreasing and (table["auc_low"] < table["auc"]).all()
    with pytest.raises(GenefuncError, match="It has: held_out"):
        answers.accuracy("later_annotations")


def test_a_synonym_is_said_to_be_one(answers):
    assert answers.gene("alpha").note.endswith("It is a synonym of Sym1.")
    assert answers.term('tenth "step"').note.endswith("It is a synonym of process 10.")
    assert answers.gene("sym1").note == answers.term("GO_0000010").note == ""


@pytest.mark.parametrize("query", ["G0001", "g0001", "Sym1", " SYM1 ", "Alpha"])
def test_a_gene_is_found_by_id_symbol_or_synonym(answers, query):
    assert answers.gene(query).id == gene(1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["twin"], "several meanings"),
        (["proc"], "Did you mean"),
        (["nothing", "here"], "no gene or term called 'nothing here'"),
        ([""], "no gene or term"),
        ([term(1)], "has no predictions"),
        (["Sym1000", term(10)], "no gene called 'Sym1000'. Did you mean"),
        (["--aspect", "colour"], "no aspect of this study"),
        (["--outcome", "confirmed"], "need `later_annotations`"),
    ],
)
def test_show_says_why_it_cannot_answer(answers, capsys, words, message):
    assert main(["show", str(answers.results.folder), *words]) == 1
    assert message in capsys.readouterr().err


def test_show_prints_genes_terms_and_evidence(answers, capsys):
    best = answers.unannotated().iloc[0]
    for words, expected in [
        ([best["symbol"]], best["term"]),
        (["-n", "50", best["symbol"]], "includes"),
        ([], answers.findings()["term"][0]),
        (["--unannotated", "--unfolded"], best["gene"]),
        (["process", "10"], "Precision to expect in the top 50"),
        ([best["gene"], best["term"]], f"rank {best['rank']} among the new genes"),
    ]:
        assert main(["show", str(answers.results.folder), *words]) == 0
        printed = capsys.readouterr().out
        assert expected in printed and answers.event in " ".join(printed.split())


@pytest.mark.parametrize("method", ["svm", "naive_bayes", "propagation", "prior"])
def test_any_method_alone_gives_a_report_with_nothing_held_out(tmp_path, method):
    results = run_study(write_study(tmp_path, methods=[method], evaluation={}))
    answers = genefunc.open_answers(results.folder)
    assert f"<b>{method}</b>" in (results.folder / "report/index.html").read_text()
    assert len(answers.term(term(2)).candidates) > 100
    assert answers.evidence(gene(5), term(2)).prediction["gene"] == gene(5)
    with pytest.raises(GenefuncError, match="no earlier run"):
        answers.changes()


def test_a_method_that_scores_no_term_still_gives_a_report(tmp_path):
    study = write_study(tmp_path, methods=["naive_bayes"], naive_bayes={"min_genes": 999})
    answers = genefunc.open_answers(run_study(study).folder)
    assert answers.predictions().empty and answers.gene(gene(1)).predicted.empty
    with pytest.raises(GenefuncError, match="has no predictions"):
        answers.term(term(2))


def test_a_merged_term_is_no_change_and_is_found_by_its_old_id(tmp_path):
    study = write_study(tmp_path, methods=["logistic"])
    run_study(study)
    obo, old, new = tmp_path / "go.obo", term(10), term(99)
    obo.write_text(obo.read_text().replace(f"id: {old}\n", f"id: {new}\nalt_id: {old}\n"))
    answers = Answers(run_study(study))
    changes = answers.changes()
    assert [len(changes[name]) for name in ("annotations", "confirmed", "risers")] == [0, 0, 0]
    assert answers.term(old).id == new


def test_the_probability_is_explained_for_the_default_method(tmp_path, answers):
    results = run_study(write_study(tmp_path, methods=["logistic", "degree"]))
    pages = [(one.folder / "report/index.html").read_text() for one in (results, answers.results)]
    assert ["It is not calibrated" in page for page in pages] == [True, False]
