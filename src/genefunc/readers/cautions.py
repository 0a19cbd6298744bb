"""Checks across files: datasets that stand apart, and features that may give labels away."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from genefunc.errors import InputError
from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.restatement import restated_terms
from genefunc.readers.genes.names import MIN_OVERLAP
from genefunc.readers.log import FileLog, examples
from genefunc.study.datasets import DatasetFile
from genefunc.study.files import File

_STRING_YEARS = {"10": 2015, "11": 2019, "12": 2023}


def strangers(
    datasets: Mapping[str, Dataset], annotated: pd.Index, logs: Mapping[str, FileLog]
) -> Iterator[InputError]:
    """With no gene table: the datasets that no chain of shared IDs links to the annotations."""
    linked, apart = annotated, dict(datasets)

    def overlaps(genes: pd.Index) -> bool:
        return bool(genes.isin(linked).sum() >= MIN_OVERLAP * min(len(genes), len(linked)))

    while joining := [name for name, dataset in apart.items() if overlaps(dataset.genes)]:
        for name in joining:
            linked = linked.union(apart.pop(name).genes)
    for name, dataset in apart.items():
        yield logs[name].error(
            "shares almost no gene IDs with the other inputs. It has "
            f"{examples(dataset.genes[:4])} where they have {examples(linked[:4])}. Name the right "
            "column with `gene`, or link "
            "the IDs with a `genes` table"
        )


def restated(
    dataset: Dataset,
    views: tuple[Labels, Labels, Labels | None],
    is_test: np.ndarray,
    terms: pd.Index | None,
    log: FileLog,
) -> Iterator[InputError]:
    """A dataset that is the annotations under other names would predict them perfectly.

    `views` are the training labels, all labels and the later ones. `terms` are the only ones that
    count, for a dataset that may hold others.
    """
    training, labels, later = views
    everyone = np.ones(len(is_test), bool)
    for known, among in [(training, ~is_test), (labels, everyone), (later, everyone)]:
        if known and len(same := restated_terms(dataset, known, among, terms)):
            shown = examples(f"{name} is {term}" for name, term in same[:4].items())
            advice = "" if terms is not None else ", unless `keep_terms` and `terms` set them apart"
            yield log.error(
                f"restates the annotations: most of its sets hold just the genes of a term "
                f"({shown}). The labels would predict themselves, so leave it out{advice}"
            )
            return


def warn_if_newer(datasets: Mapping[str, DatasetFile], year: int, log: FileLog) -> None:
    newer = [name for name, file in datasets.items() if max(map(_year, [file, *file.plus])) > year]
    if newer:
        log.warn(
            f"By their file names, some datasets ({examples(newer, 6)}) are newer than the "
            f"training annotations of {year}. They may reflect these later ones, which flatters "
            "accuracy."
        )


def _year(file: File) -> int:
    name = file.location.rpartition("/")[2]
    if version := re.search(r"protein\..*\.v(\d+)\.", name):
        return _STRING_YEARS.get(version[1], 0)
    return max(map(int, re.findall(r"(?<![\d.])20[0-4]\d(?!\d)", name)), default=0)
