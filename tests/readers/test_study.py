import pytest
from handmade import refused

from genefunc.study.load import load_study

STUDY = "ontology: go.obo\nannotations: a.gaf\ndatasets:\n  d: {kind: sets, path: d.tsv}\n"


def loaded(folder, content):
    (folder / "study.yaml").write_text(content)
    return load_study(folder / "study.yaml")


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("method: [svm]", "line 5: unknown key 'method'; did you mean 'methods'"),
        ("min_genes: 4", "line 5: .*it belongs under terms"),
        ("  e: {kind: graph, path: e}", "line 5: datasets.e.kind: should be 'sets', 'matrix'"),
        ("  e: {kind: sets}", "the key datasets.e.path is missing"),
        ("  e: {kind: sets, path: e, fill: 0}", "fill does not apply to a dataset of kind sets"),
        ("  e: {kind: matrix, path: e, plus: {path: f, at_least: 1}}", "at_least does not apply"),
        ("  ../e: {kind: sets, path: e}", "a dataset's name takes"),
        ("  d: {kind: sets, path: e}", "line 5: d was already given on line 4"),
        ("\tseed: 1", "indent with spaces"),
        ("genes: ftp://127.0.0.1/genes", "only http and https"),
        ("seed: x\nterms: {min_genes: 0}", "(?s)line 5: seed.*line 6: terms.min_genes"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, more, cause):
    with refused(cause):
        loaded(tmp_path, STUDY + more)


def test_paths_start_from_the_study_or_its_data_folder(tmp_path):
    assert loaded(tmp_path, STUDY).ontology.path == tmp_path / "go.obo"
    study = loaded(tmp_path, STUDY + "data_folder: data")
    assert study.datasets["d"].path == tmp_path / "data" / "d.tsv"
