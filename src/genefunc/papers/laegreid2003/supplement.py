"""The expression data of Iyer et al. (1999), and the tables of the paper's supplement."""

import re
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.learners.rules.templates import NAMES
from genefunc.model.labels import Labels
from genefunc.readers.datasets.times import parse_times
from genefunc.readers.log import FileLog
from genefunc.readers.tables.plain import read_plain
from genefunc.readers.terms.obo import read_ontology
from genefunc.store.objects import Parts
from genefunc.study.sources import OntologyFile

POINTS = 12
LATER_ANNOTATIONS, LATER_ONTOLOGY = "human/orghs_go.tsv.gz", "mouse/go-basic_2021-12-15.obo.gz"


def read_supplement(data: Path) -> Parts:
    """`genes` has a row for each gene, which `profiles`, `labels` and `later` follow."""
    folder = data / "fibroblast"
    iyer = read_plain(folder / "iyer1999_fig2.txt.gz").iloc[:, : 4 + POINTS]
    probes = np.log2(iyer.iloc[:, 4:].astype(float)).set_axis(iyer.iloc[:, 0].astype(int))
    table = {
        number: read_plain(folder / f"laegreid_table{number}_{name}.tsv.gz")
        for number, name in [
            (1, "annotations"),
            (4, "cv_auc"),
            (6, "known_predictions"),
            (9, "unknown_predictions"),
            (11, "templates"),
        ]
    }
    known = table[1][table[1].iloc[:, 5] != ""]
    annotated = known.iloc[:, 5].str.replace(r"\(GO:\d+\)", "", regex=True).str.get_dummies(", ")
    processes = annotated.columns
    rows = pd.concat([t.iloc[:, :4].set_axis(range(4), axis=1) for t in (known, table[9])])
    genes = pd.DataFrame({"gene": rows[0], "probes": rows[2], "accession": rows[3]})
    numbers = [list(map(int, re.findall(r"\d+", listed))) for listed in genes["probes"]]
    predicted = pd.concat(
        t.iloc[:, 4].str.get_dummies(", ").set_axis(t.iloc[:, 2]) for t in (table[6], table[9])
    )
    clusters = read_plain(folder / "iyer1999_probe2entrez.tsv.gz")
    first_probes = clusters.set_axis(clusters["seqno"].astype(int)).loc[[n[0] for n in numbers]]
    terms = dict(re.findall(r"(\w[^,]*)\((GO:\d+)\)", ", ".join(known.iloc[:, 5])))
    labels = np.zeros((len(genes), len(processes)), bool)
    labels[: len(known)] = annotated
    return {
        "genes": genes.assign(cluster=first_probes["Iclust"].tolist()),
        "times": pd.DataFrame({"time": list(map(str, parse_times(iyer.columns[4:])))}),
        "processes": _accuracy(table[4], processes),
        "probes": probes.to_numpy(),
        "templates": _templates(table[11], len(probes), folder),
        "profiles": np.array([probes.loc[own].mean() for own in numbers]),
        "labels": labels,
        "predicted": predicted.loc[genes["probes"], processes].to_numpy() == 1,
        "later": _later(data, first_probes["locusid"], [terms[name] for name in processes]),
    }


def _later(data: Path, genes: pd.Series, terms: list[str]) -> np.ndarray:
    """Genes by processes in curated GO annotations of 2022. All is false without those files."""
    if not ((data / LATER_ANNOTATIONS).exists() and (data / LATER_ONTOLOGY).exists()):
        return np.zeros((len(genes), len(terms)), bool)
    file = OntologyFile(path=data / LATER_ONTOLOGY)
    vocabulary = read_ontology(file, FileLog("ontology", file))
    rows = read_plain(data / LATER_ANNOTATIONS).rename(columns={"gene_id": "gene", "go_id": "term"})
    rows = rows[rows["gene"].isin(genes) & (rows["evidence"] != "IEA")]
    rows = rows.assign(term=rows["term"].map(vocabulary.live), date=pd.NaT)
    ids = pd.Index(sorted(set(genes)))
    labels = Labels.of(ids, vocabulary.ontology, rows[rows["term"].isin(vocabulary.ontology.ids)])
    return labels.columns(list(map(vocabulary.live, terms))).toarray()[ids.get_indexer(genes)]


def _templates(table: pd.DataFrame, probes: int, folder: Path) -> np.ndarray:
    """Table 11 repeats a probe's row for each of its processes."""
    cells = table.iloc[:, :-1]
    cells = cells[(cells != cells.shift()).any(axis=1)].iloc[:, 1:]
    if len(cells) != probes:
        raise InputError(folder, f"table 11 has {len(cells)} probes, and Iyer's data {probes}")
    codes = {name.replace(" ", ""): code for code, name in enumerate(NAMES)}
    return cells.map(lambda cell: codes[cell.lower()]).to_numpy(np.int8)


def _accuracy(table: pd.DataFrame, processes: pd.Index) -> pd.DataFrame:
    """Table 4 abbreviates the names of the processes."""
    rows = table.set_index(table.iloc[:, 0].str.lower())
    rows = rows.loc[[get_close_matches(p.lower(), rows.index, 1)[0] for p in processes]]
    published = rows.iloc[:, [1, 3, 4]].to_numpy(float)
    columns = ["published_auc", "published_sensitivity", "published_specificity"]
    return pd.DataFrame(published, processes, columns).reset_index(names="process")
