"""Refuse the features from which a tool derived the labels.

InterProScan's terms are a look-up from its domains, and eggNOG-mapper's from its orthologous
groups. A model that is given both learns the look-up, and seems nearly perfect.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.model.datasets import Dataset
from genefunc.readers.genes.columns import open_table, own_gene_column
from genefunc.readers.genes.exports import Export, recognise_export
from genefunc.readers.genes.names import Names
from genefunc.readers.log import FileLog
from genefunc.readers.tables.cells import exploded, rewritten
from genefunc.readers.tables.table import Table
from genefunc.study.datasets import DatasetFile
from genefunc.study.files import File, TableFile
from genefunc.study.sources import AnnotationFile

_COPIED = 0.9
"""A dataset is taken from a run if the run has this share of its gene-feature pairs."""


def features_behind_labels(
    labels: AnnotationFile,
    files: Mapping[str, DatasetFile],
    datasets: Mapping[str, Dataset],
    names: Names,
    log_of: Callable[[File], FileLog],
) -> Iterator[InputError]:
    """An error for each dataset that comes from the tool which predicted a file's terms."""
    source = log_of(labels).source
    if not source.tool:
        return
    pairs = _pairs(labels, names)
    for name, dataset in files.items():
        for file in [dataset, *dataset.plus]:
            opened = _opened(file, names)
            is_same = log_of(file).source.sha256 == source.sha256 or (
                opened and opened[1].tool.lower() == source.tool.lower()
            )
            if is_same or (name in datasets and _is_copied(datasets[name], pairs, names)):
                yield log_of(file).error(
                    f"holds the domains or groups from which {source.tool} derived the labels in "
                    f"{source.location}, so a model would only learn that look-up. Keep it with "
                    f"curated annotations, or keep {source.tool}'s terms with other data"
                )
                break


def _opened(file: TableFile, names: Names) -> tuple[Table, Export] | None:
    """A file that is an export. Its faults are for its own reader to report."""
    with suppress(InputError):
        table = open_table(file, FileLog("", file), names)
        if export := recognise_export(table):
            return table, export
    return None


def _bare(feature: str) -> str:
    """Without a prefix, a version, a taxon or a description."""
    return re.sub(r"^ko:|(\.\d+)?[@^].*|(?<=^pf\d{5})\.\d+$", "", feature.lower())


def _pairs(file: AnnotationFile, names: Names) -> pd.DataFrame:
    """The number of each `gene` of an export, with each `feature` that it lists."""
    parts = [pd.DataFrame({"gene": np.zeros(0, int), "feature": pd.Series(dtype=str)})]
    if opened := _opened(file, names):
        table, export = opened
        with suppress(InputError):
            gene = own_gene_column(table, names, export)
            rows = table.read({"gene": gene} | export.features, filtered=False)
            rows["gene"] = names.genes_of(rows["gene"])
            for column in export.features:
                listed = exploded(rows[["gene", column]], column, "[,`]")
                features = rewritten(listed[column], _bare).astype(str)
                parts.append(pd.DataFrame({"gene": listed["gene"], "feature": features}))
    return pd.concat(parts).drop_duplicates()


def _is_copied(dataset: Dataset, pairs: pd.DataFrame, names: Names) -> bool:
    if dataset.kind != "sets":
        return False
    rows, columns = dataset.values.nonzero()
    own = {
        "gene": names.ids.get_indexer(dataset.genes)[rows],
        "feature": dataset.features.map(_bare)[columns],
    }
    return len(pd.DataFrame(own).merge(pairs)) >= _COPIED * len(rows)
