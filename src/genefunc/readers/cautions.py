"""Checks across files: datasets that stand apart, and features that may give labels away."""

import re
from collections.abc import Iterator, Mapping

import pandas as pd

from genefunc.errors import InputError
from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.readers.log import FileLog, counted, examples
from genefunc.readers.names import MIN_OVERLAP
from genefunc.readers.vocabulary import Vocabulary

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
            f"{examples(dataset.genes[:4])} "
            f"where they have {examples(linked[:4])}. Name the right column with `gene`, or link "
            "the IDs with a `genes` table"
        )


def warn_of_twin_ids(genes: pd.Index, log: FileLog) -> None:
    twins = genes[genes.str.lower().duplicated(keep=False)]
    if len(twins):
        shown = examples(sorted(twins, key=str.lower), 4)
        log.warn(
            f"IDs that differ only in case count as different genes ({shown}); a `genes` table "
            "would join them."
        )


def warn_of_leaks(dataset: Dataset, training: Labels, vocabulary: Vocabulary, log: FileLog) -> None:
    """Curators derive some annotations from the very kind of data that is to predict them."""
    features = dataset.features[:1000]
    if dataset.kind != "network" and 2 * sum(map(vocabulary.is_named_in, features)) > len(features):
        log.warn("Its features are terms of the ontology, so they may give the labels away.")
        return
    if dataset.kind == "network":
        codes, origin = ["IPI", "IGI", "HGI"], "interactions"
    elif dataset.kind == "matrix":
        codes, origin = ["IEP", "HEP"], "expression"
    elif features.str.match(r"(MP|HP|APO|FYPO|WBPhenotype|ZP):").any():
        codes, origin = ["IMP", "HMP"], "phenotypes"
    else:
        codes, origin = ["IEA"], "domains and the like"
    evidence = training.annotations["evidence"]
    derived = evidence[evidence.isin(codes)]
    if len(derived):
        # Below this share, the effect on any mean accuracy is slight.
        say = log.warn if len(derived) >= 0.05 * len(evidence) else log.note
        say(
            f"{len(derived) / len(evidence):.1%} of the annotations "
            f"({', '.join(sorted(set(derived)))}) were "
            f"inferred from {origin}, perhaps these. That flatters accuracy; `exclude_evidence` "
            "leaves them out."
        )


def warn_if_newer(year: int, log: FileLog) -> None:
    """Only a file's name tells its age."""
    name = log.source.location.rpartition("/")[2]
    years = [int(found) for found in re.findall(r"(?<![\d.])20[0-4]\d(?!\d)", name)]
    if version := re.search(r"protein\..*\.v(\d+)\.", name):
        years.append(_STRING_YEARS.get(version[1], 0))
    if years and max(years) > year:
        log.warn(
            f"By its name it is from {max(years)}, {counted(max(years) - year, 'year')} after the "
            "training annotations, so it may reflect the later ones."
        )
