"""The default method on the yeast GO benchmarks of Vens et al. (2008), run as ordinary studies.

python benchmarks/accuracy_hmc.py ARFF_FOLDER OUT [SET ...]

Fits on the training and validation genes. The measure is micro-averaged average precision on the
test genes, over every class but the roots; a class that is not modelled gets its prior.
"""

import argparse
import gzip
import io
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from sklearn.metrics import average_precision_score

from genefunc.jobs.runner import run_job
from genefunc.launch.prepare import prepare
from genefunc.store.objects import read_labels
from genefunc.store.scores import ScoreTable
from genefunc.study.load import load_study

C_HMCNN = {"cellcycle": 0.413, "derisi": 0.370, "eisen": 0.455, "gasch1": 0.436, "seq": 0.446}
ASPECTS = {
    "GO:0003674": "molecular_function",
    "GO:0005575": "cellular_component",
    "GO:0008150": "biological_process",
}
RULES = {"views", "stacked"}


def read_arff(path):
    """The table, whose last column lists the classes, and the hierarchy's (parent, child) pairs."""
    with gzip.open(path, "rt") as file:
        header, data = file.read().replace("GO", "GO:").split("@DATA")
    edges = [edge.split("/") for edge in header.split("hierarchical")[1].strip().split(",")]
    table = pd.read_csv(io.StringIO(data), header=None, na_values="?", dtype=str)
    attributes = [line for line in header.splitlines() if line.startswith("@ATTRIBUTE")]
    numeric = [column for column, line in enumerate(attributes) if line.endswith("numeric")]
    table = table.astype(dict.fromkeys(numeric, float))
    return table, pd.DataFrame(edges, columns=["parent", "child"]).query("parent != 'root'")


def obo(edges):
    parents = edges.groupby("child")["parent"].agg(list).to_dict()

    def aspect(term):
        return ASPECTS.get(term) or aspect(parents[term][0])

    return "format-version: 1.2\n" + "".join(
        f"\n[Term]\nid: {term}\nname: {term}\nnamespace: {aspect(term)}\n"
        + "".join(f"is_a: {parent}\n" for parent in parents.get(term, []))
        for term in [*ASPECTS, *parents]
    )


def write_study(source, name, folder):
    """Returns the study's file and the classes to score."""
    folder.mkdir(parents=True, exist_ok=True)
    parts = {p: read_arff(source / f"{name}_GO.{p}.arff.gz") for p in ("train", "valid", "test")}
    table, edges = pd.concat({part: pair[0] for part, pair in parts.items()}), parts["test"][1]
    table.index = pd.Index([f"{part}{number}" for part, number in table.index], name="gene")
    features = pd.get_dummies(table.iloc[:, :-1], dtype=int).add_prefix("feature_")
    features.to_csv(folder / "features.tsv", sep="\t")
    classes = table.iloc[:, -1].str.split("@").explode().rename("term")
    classes.to_csv(folder / "annotations.tsv", sep="\t")
    table.index.to_frame().to_csv(folder / "genes.tsv", index=False)
    (folder / "test.txt").write_text("\n".join(table.index[table.index.str.startswith("test")]))
    (folder / "go.obo").write_text(obo(edges))
    study = {
        "genes": "genes.tsv",
        "ontology": "go.obo",
        "annotations": "annotations.tsv",
        "datasets": {name: {"kind": "matrix", "path": "features.tsv"}},
        "evaluation": {"test_genes": "test.txt"},
        "methods": ["stacked"],
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return folder / "study.yaml", pd.Index(edges["child"].unique())


def measure(source, name, folder):
    study, classes = write_study(source, name, folder)
    out, start = folder / "results", time.process_time()
    out.mkdir(exist_ok=True)
    plan, _ = prepare(load_study(study), out)
    for job in reversed(plan.pending(out)):
        if job.rule in RULES:
            run_job(job, out, 1)
    seconds = time.process_time() - start

    stored = plan.target.inputs
    table = ScoreTable([out / shard for shard in stored["tables"]["stacked"]])
    labels = read_labels(out / stored["parts"]["labels"])
    truth, is_test = labels.columns(classes).toarray(), labels.genes.str.startswith("test")
    scores = np.tile(truth[~is_test].mean(axis=0), (is_test.sum(), 1))
    truth = truth[is_test].ravel()
    prior = average_precision_score(truth, scores.ravel())
    scores[:, classes.get_indexer(table.terms)] = table.read(table.terms).T[is_test]
    found = average_precision_score(truth, scores.ravel())
    print(f"{name:10} {prior:.3f} {C_HMCNN[name]:.3f} {found:.4f} {seconds:.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("sets", nargs="*", default=list(C_HMCNN))
    args = parser.parse_args()
    print("set, prior, C-HMCNN, stacked, CPU-s")
    for name in args.sets:
        measure(args.source, name, args.out.absolute() / name)
