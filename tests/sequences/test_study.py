"""Studies with references, from their files to their results."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from proteomes import CYTOSOL, FAMILIES, NUCLEUS, function_of, write_proteome_study
from studies import edit_study, run_jobs, run_study, term, write_rows, write_study

import genefunc
from genefunc.store import cache
from genefunc.store.plan import Plan

GENES = [f"g{family}" for family in range(FAMILIES)]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = write_proteome_study(tmp_path_factory.mktemp("beetle"), proteins_per_job=5)
    results = run_study(study)
    cache.share(Plan.load(results.folder), results.folder)
    return study, results


def rules_run(study, out):
    return [job.rule for job, _ in run_jobs(study, out)]


def test_each_method_finds_each_familys_function(finished):
    results = finished[1]
    assert results.methods == ["stacked", "homology", "best_hit"]
    assert len(results.parts["hits"]) == 3
    functions = [function_of(family) for family in range(FAMILIES)]
    for method in results.methods:
        scores = results.scores(method, functions)
        assert scores.loc[GENES].idxmax(axis=1).tolist() == functions
        assert scores.loc["g99"].max() < 0.5


def test_another_study_adopts_the_prepared_reference_and_obeys_its_own_taxon(finished, tmp_path):
    study = write_proteome_study(tmp_path, taxon=909932)
    ran = rules_run(study, tmp_path / "results")
    assert "reference_model" not in ran and ran.count("embedded_search") == 1
    assert finished[1].scores().loc["g0", NUCLEUS] > 0.5
    scores = genefunc.open_results(tmp_path / "results").scores()
    assert NUCLEUS not in scores and scores.loc["g1", CYTOSOL] > 0.5


def test_leaving_out_a_taxon_needs_a_new_model_but_no_new_search_of_the_reference(
    finished, tmp_path
):
    own = {"proteins": "reference.faa", "annotations": "reference.tsv", "without_taxa": [7227]}
    study = write_proteome_study(tmp_path, references={"own": own})
    ran = rules_run(study, tmp_path / "results")
    assert "reference_model" in ran and ran.count("embedded_search") == 1
    results = genefunc.open_results(tmp_path / "results")
    assert 7227 not in set(results.read("reference", "proteins")["taxon"])


def test_adding_a_dataset_searches_and_transfers_nothing_again(finished, tmp_path):
    study = shutil.copytree(finished[0].parent, tmp_path / "copy") / "study.yaml"
    write_rows(study.parent / "sets.tsv", [(f"g{n}.t1", f"D{n % 3}") for n in range(FAMILIES)])
    edit_study(study, datasets={"domains": {"kind": "sets", "path": "sets.tsv"}})
    ran = rules_run(study, study.parent / "results")
    assert "own_data" in ran and not {"embedded_search", "carry_over", "homology"} & set(ran)
    scores = genefunc.open_results(study.parent / "results").scores()
    assert scores.equals(finished[1].scores()), "thirteen genes can show no dataset to be of use"
    ranked = genefunc.predict(study.parent / "results", ["g0", "g3", "g6"]).candidates
    assert ranked["gene"][0] == "g9"


def test_annotations_without_datasets_judge_the_references_on_independent_evidence(tmp_path):
    rows = [
        (name, NUCLEUS, code) for name, code in zip(GENES[::2], ["IMP", "ISS"] * 3, strict=True)
    ]
    rows += [(name, CYTOSOL, "IMP") for name in GENES[1::2]]
    study = write_proteome_study(tmp_path, taxon=4932, annotations="own.tsv")
    write_rows(tmp_path / "own.tsv", [("gene", "term", "evidence"), *rows])
    answers = genefunc.open_answers(run_study(study).folder)
    accuracy = answers.term(NUCLEUS).accuracy.query("method == 'homology'").set_index("set")
    assert accuracy.loc["independent", ["positives", "auc"]].tolist() == [3, 1]
    assert answers.evidence("g0", function_of(0)).homologs["homolog"].str.contains("_0_").all()
    best = answers.predictions().iloc[0]
    first = answers.evidence(best["gene"], best["term"]).datasets.iloc[0]
    assert first["dataset"] == "homologs" and not best["beyond_sequence"]
    assert NUCLEUS not in answers.gene("g0").predicted["term"].tolist()


def test_constraints_bind_a_curated_study(tmp_path):
    keys = {"taxon": "Escherichia coli", "taxon_constraints": "never_in_taxon.tsv"}
    study = write_study(tmp_path, methods=["prior"], **keys)
    write_rows(tmp_path / "never_in_taxon.tsv", [(term(9), "NCBITaxon:2")])
    results = run_study(study)
    assert set(results.scores().columns) == {term(n) for n in range(2, 12)} - {term(9)}
    provenance = yaml.safe_load((results.folder / "provenance.yaml").read_text())
    assert "taxon_constraints.1" in provenance["inputs"]


def test_a_cache_survives_rivals_damage_and_folders_that_cannot_be_written(tmp_path, monkeypatch):
    (blocked := tmp_path / "file").touch()
    monkeypatch.setenv(cache.VARIABLE, f"{blocked / 'cache'}:{tmp_path / 'lab'}")

    def add(_=None):
        return cache.add("entry", lambda folder: (folder / "a").write_text("sound"), {})

    with ThreadPoolExecutor(4) as pool:
        (entry,) = set(pool.map(add, range(8)))
    assert list((tmp_path / "lab").iterdir()) == [entry]
    (entry / "a").write_text("wrong")
    assert cache.find("entry") is None
    assert (add() / "a").read_text() == "sound"
