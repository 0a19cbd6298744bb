"""A study's inputs once they are read, with every identifier resolved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from genefunc.model.datasets import Dataset
from genefunc.model.labels import Labels
from genefunc.model.origins import Origin


@dataclass
class Source:
    """What one input file was taken to be, and what became of its content.

    Attributes
    ----------
    role
        Its key in the study, such as `annotations` or `datasets.pfam`.
    location
        The path or URL as the study gives it.
    summary
        What was kept, in a few words: "15,675 genes by 3,810 sets".
    notes
        A sentence for each thing that was dropped, mapped or transformed, with its count.
    warnings
        A sentence for each thing that may mislead the user.
    origins
        For a file of data that predicts the labels: what it was made from.
    tool
        For annotations that a program predicted, its name, such as `eggNOG-mapper`.
    """

    role: str
    location: str
    format: str = ""
    release: str = ""
    sha256: str = ""
    summary: str = ""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tool: str = ""
    origins: list[Origin] = field(default_factory=list)


def study_origins(sources: Iterable[Source]) -> set[Origin]:
    """What all of a study's data was made from. Results of format 1 do not say."""
    return {origin for source in sources for origin in source.origins} or {"unknown"}


@dataclass(frozen=True)
class NetworkInputs:
    """What a functional network learns from. `datasets` give the features of gene pairs."""

    pathways: Dataset
    datasets: dict[str, Dataset]
    compartments: Dataset | None


@dataclass(frozen=True)
class ReferenceInputs:
    """All of a study's references as one.

    Attributes
    ----------
    proteins
        Indexed by sorted ID, with the columns `name`, `description`, `taxon`, `species` and
        `sequence`. Those that the study leaves out are here too, so that studies share a search.
    labels
        Of the proteins that the study uses.
    """

    proteins: pd.DataFrame
    labels: Labels


@dataclass(frozen=True)
class LanguageModel:
    """An ESM-2 model. `checksum` covers its `files`, which are by name."""

    files: dict[str, Path]
    checksum: str
    width: int
    layers: int


@dataclass(frozen=True)
class ReadyVectors:
    """A row for each of the study's proteins, and for each used one of the reference's, or NaN."""

    proteins: np.ndarray
    reference: np.ndarray


@dataclass(frozen=True)
class SequenceInputs:
    """What labels are carried over from, and to.

    Attributes
    ----------
    proteins
        Indexed by the sorted IDs of the genes that have one, with the columns `protein`,
        `description`, `length`, `taxon` and `sequence`.
    terms
        The sorted IDs of the terms to score.
    lineages
        Each `taxon` of a protein, here or in the reference, with each `ancestor` and its `rank`.
    suggestions
        By name, what domains or other programs suggest: each `gene` and `term`, and the domain
        that it comes `via`, or nothing.
    """

    proteins: pd.DataFrame
    reference: ReferenceInputs
    terms: pd.Index
    lineages: pd.DataFrame
    embedding: LanguageModel | ReadyVectors | None = None
    suggestions: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class TaxonInputs:
    """The organism, and what it cannot have.

    Attributes
    ----------
    number, name
        The study's taxon, or else the narrowest that holds all its proteins.
    constraints
        With the columns `subject`, `relation` (`only_in`, `never_in` or `union_of`) and `taxon`.
    ruled_out
        The terms that the constraints rule out for every gene.
    """

    number: int
    name: str
    constraints: pd.DataFrame
    ruled_out: pd.Index


@dataclass(frozen=True)
class Inputs:
    """Everything that a study's files say.

    Attributes
    ----------
    genes
        Indexed by sorted gene ID, with the columns `symbol`, `synonyms` (joined by `|`) and
        `is_test`.
    labels
        The annotations of all genes, test genes included.
    later_labels
        The same from `evaluation.later_annotations`, if the study has them.
    terms
        The sorted IDs of the terms to model, chosen on training genes alone. Never a root. Empty
        in a study without annotations.
    datasets
        By name, before preprocessing.
    dropped
        Everything left out, with the columns `role`, `item`, `reason` and `rows`.
    rescued
        The rows that reached a gene by a synonym, in another case, or by a symbol beside an
        unknown ID, with the columns `role`, `item`, `name`, `gene`, `how` and `rows`.
    names
        Every name of a gene, as the `entries` of `Names`. None stands for the IDs alone.
    subsets
        The ontology's slims and other named sets, with the columns `subset` and `term`.
    vocabulary
        Every term of the ontology with its names, for searching.
    """

    genes: pd.DataFrame
    labels: Labels
    later_labels: Labels | None
    terms: pd.Index
    datasets: dict[str, Dataset]
    sources: list[Source]
    dropped: pd.DataFrame
    network: NetworkInputs | None = None
    names: pd.DataFrame | None = None
    rescued: pd.DataFrame = field(default_factory=pd.DataFrame)
    sequences: SequenceInputs | None = None
    taxon: TaxonInputs | None = None
    subsets: pd.DataFrame | None = None
    vocabulary: pd.DataFrame | None = None

    @property
    def training_labels(self) -> Labels:
        """The only labels that a learner may see."""
        return self.labels.hiding(self.genes.index[self.genes["is_test"]])
