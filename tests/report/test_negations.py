import shutil
from types import SimpleNamespace

import pandas as pd
import pytest
from scipy import sparse
from studies import gene, read_rows, term

import genefunc
from genefunc.cli.main import main
from genefunc.model.labels import Labels, Negations
from genefunc.model.ontology import Ontology
from genefunc.report import negations
from genefunc.store.tables import read_table, write_table

PARENTS = {"enzyme": "root", "peptidase": "enzyme", "kinase": "enzyme", "serine": "peptidase"}
PARENTS |= {"metallo": "peptidase", "trypsin": "serine"}


def resting(monkeypatch, chances, known=()):
    """What rests on a gene's NOT for `serine`, which has 3 of the 4 peptidases."""
    terms = pd.DataFrame({"name": "", "aspect": "f"}, ["root", *PARENTS])
    edges = pd.DataFrame(PARENTS.items(), columns=["child", "parent"])
    ontology, genes = Ontology.from_edges(terms, edges), pd.Index(list("abcdefghix"))
    pairs = [*zip("abcdefghi", ["trypsin"] * 3 + ["metallo"] + ["kinase"] * 5, strict=True)]
    rows = pd.DataFrame([*pairs, *(("x", name) for name in known)], columns=["gene", "term"])
    negated = pd.DataFrame({"gene": ["x"], "term": "serine", "evidence": "IKR"})
    rows = rows.assign(evidence="IDA", date=pd.NaT)
    labels = Labels.of(genes, ontology, rows, Negations.of(ontology, negated))
    table = pd.DataFrame([chances], ["x"]).reindex(index=genes, columns=ontology.ids).fillna(0)
    monkeypatch.setattr(negations, "probable_pairs", lambda *_: sparse.csr_array(table))
    monkeypatch.setattr(negations, "confidence_of", lambda *_: SimpleNamespace(is_known=True))
    monkeypatch.setattr(negations, "is_offered", lambda *_: ontology.ids.isin(chances))
    results = SimpleNamespace(annotations=labels)
    return set(ontology.ids[negations.resting_on_negations(results, "any")["term"]])


PSEUDOENZYME = {"enzyme": 0.97, "peptidase": 0.95, "serine": 0.9, "trypsin": 0.8, "metallo": 0.02}


@pytest.mark.parametrize(
    ("chances", "known", "expected"),
    [
        (PSEUDOENZYME, [], {"enzyme", "peptidase"}),
        (PSEUDOENZYME | {"kinase": 0.7}, [], {"peptidase"}),
        (PSEUDOENZYME | {"metallo": 0.6}, [], set()),
        (PSEUDOENZYME, ["kinase"], {"peptidase"}),
        ({"enzyme": 0.9, "peptidase": 0.15, "serine": 0.1}, [], {"peptidase"}),
        ({"enzyme": 0.97, "peptidase": 0.95}, [], {"enzyme", "peptidase"}),
    ],
)
def test_an_ancestor_goes_only_if_nothing_else_supports_it(monkeypatch, chances, known, expected):
    assert resting(monkeypatch, chances, known) == expected


def shown(capsys, folder, *words):
    assert main(["show", str(folder), *words]) == 0
    return capsys.readouterr().out


def test_a_not_is_shown_for_the_gene_the_term_and_the_pair(doubted, capsys):
    answers, pseudo = doubted
    folder = answers.results.folder
    assert answers.gene(pseudo).known.empty
    statuses = answers.gene(pseudo).negated.set_index("term")["status"].to_dict()
    assert statuses[term(4)] == statuses[term(8)] == statuses[term(13)] == "NOT"
    assert "NOT" in shown(capsys, folder, pseudo)
    for name in map(term, (4, 8, 13)):
        assert answers.term(name).negated["gene"].tolist() == [pseudo]
        assert pseudo not in answers.term(name).candidates["gene"].tolist()
        assert f"{pseudo} NOT" in " ".join(shown(capsys, folder, name).split())
        heading = shown(capsys, folder, pseudo, name).split("\n\n")[0]
        assert "): NOT\n" in heading and "IKR" in heading
        assert "probability" not in heading and "rank" not in heading


def test_a_ruled_out_gene_takes_no_rank(doubted):
    answers, pseudo = doubted
    new = ~answers.results.labels()[term(8)]
    assert answers.results.scores()[term(8)][new].idxmax() == pseudo
    assert answers.term(term(8)).candidates["rank"].min() == 1


def test_what_rests_on_a_not_is_in_no_list_or_export(doubted, tmp_path, capsys):
    answers, pseudo = doubted
    folder, gone = answers.results.folder, set(map(term, (2, 4, 7, 8)))
    assert answers.results.scores().at[pseudo, term(2)] > 0.5
    assert "nothing else supports" in shown(capsys, folder, pseudo, term(2))
    listed = pd.read_table(folder / "predictions.tsv").query("gene == @pseudo")
    assert gone.isdisjoint(listed["term"])
    for kind in ("tsv", "gmt", "clusterprofiler", "topgo", "cafa", "gaf"):
        path = tmp_path / f"all.{kind}"
        assert main(["export", str(folder), str(path), "--min-precision=0.2", "--taxon=1"]) == 0
        lines = [" ".join(row) for row in read_rows(path) if pseudo in row]
        assert not any(name in line for name in gone for line in lines)


def test_predict_marks_a_candidate_that_has_a_not(doubted):
    answers, pseudo = doubted
    members = answers.results.labels()[term(8)]
    candidates = genefunc.predict(answers.results.folder, members.index[members]).candidates
    marked = candidates[candidates["gene_negations"] != ""].set_index("gene")["gene_negations"]
    assert marked.to_dict() == {pseudo: "NOT process 4; NOT term 13"}


def test_a_folder_of_format_1_has_its_negations_from_the_dropped_rows(tmp_path, capsys):
    from stored.archive import HERE, TERM

    shutil.unpack_archive(HERE / "format-1.tar.xz", tmp_path)
    folder = tmp_path / "study/results"
    before = genefunc.open_answers(folder)
    best = before.term(TERM).candidates.query("not known")["gene"].iloc[0]
    # Format 1 listed no negated pair.
    last = before.results.scores()[TERM].idxmin()
    path = before.results.part("sources") / "dropped.parquet"
    row = {"role": "annotations", "reason": "the annotation is negated by NOT", "rows": 1}
    items = [f"{best} {term(6)}", f"{last} {TERM}", f"{gene(1)} GO:9"]
    rows = pd.DataFrame([row | {"item": item} for item in items])
    write_table(path, pd.concat([read_table(path), rows]))

    assert "): NOT\n" in shown(capsys, folder, last, TERM)
    assert {*genefunc.open_answers(folder).term(TERM).negated["gene"]} == {best, last}
    assert main(["export", str(folder), str(tmp_path / "a.gmt"), "--min-precision=0.01"]) == 0
    assert all(best not in row for row in read_rows(tmp_path / "a.gmt") if row[0] == TERM)
