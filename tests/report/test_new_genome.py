import numpy as np
import pandas as pd
import pytest
from carried import RULED_OUT, THRESHOLD, run_carried
from sklearn.metrics import roc_auc_score
from studies import gene, read_rows, term

import genefunc
from genefunc.cli.main import main
from genefunc.errors import GenefuncError


def pairs_from(scores, least):
    values = scores.stack()
    return values[values >= np.float32(least)]


def exported(answers, path, *options):
    assert main(["export", str(answers.results.folder), str(path), *options]) == 0
    return read_rows(path)


def shown(capsys, answers, *words):
    status = main(["show", str(answers.results.folder), *words])
    return status, " ".join("".join(capsys.readouterr()).split())


def test_cafa_has_every_pair_from_the_threshold(new_genome, tmp_path):
    answers, _, scores = new_genome
    rows = exported(answers, tmp_path / "all.txt", "--format=cafa", "--min-precision=0.01")
    expected = pairs_from(scores, 0.01).to_dict()
    assert {(g, t): float(score) for g, t, score in rows} == pytest.approx(expected, rel=5e-3)


def test_exports_take_the_forecasts_threshold_and_the_studys_taxon(new_genome, tmp_path, capsys):
    answers, _, scores = new_genome
    expected = set(pairs_from(scores, THRESHOLD).index)
    assert expected > set(pairs_from(scores, 0.5).index)
    sets = exported(answers, tmp_path / "a.gmt")
    assert {(g, row[0]) for row in sets for g in row[2:]} == expected
    assert {(row[0], row[2]) for row in exported(answers, tmp_path / "a.tsv")[1:]} == expected
    genes = exported(answers, tmp_path / "a.topgo")
    assert {(g, t) for g, terms in genes for t in terms.split(", ")} == expected
    rows = [row for row in exported(answers, tmp_path / "a.gaf") if len(row) > 1]
    assert {(row[1], row[4]) for row in rows} < expected and rows[0][12] == "taxon:6130"
    forecast = answers.results.read("forecast", "forecast").iloc[0]
    expect = f"{forecast['precision']:.2f} and {forecast['recall']:.2f} in {forecast['aspect']}"
    assert expect in capsys.readouterr().out and expect in (tmp_path / "a.gaf").read_text()
    held = answers.results.reference.columns([rows[0][4]]).toarray().ravel()
    homologs = {item.partition(":")[2] for item in rows[0][7].split("|")}
    assert homologs <= set(answers.results.reference.genes[held])


def test_each_gene_lists_its_most_specific_terms_and_each_term_its_genes(new_genome):
    answers, _, scores = new_genome
    table = pd.read_table(answers.results.folder / "predictions.tsv")
    assert set(table["gene"]) == set(scores.index[scores.any(axis=1)]) >= {gene(299)}
    assert not table["term"].isin(RULED_OUT).any()
    ontology, listed = answers.results.annotations.ontology, table[table["assigned"]]
    for name, terms in listed.groupby("gene")["term"]:
        implied = ontology.with_ancestors(terms).ids.drop(term(1))
        assert set(implied) == set(scores.columns[scores.loc[name] >= THRESHOLD])
    assert len(listed) < len(pairs_from(scores, THRESHOLD)) / 2

    genes, column = answers.term(term(2)).candidates.set_index("gene"), scores[term(2)]
    assert set(genes.index[genes["assigned"]]) == set(column.index[column >= THRESHOLD])
    ranks = column.rank(method="min", ascending=False)
    assert genes["rank"].to_dict() == ranks[genes.index].to_dict()


def test_evidence_names_the_closest_homologs_that_have_the_term(new_genome):
    answers, hits, _ = new_genome
    reference = answers.results.reference
    for number, name in [(n, term(t)) for n in (3, 40, 299) for t in (2, 3, 10)]:
        own = hits[hits["query"] == number].sort_values("bits", ascending=False)
        own = own[reference.columns([name]).toarray()[own["subject"], 0]]
        found = answers.evidence(gene(number), name).homologs
        assert found["homolog"].tolist() == reference.genes[own["subject"][:3]].tolist()
        assert found["coverage"].tolist() == own["query_coverage"][:3].tolist()
        assert (found["holders"] == len(own)).all()
        for protein, code in zip(found["homolog"], found["evidence"], strict=True):
            rows = reference.annotations.query(f"gene == '{protein}' and evidence == '{code}'")
            assert name in reference.ontology.with_ancestors(rows["term"]).ids


