"""A tiny study whose files a test replaces one at a time."""

import gzip

import numpy as np
import pandas as pd
import pytest
import yaml

from genefunc.errors import GenefuncError
from genefunc.readers.inputs import read_inputs
from genefunc.study.load import load_study

SYMBOLS = [
    "Abc1",
    "Brca2",
    "Cdk4",
    "Dlg5",
    "Egfr",
    "Fos",
    "Gata3",
    "Hk2",
    "Il6",
    "Jun",
    "nan",
    "NA",
]
IDS = [f"MGI:{9701 + n}" for n in range(len(SYMBOLS))]
A, B, C, D, E, F = IDS[:6]
ROOT, PARENT, CHILD, OTHER, FUNCTION, KINASE = (f"GO:{n:07d}" for n in range(1, 7))


def stanza(term, *tags, namespace="biological_process"):
    return "\n".join(
        [
            "[Term]",
            f"id: {term}",
            f"name: term {term[-2:]}",
            f"namespace: {namespace}",
            *tags,
            "",
            "",
        ]
    )


OBO = "".join(
    [
        "format-version: 1.2\ndata-version: releases/2020-01-01\n\n",
        stanza(ROOT),
        stanza(PARENT, f"is_a: {ROOT}"),
        stanza(CHILD, f"is_a: {PARENT} ! term 02"),
        stanza(OTHER, f"is_a: {ROOT}"),
        stanza(FUNCTION, namespace="molecular_function"),
        stanza(KINASE, f"is_a: {FUNCTION}", namespace="molecular_function"),
    ]
)


def text(*rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def gaf_row(gene, term, qualifier="", evidence="IDA", date=20190105, **cells):
    row = {
        "db": "MGI", "gene": gene, "symbol": "x", "qualifier": qualifier, "term": term,
        "reference": "PMID:1", "evidence": evidence, "source": "", "aspect": "P", "name": "",
        "synonyms": "", "type": "protein", "taxon": "taxon:10090", "date": date, "by": "MGI",
        "extension": "", "form": "",
    }  # fmt: skip
    return list((row | cells).values())


def gaf(*rows, version="2.1"):
    """Three genes have OTHER, so that there is always a term to model."""
    return f"!gaf-version: {version}\n" + text(*rows, *(gaf_row(g, OTHER) for g in IDS[7:10]))


def write(folder, files=None, **keys):
    defaults = {
        "genes.tsv": text(("gene", "symbol"), *zip(IDS, SYMBOLS, strict=True)),
        "go.obo": OBO,
        "labels.txt": gaf(),
        "base.tsv": text(("gene", "feature"), *((gene, "PF00001") for gene in IDS)),
    }
    for name, content in (defaults | (files or {})).items():
        data = content.encode() if isinstance(content, str) else content
        (folder / name).write_bytes(
            gzip.compress(data) if name.endswith(".gz") and isinstance(content, str) else data
        )
    study = {"genes": "genes.tsv", "ontology": "go.obo", "annotations": "labels.txt"} | keys
    study["datasets"] = {"base": {"kind": "sets", "path": "base.tsv"}} | keys.get("datasets", {})
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    return folder / "study.yaml"


def read(folder, files=None, **keys):
    return read_inputs(load_study(write(folder, files, **keys)))


def read_data(folder, kind, content, name="data.txt", files=None, study=None, **options):
    """The inputs with one more dataset, `data`."""
    datasets = {"data": {"kind": kind, "path": name, **options}}
    return read(folder, {name: content} | (files or {}), datasets=datasets, **(study or {}))


def frame(inputs):
    dataset = inputs.datasets["data"]
    values = dataset.values if isinstance(dataset.values, np.ndarray) else dataset.values.toarray()
    return pd.DataFrame(values, dataset.genes, dataset.features)


def cells(inputs):
    """The nonzero values of `data`, by gene and feature."""
    return {key: round(float(v), 4) for key, v in frame(inputs).stack().items() if v and v == v}


def positives(labels):
    rows, columns = labels.matrix.nonzero()
    pairs = zip(labels.genes[rows], labels.ontology.ids[columns], strict=True)
    return {(gene, term) for gene, term in pairs if gene not in IDS[7:10]}


def said(inputs, role):
    (source,) = (source for source in inputs.sources if source.role == role)
    return " ".join([source.format, source.summary, *source.notes, *source.warnings])


def dropped(inputs, role):
    rows = inputs.dropped[inputs.dropped["role"] == role]
    return dict(zip(rows["item"], rows["reason"], strict=True))


def refused(pattern):
    return pytest.raises(GenefuncError, match=pattern)
