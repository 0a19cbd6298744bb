"""A study: what to read, and what to compute from it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from genefunc.study.datasets import DatasetFile, DatasetName, PathwayFile
from genefunc.study.files import (
    AS_LIST,
    AS_WORDS,
    File,
    Location,
    TableFile,
    Url,
)
from genefunc.study.network import NetworkSettings
from genefunc.study.settings import Section, Settings
from genefunc.study.sources import Annotations, GeneTable, MappingTable, Names, OntologyFile


class TermChoice(Section):
    min_genes: int = Field(3, ge=2)
    """The training positives that a term needs to be modelled."""
    max_genes: int | None = Field(None, ge=2)
    """The most training positives that it may have. By default there is no limit."""
    min_direct: int = Field(0, ge=0)
    """The training genes that must be annotated to the term itself, and not only below it."""
    only: Annotated[list[str], AS_WORDS] | None = None
    """Model none but these terms."""
    aspects: Names | None = None
    """Model none but these namespaces, such as `biological_process`, or `BP`, `MF` and `CC`."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.max_genes is not None and self.max_genes < self.min_genes:
            raise ValueError("max_genes is below min_genes")
        return self


class Network(NetworkSettings):
    pathways: PathwayFile
    """The gold standard: GMT, or a table of genes and pathways."""
    extra_datasets: dict[DatasetName, DatasetFile] = Field({})
    """Datasets for the network alone, such as papers that mention each gene."""


class Evaluation(Section):
    test_genes: TableFile | None = None
    """A list of genes whose annotations are kept from training, and judge the predictions."""
    test_share: float | None = Field(None, gt=0, lt=1)
    """Instead of a list: the share of genes to hold out, chosen by a hash of seed and gene ID."""
    later_annotations: Annotations | None = None
    """Annotations of a later date. Those that are new judge the predictions. Evidence codes and
    relations are chosen as in the first file of `annotations`, unless they are given here."""

    @model_validator(mode="after")
    def _one_choice(self) -> Self:
        if self.test_genes and self.test_share:
            raise ValueError("give test_genes or test_share, not both")
        return self


class Study(Settings):
    data_folder: Location | None = None
    """The folder from which relative paths start. By default, that of the study's file."""
    genes: GeneTable | None = None
    """The genes to score, with their other names. By default, every gene with data."""
    mappings: Annotated[list[MappingTable], AS_LIST] = Field([])
    """Tables in which a row lists identifiers of one gene, its transcripts or its proteins."""
    ontology: OntologyFile
    """An OBO file."""
    annotations: Annotations
    """The known annotations: a file, or a list of files to merge."""
    terms: TermChoice = TermChoice()
    """Which terms to model."""
    datasets: dict[DatasetName, DatasetFile] = Field(min_length=1, max_length=500)
    """The evidence, by name."""
    evaluation: Evaluation = Evaluation()
    """What to judge the predictions on. By default no gene is held out."""
    network: Network | None = None
    """Also learn which pairs of genes work in one pathway."""

    @model_validator(mode="after")
    def _network_names_datasets(self) -> Self:
        if self.network:
            kinds = {name: file.kind for name, file in self.datasets.items()}
            extra = {name: file.kind for name, file in self.network.extra_datasets.items()}
            self.network.check_names(kinds, extra)
        return self

    @model_validator(mode="after")
    def _mappings_lead_somewhere(self) -> Self:
        if self.mappings and not self.genes:
            raise ValueError("mappings need a `genes` table, to whose IDs they lead")
        return self

    def files(self) -> dict[str, File]:
        """The section of every file that the study reads, by its key."""
        return dict(_files(self, ""))

    def input_files(self) -> dict[str, Path | Url]:
        """Every file that the study reads, by its key, such as `datasets.pfam`."""
        return {role: file.path for role, file in self.files().items()}

    def with_paths(self, paths: Mapping[str, Path]) -> "Study":
        """A copy that reads the files of the given keys from other places."""
        return _relocated(self, "", paths)


def _parts(value: object, role: str) -> Iterator[tuple[Any, str, Any]]:
    """Each key, dotted name and value directly within a part of a study."""
    items: Any = ()
    if isinstance(value, BaseModel | dict):
        items = dict(value).items()
    elif isinstance(value, list):
        items = enumerate(value, 1)
    for key, part in items:
        yield key, f"{role}.{key}".removeprefix("."), part


def _files(value: object, role: str) -> Iterator[tuple[str, File]]:
    if isinstance(value, File):
        yield role, value
    for _, name, part in _parts(value, role):
        yield from _files(part, name)


def _relocated(value: Any, role: str, paths: Mapping[str, Path]) -> Any:
    if not any(name in paths for name, _ in _files(value, role)):
        return value
    parts = {key: _relocated(part, name, paths) for key, name, part in _parts(value, role)}
    if not isinstance(value, BaseModel):
        return parts if isinstance(value, dict) else list(parts.values())
    changed = {key: part for key, part in parts.items() if part is not getattr(value, key)}
    return value.model_copy(update=changed | ({"path": paths[role]} if role in paths else {}))
