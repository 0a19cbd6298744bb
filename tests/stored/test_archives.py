"""Today's code opens the results folders of every format that has been released."""

import json
import shutil

import pandas as pd
import pytest
from stored.archive import HERE, TERM, main, summarise
from studies import read_rows, run_jobs, run_study, write_rows

import genefunc
from genefunc.cli.main import main as genefunc_command
from genefunc.store.folders import FORMAT

FORMATS = sorted(path.name.removesuffix(".tar.xz") for path in HERE.glob("*.tar.xz"))


@pytest.fixture(params=FORMATS)
def name(request):
    return request.param


@pytest.fixture
def expected(name):
    return json.loads((HERE / f"{name}.json").read_text())


@pytest.fixture
def folder(name, tmp_path):
    shutil.unpack_archive(HERE / f"{name}.tar.xz", tmp_path)
    return tmp_path / "study/results"


def printed(capsys, *arguments):
    assert genefunc_command(list(map(str, arguments))) == 0
    return capsys.readouterr().out


def test_an_archive_is_never_replaced(tmp_path):
    (archive := tmp_path / f"format-{FORMAT}.tar.xz").write_text("released")
    with pytest.raises(SystemExit, match="exists"):
        main(tmp_path)
    assert archive.read_text() == "released"


def test_python_finds_what_was_stored(folder, expected):
    found = summarise(folder)
    for name, values in expected.items():
        assert found[name] == pytest.approx(values, nan_ok=True), name


def test_show_prints_a_term_a_gene_and_a_pair(folder, expected, capsys):
    best = next(iter(expected["candidates"]))
    assert best in printed(capsys, "show", folder, TERM)
    assert next(iter(expected["predicted"])) in printed(capsys, "show", folder, best)
    findings = genefunc.open_answers(folder).findings(outcome="confirmed")
    assert findings["term"][0] in printed(capsys, "show", folder, "--outcome", "confirmed")
    assert findings["confirmed_later"].all()
    # The last gene is explained from the stored datasets, since the report does not list it.
    last = genefunc.open_results(folder).scores()[TERM].idxmin()
    for gene in (best, last):
        evidence = printed(capsys, "show", folder, gene, TERM)
        assert all(word in evidence for word in (gene, *expected["evidence"]))


def test_predict_finds_the_other_half_of_a_term(folder, expected, tmp_path, capsys):
    genes = expected["labels"][TERM].split()
    (tmp_path / "hits.txt").write_text("\n".join(genes[::2]))
    printed(capsys, "predict", folder, tmp_path / "hits.txt", "--no-annotations", "--out", tmp_path)
    leading = pd.read_table(tmp_path / "candidates.tsv")["gene"][: len(genes)]
    assert leading.isin(genes).sum() > len(genes[1::2]) / 2


def test_export_writes_the_known_and_the_predicted(folder, expected, tmp_path, capsys):
    least = sorted(expected["candidates"].values())[-3] - 1e-4
    printed(capsys, "export", folder, tmp_path / "sets.gmt", "--min-precision", least)
    sets = {term: set(genes) for term, _, *genes in read_rows(tmp_path / "sets.gmt")}
    predicted = {gene for gene, chance in expected["candidates"].items() if chance >= least}
    assert sets[TERM] == predicted | set(expected["labels"][TERM].split())
    printed(capsys, "export", folder, tmp_path / "a.gaf", "--min-precision", least, "--taxon", 1)
    assert predicted <= {row[1] for row in read_rows(tmp_path / "a.gaf") if len(row) == 17}


def test_net_writes_the_terms_net(folder, tmp_path, capsys):
    printed(capsys, "net", folder, TERM, "--out", tmp_path / "net.xdsl")
    assert TERM.replace(":", "_") in (tmp_path / "net.xdsl").read_text()


def test_a_rerun_builds_on_the_folder(folder, expected, capsys):
    study, best = folder.with_name("study.yaml"), next(iter(expected["candidates"]))
    annotations = folder.with_name("annotations.tsv")
    write_rows(annotations, [*read_rows(annotations), (best, TERM)])
    assert run_study(study, folder).labels().at[best, TERM]
    printed(capsys, "prune", folder)
    assert run_jobs(study, folder) == []
    assert summarise(folder)["methods"].keys() >= expected["methods"].keys()
    confirmed = genefunc.open_answers(folder).changes()["confirmed"]
    assert confirmed.set_index(["gene", "term"]).index.tolist().count((best, TERM)) == 1


def test_the_current_format_has_an_archive():
    assert f"format-{FORMAT}" in FORMATS, "run: PYTHONPATH=tests python tests/stored/archive.py"
