"""Read and check everything that a study names."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.errors import InputError, InputErrors
from genefunc.model.datasets import Dataset
from genefunc.model.inputs import Inputs, Source
from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.study.schema import Study


def read_inputs(study: Study) -> Inputs:
    """Read a study whose files are TSV and GAF with one kind of gene ID."""
    files = {role: Path(path) for role, path in study.input_files().items()}
    if missing := [InputError(p, "no such file") for p in files.values() if not p.exists()]:
        raise InputErrors(missing)
    datasets = {n: _dataset(d.kind, Path(d.path)) for n, d in study.datasets.items()}
    if "genes" in files:
        genes = _table(files["genes"]).set_index("gene").sort_index()
    else:
        genes = pd.DataFrame(index=sorted({g for d in datasets.values() for g in d.genes}))
    tests = (
        files["evaluation.test_genes"].read_text().split() if study.evaluation.test_genes else []
    )
    genes = genes.reindex(columns=["symbol", "synonyms"], fill_value="")
    genes["is_test"] = genes.index.isin(tests)
    ontology, merged = _ontology(files["ontology"])

    def labels_of(path: Path) -> Labels:
        if ".gaf" in path.name:
            rows = _table(path, comment="!", header=None, usecols=[1, 3, 4, 6, 13], quoting=3)
            rows.columns = ["gene", "qualifier", "term", "evidence", "date"]
        else:
            rows = _table(path).reindex(
                columns=["gene", "qualifier", "term", "evidence", "date"], fill_value=""
            )
        rows["date"] = pd.to_datetime(rows["date"])
        rows["term"] = rows["term"].map(merged).fillna(rows["term"])
        kept = ~rows["qualifier"].str.contains("NOT") & ~rows["evidence"].isin(["IEA", "ND"])
        kept &= rows["term"].isin(ontology.ids) & rows["gene"].isin(genes.index)
        return Labels.of(genes.index, ontology, rows[kept])

    labels = labels_of(files["annotations"])
    later = files.get("evaluation.later_annotations")
    sizes = labels.where(~labels.annotations["gene"].isin(tests)).sizes.drop(
        ontology.roots, errors="ignore"
    )
    terms = sizes.index[sizes.between(study.terms.min_genes, study.terms.max_genes or np.inf)]
    if study.terms.only is not None:
        terms = terms[terms.isin(study.terms.only)]
    sources = [Source(role, path.name) for role, path in files.items()]
    dropped = pd.DataFrame(columns=["role", "item", "reason", "rows"])
    return Inputs(
        genes, labels, labels_of(later) if later else None, terms, datasets, sources, dropped
    )


def _table(path: Path, **options: object) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, **options)


def _ontology(path: Path) -> tuple[Ontology, dict[str, str]]:
    terms, edges, merged = {}, [], {}
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        stanzas = file.read().split("\n\n")
    for stanza in stanzas:
        if stanza.startswith("[Term]") and "is_obsolete: true" not in stanza:
            tags: dict[str, list[str]] = {}
            for line in stanza.splitlines()[1:]:
                tag, _, value = line.partition(": ")
                tags.setdefault(tag, []).append(value)
            term = tags["id"][0]
            terms[term] = tags["name"][0], tags["namespace"][0], "gocheck_do_not" in stanza
            merged.update(dict.fromkeys(tags.get("alt_id", []), term))
            edges += [(term, value.split()[0]) for value in tags.get("is_a", [])]
            edges += [
                (term, v.split()[1])
                for v in tags.get("relationship", [])
                if v.startswith("part_of ")
            ]
    table = pd.DataFrame.from_dict(terms, "index", columns=["name", "aspect", "do_not_annotate"])
    within = [(child, parent) for child, parent in edges if terms[child][1] == terms[parent][1]]
    return Ontology.from_edges(table, pd.DataFrame(within, columns=["child", "parent"])), merged


def _dataset(kind: str, path: Path) -> Dataset:
    if kind == "matrix":
        table = pd.read_csv(path, sep="\t", index_col=0).sort_index()
        return Dataset("matrix", table.index, table.columns, table.to_numpy(np.float32))
    pairs = _table(path).iloc[:, :2].set_axis(["a", "b"], axis=1)
    if kind == "network":
        pairs = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})])
    pairs = pairs.drop_duplicates()
    (rows, genes), (columns, features) = (pd.factorize(pairs[c], sort=True) for c in "ab")
    values = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)))
    return Dataset("network" if kind == "network" else "sets", genes, features, values)
