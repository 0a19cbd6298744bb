"""Checks across files: datasets that stand apart, and features that may give labels away."""

import re
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from genefunc.errors import InputError
from genefunc.model.datasets import Dataset
from genefunc.readers.datasets.edges import HOLDS_ANSWERS
from genefunc.readers.genes.names import MIN_OVERLAP
from genefunc.readers.log import FileLog, examples
from genefunc.readers.terms.vocabulary import Vocabulary
from genefunc.study.datasets import DataFile, DatasetFile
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


def combined_scores(files: Iterable[tuple[DataFile, FileLog]]) -> Iterator[InputError]:
    """For a study that holds labels back: STRING's files that would bring them in unasked."""
    for file, log in files:
        if HOLDS_ANSWERS in log.source.warnings and not (file.value or file.channels):
            yield log.error(
                "has only STRING's combined score, which draws on curated annotations, and so on "
                "those that `evaluation` holds back. Give links.detailed or links.full instead, or "
                "accept a flattered accuracy with `value: combined_score`"
            )


def warn_of_terms(datasets: Mapping[str, Dataset], vocabulary: Vocabulary, log: FileLog) -> None:
    for name, dataset in datasets.items():
        features = dataset.features[:200].tolist()
        if 2 * sum(map(vocabulary.is_named_in, features)) > len(features):
            log.warn(f"The features of {name} are terms of the ontology, and may give these away.")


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