def test_later_annotations_judge_the_sparse_scores(new_genome):
    answers, _, scores = new_genome
    results, later = answers.results, answers.results.later_annotations
    truth = pd.DataFrame(later.matrix.toarray(), later.genes, later.ontology.ids)
    truth = truth[later.annotated].drop(columns=term(1))
    scores = scores.reindex_like(truth).fillna(0)
    found = results.metrics().set_index("term")["auc"]
    assert len(found) == 9
    assert found.to_dict() == pytest.approx(
        {t: roc_auc_score(truth[t], scores[t]) for t in found.index}
    )

    def f(threshold):
        right, made = ((scores >= threshold) & truth).sum(axis=1), (scores >= threshold).sum(axis=1)
        precision, recall = (right / made[made > 0]).mean(), (right / truth.sum(axis=1)).mean()
        return 2 * precision * recall / (precision + recall)

    cafa = results.read("evaluation", "cafa").iloc[0]
    assert cafa["fmax"] == pytest.approx(f(cafa["fmax_threshold"]))
    assert cafa["fmax"] >= max(map(f, np.arange(0.05, 0.9, 0.05))) - 1e-9
    bins, pairs = results.read("evaluation", "calibration"), pairs_from(scores, 0.01)
    assert bins["pairs"].sum() == len(pairs)
    assert bins["pairs"] @ bins["observed"] == pytest.approx(truth.stack()[pairs.index].sum())


def test_with_nothing_to_judge_on_the_report_has_the_forecast(tmp_path, capsys):
    answers, _, scores = run_carried(tmp_path, later=False)
    assert answers.results.metrics().empty
    page = (answers.results.folder / "report/index.html").read_text()
    sizes = answers.results.reference.sizes
    specific = scores.loc[:, sizes[scores.columns] <= 0.05 * sizes.max()]
    assert "<b>0.47</b>" in page and "0.41 to 0.52" in page and "same phylum" in page
    assert f"<b>{(specific >= 0.5).any(axis=1).sum()}</b><span>genes" in page

    best = answers.predictions().iloc[0]
    for words in ([best["gene"]], [best["term"]], [best["gene"], best["term"]]):
        status, text = shown(capsys, answers, *words)
        assert status == 0 and f"{best['homolog_name']} Mus musculus" in text
    assert "not predicted" in shown(capsys, answers, gene(299), term(10))[1]
    assert "ruled out for Acropora cervicornis" in shown(capsys, answers, "process 9")[1]
    with pytest.raises(GenefuncError, match="nothing to learn a list from"):
        genefunc.predict(answers.results.folder, [gene(n) for n in range(9)])


def test_a_curated_study_gains_homologs_and_rare_terms_and_loses_absurd_ones(tmp_path, capsys):
    answers, _, scores = run_carried(tmp_path, curated=True)
    results, table = answers.results, answers.predictions()
    assert term(9) in results.training.terms and term(11) not in results.training.terms
    assert term(11) in set(table["term"]) and not table["term"].isin(RULED_OUT).any()
    assert "ruled out for" in shown(capsys, answers, term(9))[1]
    assert set(results.metrics()["term"]) <= set(results.training.terms)
    rows = exported(answers, tmp_path / "a.tsv", "--predicted-only", "--min-precision=0.02")
    new = scores[term(11)][~results.labels()[term(11)]]
    assert {row[0] for row in rows if row[2] == term(11)} == set(new.index[new >= 0.02])
    assert not {row[2] for row in rows} & set(RULED_OUT)
    for name, has_datasets in [(term(11), False), (term(10), True)]:
        best = table[(table["term"] == name) & table["homolog"].notna()].iloc[0]
        evidence = answers.evidence(best["gene"], name)
        assert evidence.homologs["homolog"][0] == best["homolog"]
        assert (evidence.datasets["dataset"][0] != "homologs") == has_datasets
