"""Every file that a bundled study or a paper reads has a public source."""

import os

import pandas as pd
import pytest

from genefunc.cli.main import main
from genefunc.papers.catalogue import PAPERS, STUDIES, Paper
from genefunc.study.load import load_study

SOURCES = pd.read_table(STUDIES / "sources.tsv", index_col="file", keep_default_na=False)


def files_of(study, data):
    return {os.path.relpath(path, data) for path in study.input_files().values()}


def test_a_missing_input_is_named_with_its_source(tmp_path, capsys):
    assert main(["reproduce", "laegreid2003", "--data", str(tmp_path)]) == 1
    message = capsys.readouterr().err
    assert "fibroblast/iyer1999_fig2.txt.gz: Iyer et al." in message
    assert "orghs_go" not in message, "it is optional"


@pytest.mark.parametrize("path", sorted(STUDIES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_bundled_study_is_valid_and_its_files_have_sources(path):
    read = load_study(path).input_files().values()
    assert {file.name for file in read} <= set(SOURCES.index.str.partition("/").levels[2])


@pytest.mark.parametrize(
    ("name", "path", "subfolder"),
    [
        ("guan2008", STUDIES / "mouse.yaml", "mouse"),
        ("guan2008", STUDIES / "yeast.yaml", "yeast"),
        ("barutcuoglu2006", PAPERS / "barutcuoglu2006/study.yaml", "yeast"),
        ("rvm_network", PAPERS / "rvm_network/study.yaml", "human"),
    ],
)
def test_a_paper_asks_for_every_file_of_its_studies(tmp_path, name, path, subfolder):
    asked = SOURCES.index[(SOURCES["needed_by"] + SOURCES["optional_for"]).str.contains(name)]
    assert files_of(Paper(name, tmp_path).study(path, subfolder), tmp_path) <= set(asked)
