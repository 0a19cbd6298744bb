"""The reproduction, on a generated supplement."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from studies import term, write_study

from genefunc.learners.rules.templates import NAMES, Templates
from genefunc.papers.catalogue import Paper
from genefunc.papers.laegreid2003 import supplement, validation
from genefunc.papers.laegreid2003.confirmation import confirmed, strongest
from genefunc.papers.laegreid2003.plan import plan_paper

PROCESSES = {"cell cycle": 4, "transcription": 9, "transport": 10}
KNOWN, GENES = 30, 42


def write_supplement(data):
    """Gene n has the profile of process n % 3. The paper is right about every unknown gene."""
    (folder := data / "fibroblast").mkdir()

    def save(name, columns):
        pd.DataFrame(columns).to_csv(folder / f"{name}.gz", sep="\t", index=False)

    probes, names = np.arange(1, GENES + 1), np.array(list(PROCESSES))[np.arange(GENES) % 3]
    shapes = np.outer([1, -1, 0], np.linspace(0, 4, 12))
    profiles = shapes[np.arange(GENES) % 3] + np.random.default_rng(0).normal(0, 0.05, (GENES, 12))
    genes = {"symbol": [f"G{n}" for n in probes], "name": "x", "probe": probes, "accession": "A"}
    ratios = {f"E{hour}HR": 2 ** profiles[:, hour] for hour in range(12)}
    save("iyer1999_fig2.txt", {"order": probes, "a": "A", "b": "B", "c": "C", **ratios})
    save("iyer1999_probe2entrez.tsv", {"Iclust": names, "seqno": probes, "locusid": 100 + probes})
    calls = pd.DataFrame(genes | {"processes": names})
    annotated = [f"{name}({term(PROCESSES[name])})" for name in names]
    save("laegreid_table1_annotations.tsv", calls.assign(broad=annotated)[:KNOWN])
    save("laegreid_table6_known_predictions.tsv", calls[:KNOWN])
    save("laegreid_table9_unknown_predictions.tsv", calls[KNOWN:])
    accuracy = dict.fromkeys(["AUC", "SE", "SENS", "SPEC"], 0.9)
    save("laegreid_table4_cv_auc.tsv", {"process": list(PROCESSES), **accuracy})
    words = np.char.replace(NAMES, " ", "")[Templates().match(profiles, [""] * 12)]
    templates = {f"interval{n}": column for n, column in enumerate(words.T)}
    save("laegreid_table11_templates.tsv", {"gene": genes["symbol"], **templates, "class": names})
    # Term 8 lies below the cell cycle's.
    later = [term(8 if name == "cell cycle" else PROCESSES[name]) for name in names]
    save("later.tsv", {"gene_id": 100 + probes, "go_id": later, "evidence": "IDA"})


def test_the_reproduction_measures_what_it_says(tmp_path, monkeypatch, reproduce):
    write_study(tmp_path)
    write_supplement(tmp_path)
    monkeypatch.setattr(supplement, "LATER_ANNOTATIONS", "fibroblast/later.tsv.gz")
    monkeypatch.setattr(supplement, "LATER_ONTOLOGY", "go.obo")
    monkeypatch.setattr(validation, "FOLDS", 2)
    monkeypatch.setattr(validation, "REPEATS", dict.fromkeys(validation.REPEATS, 1))
    monkeypatch.setitem(validation.FOREST, "n_estimators", 3)
    ours, figures = reproduce(plan_paper(Paper("laegreid2003", tmp_path), tmp_path), tmp_path)

    assert len(list(figures.glob("*.png"))) == 7
    assert (ours["template_agreement"], ours["known_genes"]) == (1, KNOWN)
    assert ours["cv_auc"] > 0.95 and ours["cv_auc_shuffled"] < 0.7
    assert ours["unknown_published_found_among_as_many"] == ours["annotations_confirmed"] == 1
    assert ours["unknown_published_confirmed_share"] == ours["unknown_ours_confirmed_share"] == 1
    assert ours["unknown_ours_confirmed_chance"] == pytest.approx(1 / 3, abs=1e-4)
    assert len(pd.read_table(figures / "table10.tsv")) == GENES - KNOWN
    assert pd.read_table(figures / "table7.tsv").empty

    (tmp_path / "go.obo").unlink()
    assert not supplement.read_supplement(tmp_path)["later"].any()


def test_the_papers_table_gives_each_row_one_label():
    genes, labels = validation.examples(np.array([[1, 0, 1], [0, 1, 0]], bool))["row"]
    assert genes.tolist() == [0, 0, 1]
    assert labels.tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0]]


def test_chance_is_the_mean_over_all_choices_of_genes():
    later, candidates = np.array([[1, 0, 1, 1, 0], [1, 1, 1, 0, 1]], bool)[:, :, None]
    calls = strongest(np.array([[1.0], [3], [0], [9], [2]]), candidates, 2)
    assert np.flatnonzero(calls).tolist() == [1, 4]
    shares = [later[list(genes)].mean() for genes in combinations([0, 1, 2, 4], 2)]
    assert confirmed(calls, later, candidates).to_dict() == {"share": 0, "chance": np.mean(shares)}
