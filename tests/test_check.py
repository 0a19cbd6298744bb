from studies import edit_study, write_study

from genefunc.cli.main import main


def test_check_says_what_was_read_and_lists_what_was_dropped(tmp_path, capsys):
    study, out = write_study(tmp_path, methods=["svm"]), tmp_path / "out"
    with (tmp_path / "annotations.tsv").open("a") as file:
        file.write("=1+1\tGO:0000002\n")
    with (tmp_path / "domains.tsv").open("a") as file:
        file.write("G0001\trare\n")
    assert main(["check", str(study), "--out", str(out)]) == 0
    shown = capsys.readouterr().out
    assert "TSV, a row per gene: 300 genes by 6 columns" in shown
    assert "sets: it drops 1 set with under 3 genes." in shown
    assert "300 genes, of which 30 are held out" in shown and "11 terms" in shown
    assert [path.name for path in out.rglob("[!.]*") if path.is_file()] == ["dropped.tsv"]
    assert (
        "annotations\t'=1+1\tno dataset has the gene\t1" in (out / "check/dropped.tsv").read_text()
    )
    (out / "check/dropped.tsv").write_text("mine\n")
    with (tmp_path / "annotations.tsv").open("a") as file:
        file.write("stranger\tGO:0000002\n")
    assert main(["check", str(study), "--out", str(out)]) == 0
    assert "dropped.tsv was not written by genefunc" in capsys.readouterr().out
    assert (out / "check/dropped.tsv").read_text() == "mine\n"


def test_check_fails_with_every_fault(tmp_path, capsys):
    study = write_study(tmp_path)
    edit_study(study, ontology="gone.obo")
    (tmp_path / "links.tsv").write_text("")
    assert main(["check", str(study), "--out", str(tmp_path / "out")]) == 1
    shown = capsys.readouterr().err
    assert "gone.obo: no such file" in shown and "links.tsv: is empty" in shown
    assert not (tmp_path / "out").exists()
