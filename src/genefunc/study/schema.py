"""A study: what to read, and what to compute from it."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticKnownError

from genefunc.study.datasets import DatasetFile, DatasetName, PathwayFile
from genefunc.study.embedding import Embedding
from genefunc.study.files import (
    AS_LIST,
    AS_WORDS,
    File,
    Location,
    TableFile,
    Url,
)
from genefunc.study.network import NetworkSettings
from genefunc.study.sequences import (
    ConstraintFile,
    DomainTerms,
    ProteinFile,
    ReferenceFiles,
    ReferenceName,
    Search,
    Taxon,
)
from genefunc.study.settings import Section, Settings
from genefunc.study.sources import (
    AnnotationFile,
    Annotations,
    GeneTable,
    MappingTable,
    Names,
    OntologyFile,
)

FROM_REFERENCES = ["stacked", "homology", "best_hit"]
"""The methods that need neither annotations nor datasets."""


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
    """The gold standard, read as a dataset of sets: GMT, or a table of genes and pathways."""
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
    """The genes to score, with their other names. By default those of `proteins`, or else every
    gene with data."""
    mappings: Annotated[list[MappingTable], AS_LIST] = Field([])
    """Tables in which a row lists identifiers of one gene, its transcripts or its proteins."""
    ontology: OntologyFile
    """An OBO file."""
    proteins: ProteinFile | None = None
    """The genes' proteins, which are searched against the `references`."""
    taxon: Taxon | None = None
    """The organism's scientific name or NCBI number. A protein's `OX=` overrides it."""
    taxon_constraints: Annotated[list[ConstraintFile], AS_LIST] = Field([], max_length=20)
    """GO's constraints. The terms that they rule out for the taxon are not predicted."""
    references: dict[ReferenceName, ReferenceFiles] = Field({}, max_length=200)
    """Annotated proteins, by name. With them, `annotations` and `datasets` may be left out."""
    search: Search | None = None
    """What finds the homologs. By default `diamond`, which is faster, if it is installed."""
    embedding: Embedding | None = None
    """A protein language model, which adds to what homologs say. By default none is used."""
    proteins_per_job: int | None = Field(None, ge=1)
    """Proteins in one search job. By default, as many as make a job last minutes."""
    interpro2go: DomainTerms = None
    """In a study without `annotations`: GO's interpro2go or pfam2go, which suggests terms for the
    domains in `datasets`. `true` fetches GO's current interpro2go."""
    predictions: dict[DatasetName, AnnotationFile] = Field({}, max_length=20)
    """In a study without `annotations`: the terms that other programs gave its genes, by name.
    They are weighed as evidence, and never taken as true."""
    annotations: Annotations | None = Field(None, validate_default=True)
    """The known annotations: a file, or a list of files to merge."""
    terms: TermChoice = TermChoice()
    """Which terms to model."""
    datasets: dict[DatasetName, DatasetFile] = Field({}, max_length=500, validate_default=True)
    """The evidence, by name."""
    evaluation: Evaluation = Evaluation()
    """What to judge the predictions on. By default no gene is held out."""
    network: Network | None = None
    """Also learn which pairs of genes work in one pathway."""

    @property
    def learns_from_data(self) -> bool:
        """Whether there are both labels and datasets to weigh on them."""
        return bool(self.annotations and self.datasets)

    @model_validator(mode="before")
    @classmethod
    def _defaults_that_can_run(cls, given: Any) -> Any:
        if not (isinstance(given, Mapping) and (given.get("references") or given.get("proteins"))):
            return given
        learns = given.get("annotations") and given.get("datasets")
        methods = {} if learns else {"methods": FROM_REFERENCES}
        return {"search": "diamond" if shutil.which("diamond") else "embedded", **methods, **given}

    @field_validator("annotations", "datasets")
    @classmethod
    def _needed_without_references(cls, value: Any, info: ValidationInfo) -> Any:
        if not value and info.data.get("references") == {} and not info.data.get("proteins"):
            raise PydanticKnownError("missing")
        return value

    @model_validator(mode="after")
    def _every_key_has_a_use(self) -> Self:
        sequences = self.proteins or self.search or self.proteins_per_job
        held_out = self.evaluation.test_genes or self.evaluation.test_share
        by_size = self.terms != TermChoice(only=self.terms.only, aspects=self.terms.aspects)
        others = ", ".join(name for name in self.methods if name not in FROM_REFERENCES)
        faults = {
            "`references` need the study's own `proteins`": self.references and not self.proteins,
            "`proteins` and `search` need `references`; `genefunc annotate` writes them": (
                sequences and not self.references
            ),
            "`embedding` needs `references`": self.embedding and not self.references,
            "the methods `homology` and `best_hit` need `references`": (
                {"homology", "best_hit"} & set(self.methods) and not self.references
            ),
            "`taxon_constraints` need a `taxon`": (
                self.taxon_constraints and self.taxon is None and not self.proteins
            ),
            f"methods: {others} cannot run without `annotations` and `datasets`": (
                others and not self.learns_from_data
            ),
            "`interpro2go` and `predictions` are for a study without `annotations`, since they may "
            "have been made from its labels": (
                (self.interpro2go or self.predictions) and self.annotations
            ),
            "`network` needs `annotations` and `datasets`": (
                self.network and not self.learns_from_data
            ),
            "without `annotations` there is nothing to hold out; give known annotations as "
            "`evaluation.later_annotations`": held_out and not self.annotations,
            "without `annotations`, `terms` takes only `only` and `aspects`": (
                by_size and not self.annotations
            ),
        }
        if found := [cause for cause, is_found in faults.items() if is_found]:
            raise ValueError("; and ".join(found))
        return self

    @model_validator(mode="after")
    def _network_names_datasets(self) -> Self:
        if self.network:
            kinds = {name: file.kind for name, file in self.datasets.items()}
            extra = {name: file.kind for name, file in self.network.extra_datasets.items()}
            self.network.check_names(kinds, extra)
        return self

    @model_validator(mode="after")
    def _mappings_lead_somewhere(self) -> Self:
        if self.mappings and not (self.genes or self.proteins):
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
