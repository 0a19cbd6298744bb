"""Each page's code, in order, on the example. CONTRIBUTING.md says what happens to each kind."""

import gzip
import os
import shutil
import socket
from pathlib import Path

import pytest
import yaml
from commands import SNAKEMAKE, call
from docs.pages import PAGES, Block, blocks, inline_code
from docs.shell import check, check_snakemake, commands_in, run_or_check
from enzymes import ec2go, enzyme_dat
from snakemake.utils import update_config
from studies import ROOT

from genefunc.errors import GenefuncError
from genefunc.study.load import parse_study

EXAMPLE = ROOT / "resources/example"
INLINE_PROGRAMS = ("genefunc", "snakemake", "python", "pip", "pytest")


@pytest.fixture(scope="module")
def files(example_results, tmp_path_factory):
    """What the pages take the reader to have."""
    folder = tmp_path_factory.mktemp("files")
    shutil.copy(ROOT / "config.yaml", folder / "study.yaml")
    shutil.copy(EXAMPLE / "go.obo", folder)
    (folder / "my_hits.txt").write_text("KCNA1\nKCNA4\nKCNA5\nKCNJ2\n")
    (folder / "enzyme.dat").write_text(enzyme_dat())
    (folder / "ec2go").write_text(ec2go())
    labels = gzip.decompress((EXAMPLE / "annotations_2016-12.gaf.gz").read_bytes())
    (folder / "held_out.gaf").write_bytes(labels)
    example_results.scores("svm").iloc[:, :20].to_csv(folder / "scores.tsv", sep="\t")
    return folder


@pytest.fixture
def offline_folder(tmp_path, monkeypatch):
    for name in ("resources", "workflow"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    return tmp_path


def validate_study(text):
    study = {"ontology": "go.obo", "annotations": "a.gaf"}
    study["datasets"] = {"some": {"kind": "sets", "path": "some.tsv"}}
    keys = yaml.safe_load(text)
    if "references" in keys and "annotations" not in keys:
        del study["annotations"]
    is_dataset = all(isinstance(value, dict) and "kind" in value for value in keys.values())
    update_config(study, {"datasets": keys} if is_dataset else keys)
    parse_study(study, ".")


def save_profile(text):
    path = Path(text.splitlines()[0].removeprefix("# ~/"))
    path.parent.mkdir(parents=True)
    path.write_text(text)
    check_snakemake(["--profile", path.parent.name])


def follow(block, names):
    match block.language, block.marks:
        case _, [mark] if mark.startswith("file="):
            Path(mark.removeprefix("file=")).write_text(block.text)
        case "sh", []:
            for words, fails in commands_in(block.text):
                run_or_check(words, fails)
        case "cron", []:
            for words, _ in commands_in(block.text.split(maxsplit=5)[5]):
                check(words)
        case "python", []:
            exec(block.text, names)
        case "snakemake", []:
            Path("Snakefile").write_text(block.text)
            assert "my_analysis" in call(*SNAKEMAKE, "--dry-run", "my_analysis")
        case "yaml", []:
            validate_study(block.text)
        case "yaml", ["profile"]:
            save_profile(block.text)
        case "text" | "r", []:
            pass
        case _:
            raise AssertionError(f"nothing runs or checks a block of {block.language}")


@pytest.mark.example
@pytest.mark.parametrize("page", [page for page in PAGES if any(blocks(page))])
def test_the_blocks_of_a_page_work_in_order(page, files, example_results, offline_folder):
    shutil.copytree(files, offline_folder, dirs_exist_ok=True)
    # Links will do, since a results folder's files are replaced and never rewritten.
    shutil.copytree(example_results.folder, "results", copy_function=os.link)
    names = {}
    for block in blocks(page):
        try:
            follow(block, names)
        except BaseException as error:
            error.add_note(f"In the block at {page}:{block.line}")
            raise


@pytest.mark.parametrize("page", PAGES)
def test_commands_within_sentences_parse(page, offline_folder):
    for code in inline_code(page):
        if " " in code and any(f"{program} " in code for program in INLINE_PROGRAMS):
            for words, _ in commands_in(code):
                check(words)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "genefunc show missing PNCK"),
        ("sh", "genefunc show DIR PNCK --row 3"),
        ("sh", "genefunc run mousefunc.yaml --kores 2"),
        ("sh", "genefunc run study.yaml --profile pbs"),
        ("sh", "genefunc reproduce guan2009 --data FOLDER"),
        ("sh", "python benchmarks/missing.py"),
        ("sh", "python scripts/run_job.py --no-such-option"),
        ("sh", "pip install -e '.[tests]'"),
        ("sh", "cd somewhere && make"),
        ("yaml", "terms: {min_gene: 3}"),
        ("perl", "print 1"),
    ],
)
def test_a_wrong_or_unknown_block_fails(language, text, offline_folder):
    with pytest.raises((AssertionError, SystemExit, FileNotFoundError, GenefuncError)):
        follow(Block(language, [], text, 1), {})
