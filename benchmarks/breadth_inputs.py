"""Write the files that breadth.py's commands name: for the example, or for a study and real data.

It runs as a process of its own, or its memory would count towards every command's.
"""

import argparse
import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy.special import expit
from update_cost import without_some_rows

from genefunc.enzyme.build import mapped_facts
from genefunc.readers.enzymes.databases import read_ec2go
from genefunc.readers.inputs import read_inputs
from genefunc.readers.tables.plain import open_log
from genefunc.study.load import load_study

CORRECTED_TERMS = 1000
TRAINING_PAIRS = 10_000
ENZYME_FILES = ["enzyme_2001-10.dat.gz", "ec2go_2020-10-09.txt.gz"]
YEAST = {
    "genes": {"path": "SGD_features.tab.gz", "where": {"feature_type": "ORF"}},
    "ontology": "go_2012-01-04.obo.gz",
    "annotations": "sgd_2011-12-24.gaf.gz",
}
RNG = np.random.default_rng(0)


def write_for_study(path: Path, folder: Path) -> dict:
    """An update, a list of genes, a slim, and noisy scores. Returns the names to ask about."""
    loaded = load_study(path)
    inputs = read_inputs(loaded)
    fewer = without_some_rows(loaded.annotations.path, folder / "fewer.gaf", seed=0)
    write_study(folder / "updated.yaml", anchored(path) | {"annotations": str(fewer)})

    labels, terms = inputs.training_labels, inputs.terms
    term = terms[np.abs(labels.columns(terms).sum(axis=0) - 50).argmin()]
    genes = labels.genes[labels.columns(pd.Index([term])).toarray().ravel()]
    (folder / "genes.txt").write_text("\n".join(genes[::2]))

    (folder / "slim.txt").write_text("\n".join(labels.sizes.nlargest(100).index))

    terms = terms[np.sort(RNG.permutation(len(terms))[:CORRECTED_TERMS])]
    truth = labels.columns(terms).toarray()
    values = expit(RNG.standard_normal(truth.shape, np.float32) - 2 + np.float32(1.5) * truth)
    pd.DataFrame(values, labels.genes, terms).reset_index().to_parquet(folder / "scores.parquet")
    labels.annotations[["gene", "term"]].to_csv(folder / "labels.tsv", sep="\t", index=False)
    return {"study": path, "ontology": loaded.ontology.path, "gene": genes[0], "term": term}


def write_side_studies(path: Path, data: Path | None, folder: Path) -> None:
    """Rules and the network, on yeast or on the example. Domains stand in for pathways."""
    if data:
        study = YEAST | {"data_folder": str(data / "yeast")}
        course, domains = {"path": "spellman1998.pcl.gz"}, "interpro_domains_intact2006.tsv.gz"
    else:
        study = anchored(path)
        tissues = pd.read_csv(path.parent / study["datasets"]["tissues"]["path"], sep="\t")
        times = ["gene", *(f"{hour}h" for hour in range(12))]
        tissues.iloc[:, :13].set_axis(times, axis=1).to_csv(folder / "course.csv", index=False)
        course, domains = {"path": str(folder / "course.csv")}, study["datasets"]["pfam"]["path"]
    study |= {"terms": {"min_genes": 20, "max_genes": 300, "aspects": "BP"}}
    rules = {"datasets": {"course": course | {"kind": "timecourse"}}, "methods": ["rules"]}
    write_study(folder / "rules.yaml", study | rules)
    network = {"datasets": {"levels": course | {"kind": "matrix"}}, "methods": ["prior"]}
    network["network"] = {"pathways": domains, "pairs": TRAINING_PAIRS}
    write_study(folder / "network.yaml", study | network)


def write_enzymes(data: Path | None, folder: Path) -> dict:
    """ENZYME or 300 invented enzymes, and a protein with each one's ligands as evidence."""
    source, ec2go = (folder / name for name in ENZYME_FILES)
    if data:
        for name in ENZYME_FILES:
            shutil.copyfile(data / "enzyme" / name, folder / name)
    else:
        numbers = [f"{1 + n % 6}.1.{1 + n % 5}.{1 + n}" for n in range(300)]
        with gzip.open(source, "wt") as entries, gzip.open(ec2go, "wt") as mapping:
            for n, ec in enumerate(numbers):
                ligands = [f"ligand{k}" for k in (n % 30, *RNG.integers(30, 200, 3))]
                reaction = "{} + {} = {} + {}".format(*ligands)
                entries.write(f"ID   {ec}\nDE   Enzyme {n}.\nCA   {reaction}.\n//\n")
                mapping.write(f"EC:{ec} > GO:activity {n} ; GO:{n:07d}\n")
    facts, _ = mapped_facts(source, read_ec2go(open_log(ec2go)))
    facts = facts[facts["factor"].isin(["substrate", "product"])]
    table = facts.set_axis(["protein", "factor", "value"], axis=1)
    table.to_csv(folder / "proteins.tsv", sep="\t", index=False)
    ligand = facts.loc[facts["factor"] == "substrate", "name"].mode()[0]
    return {"enzymes": source, "ec2go": ec2go, "ligand": ligand}


def anchored(path: Path) -> dict:
    return yaml.safe_load(path.read_text()) | {"data_folder": str(path.parent)}


def write_study(path: Path, study: dict) -> None:
    path.write_text(yaml.safe_dump(study))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("study", type=Path)
    parser.add_argument("data", type=Path, nargs="?")
    args = parser.parse_args()
    write_side_studies(args.study, args.data, args.folder)
    names = write_for_study(args.study, args.folder) | write_enzymes(args.data, args.folder)
    (args.folder / "names.json").write_text(json.dumps(names, default=str))
