"""The paper's reproduction, on a generated study."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure
from pathways import network_study, write_gmt
from studies import edit_study

from genefunc.jobs.runner import run_job
from genefunc.network import models
from genefunc.papers.catalogue import Paper
from genefunc.papers.rvm_network.plan import plan_comparison
from genefunc.study.load import load_study


def test_every_published_quantity_is_measured(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "BoostedTrees", partial(models.BoostedTrees, trees=8))
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    study = network_study(tmp_path)
    # Both test sets lie where papers tell of pathways that the training set lacks.
    write_gmt(
        tmp_path / "biocarta.gmt", {f"b{n}": range(13 * n, 13 * n + 15) for n in range(14, 22)}
    )
    write_gmt(tmp_path / "nci.gmt", {f"n{n}": range(13 * n, 13 * n + 15) for n in range(16, 22)})
    files = {"pubmed": "papers.gmt", "biocarta": "biocarta.gmt", "nci": "nci.gmt"}
    pathways = (tmp_path / "pathways.gmt").read_text().splitlines()
    # The older release has the genes of the first pathway, but in two halves.
    name, note, *genes = pathways[0].split("\t")
    halves = ["\t".join([f"{name}{n}", note, *genes[n::2]]) for n in range(2)]
    (tmp_path / "older.gmt").write_text("\n".join([*halves, *pathways[1:]]))
    files["older_kegg"] = "older.gmt"
    datasets = {name: {"kind": "sets", "path": path} for name, path in files.items()}
    network = {
        "pathways": "pathways.gmt",
        "datasets": ["pubmed", "domains"],
        "negatives": "compartments",
        "compartments": "domains",
        **{"pairs": 300, "sample_size": 60, "rounds": 2},
    }
    domains = {"kind": "sets", "path": "domains.tsv"}
    datasets |= {"domains": domains, "levels": {"kind": "matrix", "path": "levels.tsv"}}
    edit_study(study, datasets=datasets, network=network)

    jobs = plan_comparison(load_study(study), Paper("rvm_network", tmp_path).published, folds=2)
    jobs.write_snapshots(tmp_path)
    for job in jobs.jobs.values():
        run_job(job, tmp_path, 1)

    table = pd.read_csv(tmp_path / jobs.parts["figures"] / "comparison.tsv", sep="\t", index_col=0)
    ours = table["ours"]
    assert ours.notna().all()
    assert table.loc["m3_biocarta_recall", "published"] == 0.857
    assert ours["kegg_pairs"] == 16 * 105 - 15
    assert ours["nci_pairs"] == 6 * 105 - 5 - 1
    # Of the 8 * 7 pairs across the halves, one also shares the next pathway.
    assert ours["pairs_joined_later"] == 8 * 7 - 1
    # About half of the pairs share a paper, which is all that M3's one feature of papers shows.
    assert ours["nci_auc"] > 0.9 > ours["m3_nci_auc"] > 0.7 > ours["publications_nci_auc"]
