import io

import pandas as pd
import pytest
from handmade import text

from genefunc.cli.main import main


@pytest.fixture(scope="module")
def saved(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "model"
    assert enzyme("build", files[0], "--ec2go", files[1], "--out", folder) == 0
    return folder


def enzyme(*arguments):
    return main(["enzyme", *map(str, arguments)])


def test_each_piece_is_shown_and_drawn(saved, tmp_path, capsys, monkeypatch):
    (tmp_path / "hits.csv").write_text("likelihood,term\n4,1.1.3\n1,other\n")
    monkeypatch.setattr("sys.stdin", io.StringIO("\nCofactor = fad @ 90%\n"))
    pieces = "substrate=ethanol", "metal!=Zn", f"likelihood={tmp_path / 'hits.csv'}", "-"
    assert enzyme("ask", saved, *pieces, "--top", 1, "--plot", tmp_path / "steps.svg") == 0
    out = capsys.readouterr().out
    steps = [line.split(":")[0] for line in out.splitlines() if line.startswith("After")]
    labels = "substrate=ethanol", "metal!=zinc", "hits.csv", "cofactor=FAD@0.9"
    assert steps == [f"After {label}" for label in labels]
    assert out.split("After")[-1].splitlines()[2].split()[0] == "1.1.3.2"
    assert "Observe next" in out and "Enzyme 1.1.3.2" in (tmp_path / "steps.svg").read_text()


def test_long_and_wide_tables_give_what_python_gives(saved, tmp_path):
    from genefunc import open_enzyme_model

    (tmp_path / "long.tsv").write_text(
        text(
            ("Protein", "Factor", "Value", "Present", "Reliability"),
            ("=P1", "substrate", "ATP", "yes", ""),
            ("P2", "cofactor", "FAD", "", 0.8),
            ("=P1", "metal", "zinc", "no", ""),
            ("=P1", "metal", "Mg2+", "TRUE", 1),
        )
    )
    (tmp_path / "wide.csv").write_text(
        "id,substrates,metal,cofactor\n=P1,ATP,!Zn; Mg,\nP2,,,FAD@0.8\n"
    )
    for name in ("long.tsv", "wide.csv"):
        assert enzyme("table", saved, tmp_path / name, "--out", tmp_path / f"{name}.out") == 0
    long, wide = (pd.read_table(tmp_path / f"{name}.out") for name in ("long.tsv", "wide.csv"))
    pd.testing.assert_frame_equal(long, wide)
    assert long.loc[0, ["protein", "ec", "ec_class"]].tolist() == ["'=P1", "2.7.1.1", "2.7.1"]
    expected = open_enzyme_model(saved).belief().observe("cofactor", "FAD", reliability=0.8)
    assert long["probability"][3:].tolist() == pytest.approx(
        expected.posterior(3)["probability"], 1e-3
    )


def test_unknown_ligands_stop_a_table_or_are_listed(saved, tmp_path, capsys):
    table, out = tmp_path / "proteins.tsv", tmp_path / "out.tsv"
    table.write_text(text(("protein", "substrate"), ("P1", "ATP"), ("P2", "glucos")))
    assert enzyme("table", saved, table, "--out", out) == 1 and not out.exists()
    assert "line 3: No enzyme has the substrate 'glucos'" in capsys.readouterr().err
    assert enzyme("table", saved, table, "--out", out, "--skip-unknown") == 0
    assert "substrate=glucose" in pd.read_table(out)["unknown"].iloc[-1]
    table.write_text(text(("protein", "substrate", "subtrate"), ("P1", "ATP", "glucose")))
    assert enzyme("table", saved, table, "--out", out, "--force") == 1
    assert "(subtrate) is not understood" in capsys.readouterr().err


def test_nothing_is_overwritten(saved, files, capsys):
    assert enzyme("build", files[0], "--ec2go", files[1], "--out", saved) == 1
    assert enzyme("table", saved, files[0], "--out", files[1]) == 1
    assert capsys.readouterr().err.count("exists") == 2
