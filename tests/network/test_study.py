"""The network as a stage of a study."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pathways import CHAIN, network_study, write_gmt
from studies import edit_study, gene, read_rows, run_jobs, run_study, write_rows

from genefunc.errors import GenefuncError
from genefunc.launch.prepare import prepare
from genefunc.pipeline import make_plan
from genefunc.readers.inputs import read_inputs
from genefunc.report.left_out import kept, left_out
from genefunc.store.objects import read_dataset
from genefunc.study.load import load_study


def read(study):
    return read_inputs(load_study(study))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    study = network_study(folder, methods=["propagation"], as_dataset="learned")
    edit_study(study, preprocessing={"min_nonzeros": 6})
    return run_study(study)


def test_edges_join_genes_of_pathways_that_it_never_saw(results):
    edges = results.network()
    numbers = edges[["source", "target"]].map(lambda name: int(name[1:]))
    unlisted = numbers[(numbers["source"] > 210) & (numbers["target"] < 286)]
    assert len(unlisted) > 100
    assert (unlisted["target"] - unlisted["source"] < 15).mean() > 0.9
    assert edges["probability"].is_monotonic_decreasing
    shared = [any({*pair} <= {*genes} for genes in CHAIN.values()) for pair in numbers.to_numpy()]
    assert edges["shares_pathway"].tolist() == shared


def test_published_files_and_dataset_hold_the_same_edges(results):
    edges = results.network()
    table = pd.read_csv(results.folder / "network/edges.tsv", sep="\t")
    graph = nx.read_graphml(results.folder / "network/network.graphml")
    assert graph.number_of_edges() == len(table) == len(edges)
    found = [graph[a][b]["probability"] for a, b in table[["source", "target"]].to_numpy()]
    np.testing.assert_allclose(found, edges["probability"], rtol=1e-3)
    dataset = read_dataset(results.folder / results.parts["raw_datasets"]["learned"])
    assert dataset.values.nnz == 2 * len(edges)
    assert "learned" in results.parts["graphs"]


def test_the_report_counts_what_preprocessing_drops_of_the_learned_network(results):
    assert "datasets.learned" in set(left_out(results)["role"])
    assert kept(results).keys() == {source.role for source in results.sources}


def network_jobs(study):
    loaded = load_study(study)
    return make_plan(read_inputs(loaded), loaded, study.parent / "results").parts["network"]


@pytest.mark.parametrize(("keys", "sees_labels"), [({"as_dataset": "learned"}, False), ({}, True)])
def test_labels_reach_only_a_network_that_is_no_dataset(tmp_path, keys, sees_labels):
    study = network_study(tmp_path, **keys)
    before, rows = network_jobs(study), read_rows(tmp_path / "annotations.tsv")
    write_rows(tmp_path / "annotations.tsv", [*rows, (gene(10), "GO:0000012")])
    assert network_jobs(study) == before, "a test gene's label reached the network"
    write_rows(tmp_path / "annotations.tsv", [*rows, (gene(11), "GO:0000012")])
    assert (network_jobs(study) != before) == sees_labels


@pytest.mark.parametrize(
    ("rename", "cause"),
    [
        (None, "is the annotation file"),
        (lambda term: f"known ({term})", "terms of the ontology"),
        (lambda term: f"PROCESS_{int(term[3:])}", "terms of the ontology"),
        (lambda term: f"set{term[-2:]}", "under other names"),
    ],
)
@pytest.mark.parametrize("role", ["pathways", "extra_datasets"])
def test_a_dataset_network_refuses_what_is_made_from_labels(tmp_path, rename, cause, role):
    file = {"kind": "sets", "path": "copy.tsv" if rename else "annotations.tsv"}
    keys = {role: file if role == "pathways" else {"copy": file}}
    study = network_study(tmp_path, as_dataset="learned", **keys)
    if rename:
        rows = read_rows(tmp_path / "annotations.tsv")[1:]
        write_rows(tmp_path / "copy.tsv", [("gene", "set"), *((g, rename(t)) for g, t in rows)])
    with pytest.raises(GenefuncError, match=cause):
        read(study)


def test_a_users_own_edges_are_not_replaced(tmp_path):
    study, out = load_study(network_study(tmp_path)), tmp_path / "out"
    (out / "network").mkdir(parents=True)
    (out / "network/edges.tsv").write_text("mine")
    for _ in range(2):
        with pytest.raises(GenefuncError, match=r"edges\.tsv was not written by genefunc"):
            prepare(study, out)
    prepare(study.model_copy(update={"network": None}), out)


APART = {f"path{n}": range(15 * n, 15 * n + 15) for n in range(8)}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"sets": dict(list(CHAIN.items())[:3])}, "pathways.gmt: too few pathways: 3"),
        ({"sets": APART, "model": "m3"}, "pathways.gmt: .* too few distant pairs.*unshared"),
        ({"negatives": "compartments"}, "different compartments"),
        ({"leave_out": "nowhere"}, "has no pathway nowhere"),
        ({"datasets": ["level"]}, "network.datasets names level"),
        ({"as_dataset": "links"}, "a dataset has already"),
        ({"as_dataset": "learned", "go_similarity": True}, "must not be made from the labels"),
        ({"as_dataset": "learned", "negatives": "compartments"}, "must not be made from"),
    ],
)
def test_bad_input_is_named(tmp_path, keys, cause):
    with pytest.raises(GenefuncError, match=cause):
        read(network_study(tmp_path, **keys))


def test_a_feature_that_is_missing_everywhere_is_named(tmp_path):
    study = network_study(tmp_path)
    write_gmt(tmp_path / "papers.gmt", {f"paper{n}": range(220 + n, 240 + n) for n in range(50)})
    with pytest.raises(GenefuncError, match=r"papers.gmt: .* missing for every pair"):
        read(study)

    study = network_study(tmp_path, go_similarity=False, datasets=["levels"])
    header, *rows = read_rows(tmp_path / "levels.tsv")
    rows = [[*row[:3], *["NA"] * 4] if n < 220 else row for n, row in enumerate(rows)]
    write_rows(tmp_path / "levels.tsv", [header, *rows])
    with pytest.raises(GenefuncError, match="'levels: correlation' is missing for every"):
        run_jobs(study, tmp_path / "results", rules={"pair_features", "pair_model"})


@pytest.mark.parametrize("name", ["01100", "1100", "path:hsa01100", "Metabolic pathways"])
def test_overview_maps_are_left_out_and_counted(tmp_path, name):
    study = network_study(
        tmp_path, {**CHAIN, name: range(120), "hsa04110": range(5), "WP1200": [1, 2]}
    )
    inputs = read(study)
    assert set(inputs.network.pathways.features) == {*CHAIN, "hsa04110", "WP1200"}
    assert inputs.dropped.set_index("item").loc[name, "rows"] == 120

    edit_study(study, network={"pathways": "pathways.gmt", "overview_maps": True})
    source = next(one for one in read(study).sources if one.role == "network.pathways")
    assert "alone supplies" in source.warnings[0]
