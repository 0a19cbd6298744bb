import shutil

import pandas as pd
import pytest
from studies import edit_study, gene, read_rows, run_study, term, write_rows, write_study

from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.evaluation.precision import Confidence
from genefunc.readers.inputs import read_inputs
from genefunc.report.answers import Answers
from genefunc.study.load import load_study

PRECISION = 0.1
VAGUE, NEGATED = term(10), term(4)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One term is not for annotation, one has a formula for a name, and odd genes have a NOT."""
    study = write_study(tmp_path_factory.mktemp("export"), methods=["svm"], svm={"bootstraps": 5})
    obo, labels = study.parent / "go.obo", study.parent / "annotations.tsv"
    marked = obo.read_text().replace(
        "name: process 10\n", "name: x\nsubset: gocheck_do_not_annotate\n"
    )
    obo.write_text(marked.replace("process 3", '"=1+1" x'))
    rows = [(*row, "") for row in read_rows(labels)[1:]]
    negations = [(gene(n), NEGATED, "NOT") for n in range(1, 300, 2)]
    write_rows(labels, [("gene", "term", "qualifier"), *rows, *negations])
    return run_study(study)


@pytest.fixture(scope="module")
def expected(results):
    """The new pairs that reach the precision, found pair by pair."""
    curves, table = results.read("evaluation", "precision"), results.table()
    confidence = Confidence(results.traits["svm"], curves, table, results.terms["size"])
    chances = results.scores().apply(lambda scores: confidence(scores.name, scores.to_numpy()))
    new = ((chances >= PRECISION) & ~results.labels()).stack()
    pairs = set(new.index[new])
    negated = {(g, t) for g, t in pairs if int(g[1:]) % 2 and t in (NEGATED, term(7), term(8))}
    vague = {pair for pair in pairs if pair[1] == VAGUE}
    assert negated and vague
    resting = Answers(results).resting
    above = results.genes.index[resting["gene"]], results.annotations.ontology.ids[resting["term"]]
    return pairs - negated - vague - set(zip(*above, strict=True))


@pytest.fixture
def export(results, tmp_path):
    def exported(name, *options, status=0):
        path = tmp_path / name
        arguments = [str(results.folder), str(path), f"--min-precision={PRECISION}", *options]
        assert main(["export", *arguments]) == status
        return path

    return exported


def pairs_of(table):
    return set(zip(table["gene"], table["term"], strict=True))


def test_tables_hold_the_known_and_the_predicted_as_text(export, results, expected):
    for table in (pd.read_csv(export("a.tsv"), sep="\t"), pd.read_excel(export("a.xlsx"))):
        predicted = table[table["status"] == "predicted"]
        assert pairs_of(predicted) == expected
        assert predicted["precision"].between(PRECISION, 1).all()
        assert pairs_of(table[table["status"] == "known"]) == pairs_of(
            results.annotations.annotations
        )
        assert set(table["name"][table["term"] == term(3)]) == {'\'"=1+1" x'}


def test_enrichment_formats(export, results, expected):
    direct = expected | pairs_of(results.annotations.annotations)
    topgo = read_rows(export("map.txt", "--format", "topGO"))
    assert {(g, t) for g, terms in topgo for t in terms.split(", ")} == direct
    sets = {row[0]: set(row[2:]) for row in read_rows(export("a.gmt"))}
    in_sets = {(g, t) for t, genes in sets.items() for g in genes}
    assert direct <= in_sets and sets[term(7)] <= sets[term(4)] <= sets[term(2)]
    assert term(1) not in sets and "\t'\"=1+1" in export("names.gmt").read_text()
    table = pd.read_csv(export("t2g.tsv", "--format", "clusterprofiler"), sep="\t")
    assert table.columns[:2].tolist() == ["term", "gene"] and pairs_of(table) == in_sets
    only = read_rows(export("b.gmt", "--predicted-only"))
    assert {(g, row[0]) for row in only for g in row[2:]} == expected


def test_cafa_scores_are_in_range_and_hide_the_test_genes_labels(export, results, expected):
    rows = read_rows(export("a.cafa"))
    assert expected <= {(g, t) for g, t, _ in rows}
    assert all(0 < float(score) <= 1 and len(score.lstrip("0.")) <= 3 for *_, score in rows)
    certain = {g for g, _, score in rows if score == "1"}
    assert certain and not results.genes["is_test"][list(certain)].any()


@pytest.mark.parametrize("name", ["a.gaf", "a.tsv"])
def test_predictions_never_return_as_labels(export, results, expected, tmp_path, name):
    path = export(name, "--taxon", "10090", "--predicted-only")
    study = (
        shutil.copytree(results.folder.parent, tmp_path / "copy", ignore=lambda *_: ["results"])
        / "study.yaml"
    )
    file = {"path": str(path)}
    edit_study(study, annotations=file | {"evidence": "IEA"})
    labels = read_inputs(load_study(study)).labels
    assert pairs_of(labels.annotations) <= expected
    assert all(labels.columns([t])[labels.genes.get_loc(g), 0] for g, t in list(expected)[:20])
    edit_study(study, annotations=file)
    with pytest.raises(GenefuncError, match=r"no annotation is left.*IEA"):
        read_inputs(load_study(study))


def test_nothing_is_overwritten_or_guessed(export):
    path = export("a.tsv")
    path.write_text("mine")
    assert export("a.tsv", status=1).read_text() == "mine"
    assert export("a.tsv", "--force").read_text() != "mine"
    assert not export("a.gaf", status=1).exists()
    assert not export("b.tsv", "--method", "hier_mb", status=1).exists()


@pytest.mark.parametrize("name", ["a.tsv", "a.xlsx", "a.gmt", "a.topgo", "a.cafa", "a.gaf"])
def test_no_prediction_may_reach_the_precision(export, name):
    path = export(name, "--min-precision=1", "--predicted-only", "--taxon=1")
    assert b"GO:" not in path.read_bytes()
