"""Build a dataset from its files."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from genefunc.model.datasets import Dataset
from genefunc.readers.datasets import matrices, networks, sets
from genefunc.readers.datasets.entries import Content
from genefunc.readers.datasets.formats.catalogue import Reader, named_reader
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.origins import describe_origins
from genefunc.readers.log import examples

Part = tuple[Any, OpenFile]
"""What one file gives to its dataset."""


@dataclass(frozen=True)
class Kind:
    """How a kind of dataset reads a table of no named format, makes any file's content its own,
    and joins that of its files."""

    read_plain: Reader
    finish: Callable[[Any, OpenFile], Content]
    join: Callable[[Sequence[Part], pd.Index], Dataset]


_KINDS = {
    "sets": Kind(sets.read_plain, sets.finish, sets.join),
    "network": Kind(networks.read_plain, networks.finish, networks.join),
    "matrix": Kind(matrices.read_plain, matrices.finish, matrices.join),
    "timecourse": Kind(matrices.read_plain, matrices.finish_timecourse, matrices.join_timecourse),
}


def read_part(data: OpenFile, are_terms: Callable[[pd.Index], np.ndarray] | None) -> Part:
    """`are_terms` marks the names of the terms that the dataset is to predict."""
    kind, file = _KINDS[data.dataset.kind], data.file
    content = kind.finish((named_reader(data) or kind.read_plain)(data), data)
    if are_terms:
        content = _without_terms(content, are_terms, data)
    origins = set(file.origin or data.dataset.origin or data.origins or ["unknown"])
    # No statement makes a file that draws on curated annotations independent of them.
    origins |= data.origins & {"literature"}
    data.log.source.origins = sorted(origins | ({"sequence"} if file.orthologs else set()))
    data.log.note(describe_origins(data.log.source.origins))
    # A table holds on to its first block of text.
    return content, replace(data)


def _without_terms(
    content: Content, are_terms: Callable[[pd.Index], np.ndarray], data: OpenFile
) -> Content:
    """Features that are terms of the ontology would hand a learner its labels, test genes' too."""
    names, log = content.feature_names(), data.log
    if names.empty or not (marked := are_terms(names)).any():
        return content
    if data.dataset.keep_terms:
        log.warn("Its features are terms of the ontology, and may give the labels away.")
        data.origins.add("literature")
        return content
    why = "would give the labels away; `keep_terms: true` uses them all the same"
    if marked.all():
        raise log.error(f"its features ({examples(names)}) are terms of the ontology, and {why}")
    log.warn(
        f"Left out {marked.sum():,} of its {len(names):,} features ({examples(names[marked])}). "
        f"Terms of the ontology {why}."
    )
    return content.without(names[marked], log, "the feature is a term of the ontology")


def assemble(parts: Sequence[Part], ids: pd.Index) -> Dataset:
    """Join the parts. `ids` gives each gene's number its ID."""
    dataset = _KINDS[parts[0][1].dataset.kind].join(parts, ids)
    origins = {origin for _, data in parts for origin in data.log.source.origins}
    known = ChainMap(*(data.titles for _, data in parts))
    features = dataset.features.tolist() if known else []
    titles = {name: known[key] for name in features if (key := name.casefold()) in known}
    return replace(dataset, origins=tuple(sorted(origins)), titles=titles)
