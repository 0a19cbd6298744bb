import gzip
import shutil

import pandas as pd
import pytest
import yaml
from commands import GENEFUNC, NOTHING_TO_DO, call
from proteomes import NUCLEUS, write_proteome_study
from studies import edit_study, read_rows, run_jobs

import genefunc
from genefunc.cli import run as run_command
from genefunc.cli.main import main
from genefunc.launch import annotate
from genefunc.launch.prepare import prepare
from genefunc.study.load import load_study

LOCAL = ["--reference", "reference.faa", "reference.tsv", "--ontology", "go.obo"]


@pytest.fixture
def plans(tmp_path, monkeypatch):
    """Commands stop once they have planned, in a folder that holds a study's files."""
    write_proteome_study(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GENEFUNC_CACHE", str(tmp_path / "cache"))
    made = []

    def plan(args):
        made.append(prepare(load_study(args.study), args.out)[0])
        return 0

    monkeypatch.setattr(run_command, "run", plan)
    return made


def annotated(out, *options):
    return main(["annotate", "proteins.faa", "--taxon", "7070", "--out", out, *options])


def test_the_study_says_what_was_chosen_and_is_never_lost(plans, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(shutil, "which", lambda _: "/bin/diamond")
    assert annotated("out", *LOCAL) == 0
    study = tmp_path / "out" / "study.yaml"
    keys = yaml.safe_load(study.read_text())
    assert (keys["search"], keys["proteins"]) == ("diamond", str(tmp_path / "proteins.faa"))
    assert "://" not in study.read_text()
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert annotated("out", *LOCAL) == 0
    assert load_study(study).search == "embedded"

    edit_study(study, seed=3)
    assert annotated("out", *LOCAL) == 1
    assert "has been edited" in capsys.readouterr().err
    assert load_study(study).seed == 3


def as_uniprot_text(folder, left_out="nothing"):
    rows, lines = read_rows(folder / "reference.tsv"), []
    for entry in (folder / "reference.faa").read_text().split(">")[1:]:
        name, taxon, sequence = entry.split()
        if name != left_out:
            lines += [f"ID   {name}", f"AC   {name};", f"OX   NCBI_TaxID={taxon[3:]};"]
            lines += [f"DR   GO; {t}; F:x; {code}:DB." for gene, t, code in rows if gene == name]
            lines += ["SQ   SEQUENCE", f"     {sequence}", "//"]
    return gzip.compress("\n".join([*lines, ""]).encode(), mtime=0)


def test_the_default_reference_is_fetched_once_and_refreshed_by_update(
    plans, server, tmp_path, monkeypatch
):
    monkeypatch.setattr(annotate, "SWISS_PROT", f"{server.url}/uniprot_sprot.dat.gz")
    monkeypatch.setattr(annotate, "GO", server.url)
    server.files = {
        "sprot": [as_uniprot_text(tmp_path)],
        "go-basic": [(tmp_path / "go.obo").read_bytes()],
        "computed": [f"[Term]\nid: {NUCLEUS}\nrelationship: RO:0002162 NCBITaxon:2759\n".encode()],
        "groupings": [b"[Term]\nid: NCBITaxon_Union:0000004\nunion_of: NCBITaxon:2\n"],
    }

    def model(plan):
        return next(name for name, job in plan.jobs.items() if job.rule == "reference_model")

    (tmp_path / "genome.fna").write_text(">contig\nACGTTGCA\n")
    assert main(["annotate", "genome.fna", "--taxon", "7070"]) == 1 and not server.requests
    assert annotated("first") == annotated("second") == 0
    assert len(server.requests) == 4
    copies = [file for file in (tmp_path / "first" / "downloads").iterdir() if "sprot" in file.name]
    assert [file.resolve().is_relative_to(tmp_path / "cache") for file in copies] == [True]

    server.files["sprot"] = [as_uniprot_text(tmp_path, left_out="fly_0_0")]
    assert main(["update", "first/study.yaml"]) == 0
    requests = len(server.requests)
    assert annotated("second") == annotated("third") == 0
    assert len(server.requests) == requests
    first, second, updated, pinned, third = map(model, plans)
    assert first == second == pinned != updated == third


@pytest.mark.skipif(not shutil.which("diamond"), reason="DIAMOND is not installed")
def test_diamond_finds_the_same_homologs(tmp_path):
    pairs = []
    for search in "diamond", "embedded":
        study = write_proteome_study(tmp_path / search, search=search, methods=["best_hit"])
        run_jobs(study, study.parent / "out")
        hits = genefunc.open_results(study.parent / "out").folder.glob("store/*/*/hits.parquet")
        pairs.append(pd.read_parquet(next(hits)).value_counts(["query", "subject"]).index)
    assert set(pairs[0]) == set(pairs[1]) and len(pairs[0]) == 180


@pytest.mark.example
def test_the_example_runs_and_leaves_its_reference_for_others(tmp_path):
    command = [*GENEFUNC, "annotate", "example", "--search", "embedded", "--cores", "2"]
    call(*command, cwd=tmp_path, GENEFUNC_CACHE="lab")
    assert NOTHING_TO_DO in call(*command, cwd=tmp_path, GENEFUNC_CACHE="lab")
    results = genefunc.open_results(tmp_path / "results")
    # Catechol O-methyltransferase, whose rodent homologs have this activity.
    assert results.scores(terms=["GO:0008168"]).idxmax().item() == "P21964"
    assert any((tmp_path / "lab").glob("*-reference_model-*"))
