import gzip
import re
import shutil

import networkx as nx
import pandas as pd
import pytest
from studies import PARENTS, edit_study, gene, read_rows, run_study, term, write_rows, write_study

from genefunc.cli.main import main
from genefunc.errors import GenefuncError
from genefunc.evaluation.precision import Confidence
from genefunc.export.identifiers import global_ids
from genefunc.export.selection import Selection
from genefunc.readers.inputs import read_inputs
from genefunc.readers.tables.plain import open_log
from genefunc.readers.terms.obo import read_ontology
from genefunc.report.answers import Answers
from genefunc.study.load import load_study
from genefunc.study.sources import OntologyFile

PRECISION = 0.1
VAGUE, NEGATED = term(10), term(4)
SLIM = [1, 4, 6]
UPWARD = nx.DiGraph([(term(n), term(parent)) for n in PARENTS for parent in PARENTS[n]])
GFF = (
    "##gff-version 3.1.26\n##sequence-region c 1 9\n"
    + "".join(
        f"c\tx\tgene\t1\t9\t.\t+\t.\tID=gene:{g};Name=sym{g};Alias=old{g};Ontology_term=SO:1;\n"
        f"c\tx\tmRNA\t1\t9\t.\t+\t.\tID={g}.t1;Parent=gene:{g}\n"
        f"c\tx\tCDS\t1\t9\t.\t+\t0\tParent={g}.t1\n"
        for g in map(gene, range(300))
    )
    + "##FASTA\n>c\nATGAAATAA\n"
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One term is not for annotation, one has a formula for a name, and odd genes have a NOT."""
    folder = tmp_path_factory.mktemp("export")
    study = write_study(folder, methods=["svm"], svm={"bootstraps": 5}, genes="genes.gff3.gz")
    (folder / "genes.gff3.gz").write_bytes(gzip.compress(GFF.encode()))
    obo, labels = study.parent / "go.obo", study.parent / "annotations.tsv"
    marked = obo.read_text().replace(
        "name: process 10\n", "name: x\nsubset: gocheck_do_not_annotate\n"
    )
    for number in SLIM:
        marked = marked.replace(f"id: {term(number)}\n", f"id: {term(number)}\nsubset: goslim_x\n")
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


def above(pairs):
    return {(g, higher) for g, t in pairs for higher in nx.descendants(UPWARD, t)}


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


def test_gaf_rows_are_whole_and_name_genes_that_have_the_term(export, results, expected):
    rows = read_rows(export("a.gaf", "--taxon=9606", "--assigned-by=Lab"))
    header, rows = [row[0] for row in rows if len(row) == 1], [row for row in rows if len(row) > 1]
    assert header[:2] == ["!gaf-version: 2.2", "!generated-by: Lab"]
    assert "!The probability is the share of annotated genes" in "".join(header)
    assert {(row[1], row[4]) for row in rows} == expected - above(expected)
    assert {(len(row), row[3], row[11], row[14]) for row in rows} == {
        (17, "involved_in", "protein", "Lab")
    }
    labels, is_test = results.labels(), results.genes["is_test"]
    named = [(item.split(":")[1], row[4]) for row in rows for item in row[7].split("|")]
    genes = [(g, t) for g, t in named if not g.startswith("svm-")]
    assert len(genes) > len(rows) and all(labels.at[g, t] and not is_test[g] for g, t in genes)


def test_gaf_follows_the_rules_for_particular_terms(export, results, tmp_path, monkeypatch):
    """Term 6 stands for the complexes, 9 for binding to itself, and 8 for bare binding."""
    monkeypatch.setattr("genefunc.export.gaf.SELF_BINDING", [term(9)])
    monkeypatch.setattr("genefunc.export.gaf.BINDING", term(8))
    subsets = {"complexes": [term(6)], "gocheck_obsoletion_candidate": [term(7)]}
    monkeypatch.setattr(Selection, "subset", lambda _, name: subsets[name])
    rows = [row for row in read_rows(export("a.gaf", "--taxon=1")) if len(row) > 1]
    assert {row[4] for row in rows if row[3] == "part_of"} == {term(6)}
    assert {row[4] for row in rows if row[7] == f"genefunc:{row[1]}"} - {term(12)} == {term(9)}
    assert not {row[4] for row in rows} & {term(7), term(8)}


def test_a_part_of_a_complex_is_not_a_complex(tmp_path):
    (path := tmp_path / "go.obo").write_text(
        "[Term]\nid: GO:0032991\n[Term]\nid: GO:1\nis_a: GO:0032991\nsubset: goslim_plant\n"
        "[Term]\nid: GO:2\nis_a: GO:1\n[Term]\nid: GO:3\nrelationship: part_of GO:1\n"
    )
    subsets = read_ontology(OntologyFile(path=path), open_log(path)).subsets
    assert subsets.groupby("subset")["term"].agg(list).to_dict() == {
        "complexes": ["GO:0032991", "GO:1", "GO:2"],
        "goslim_plant": ["GO:1"],
    }


@pytest.mark.parametrize(
    ("ids", "database", "whole"),
    [
        ("P12345 FBgn0000001 x", None, "UniProtKB:P12345 FB:FBgn0000001 genefunc:x"),
        ("B3GNT2 TP53 jgi|7|a", None, "genefunc:B3GNT2 genefunc:TP53 genefunc:jgi_7_a"),
        ("MGI:1 HGNC:2 3", "NCBIGene", "MGI:MGI:1 HGNC:2 NCBIGene:3"),
    ],
)
def test_ids_are_given_with_their_database(ids, database, whole):
    assert global_ids(pd.Index(ids.split()), database)["whole"].tolist() == whole.split()


def test_gff_gains_the_terms_and_loses_nothing(export, results, expected):
    path = export("a.gff3")
    lines = [line for line in path.read_text().splitlines() if not line.startswith("# ")]
    assert lines[0] == "##gff-version 3"
    found, predicted = set(), set()
    for line, before in zip(lines[1:], GFF.splitlines()[1:], strict=True):
        if line != before:
            assert "\tgene\t" in line and line.startswith(before.rstrip(";") + ",GO:")
            keys = dict(re.findall(r"(\w+)=([^;]*)", line))
            new = keys.get("predicted_term", "")
            found |= {(keys["ID"][5:], t) for t in keys["Ontology_term"].split(",")[1:]}
            predicted |= {(keys["ID"][5:], t) for t in re.findall(r"GO:\d+", new)}
    stated = expected | pairs_of(results.annotations.annotations)
    assert found == stated - above(stated) and predicted == found & expected
    path.write_text(f"A title\t\t\t\t\t\t\t\t\n{path.read_text()}")
    again = export("b.gff3", "--gff", str(path)).read_text().splitlines()
    assert [line for line in again if not line.startswith("# ")] == lines
    strict = "--min-precision", "0.999", "--force"
    anew, over = (
        export("c.gff3", *strict, *more).read_text() for more in ([], ["--gff", str(path)])
    )
    assert sorted(re.findall(r"GO:\d+", over)) == sorted(re.findall(r"GO:\d+", anew))
    assert anew.count("predicted_term") < path.read_text().count("predicted_term")


def test_a_slim_counts_each_gene_once_under_each_term(export, results, expected, tmp_path):
    known = pairs_of(results.annotations.annotations)
    known, every = known | above(known), known | above(known) | expected | above(expected)
    table = pd.read_table(export("a.tsv", "--slim")).set_index("name")
    under = {n: {g for g, t in every if t == term(n)} for n in (4, 6)}
    for n, genes in under.items():
        row = table.loc[f"process {n}"]
        assert row["genes"] == row["known"] + row["predicted"] == len(genes)
        assert row["known"] == sum(t == term(n) for _, t in known)
    has_any = {g for g, _ in every}
    assert table["genes"].tolist()[2:] == [len(has_any - under[4] - under[6]), 300 - len(has_any)]
    assert "process 6" in (tmp_path / "a.svg").read_text()
    for text in ["term\ngo_0000004\nProcess 6", "[Term]\nid: GO:4\nis_a: GO:2\n[Term]\nid: GO:6"]:
        (tmp_path / "slim.txt").write_text(text)
        own = export("b.tsv", "--slim", str(tmp_path / "slim.txt"), "--force")
        assert own.read_text() == (tmp_path / "a.tsv").read_text()
    assert not export("c.tsv", "--slim", "plant", status=1).exists()


@pytest.mark.parametrize("name", ["a.tsv", "a.cafa", "a.topgo", "a.gaf"])
def test_a_filter_keeps_the_rows_of_its_genes(export, tmp_path, capsys, name):
    wanted = set(map(gene, range(40)))
    (listed := tmp_path / "hits.txt").write_text("\n".join(f"sym{gene(n)}" for n in range(2, 40)))
    every = read_rows(export(name, "--taxon=1"))
    genes = ["--genes", str(listed), f"{gene(0)},old{gene(1)}", "nobody"]
    some = read_rows(export(name, "--taxon=1", "--force", *genes))
    rows = [row for row in every if wanted & set(row[:2])]
    assert rows and [row for row in some if len(row) > 1 and row[0] != "gene"] == rows
    said = capsys.readouterr().out
    assert "unrecognised (nobody)" in said and f"old{gene(1)} as sym{gene(1)}" in said


def test_scores_are_read_by_name(results):
    some = results.scores(terms=["Process 6", term(4)], genes=[f"sym{gene(7)}", gene(2)])
    assert some.equals(results.scores().loc[[gene(7), gene(2)], [term(6), term(4)]])
    assert results.scores(terms=[], genes=gene(1)).shape == (1, 0)
    with pytest.raises(GenefuncError, match="no gene called 'oldG0001'"):
        results.scores(genes=f"old{gene(1)}")
    with pytest.raises(GenefuncError, match="Did you mean 'process 6'"):
        results.scores(terms="proces 6")


def test_nothing_is_overwritten_or_guessed(export):
    path = export("a.tsv")
    path.write_text("mine")
    assert export("a.tsv", status=1).read_text() == "mine"
    assert export("a.tsv", "--force").read_text() != "mine"
    assert not export("a.gaf", status=1).exists()
    assert not export("b.tsv", "--method", "hier_mb", status=1).exists()


@pytest.mark.parametrize(
    "name", ["a.tsv", "a.xlsx", "a.gmt", "a.topgo", "a.cafa", "a.gaf", "a.gff"]
)
def test_no_prediction_may_reach_the_precision(export, name):
    path = export(name, "--min-precision=1", "--predicted-only", "--taxon=1")
    assert b"GO:" not in path.read_bytes()
