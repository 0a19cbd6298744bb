"""The keys of a study that say what to read."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from genefunc.study.files import (
    ANY_CASE,
    AS_LIST,
    AS_WORDS,
    Column,
    Columns,
    Day,
    File,
    Location,
    TableFile,
    Text,
    Url,
)
from genefunc.study.network import NetworkSettings
from genefunc.study.settings import Section, Settings

Codes = Annotated[list[Annotated[str, AfterValidator(str.upper)]], AS_WORDS]
Names = Annotated[list[Annotated[str, ANY_CASE]], AS_WORDS]


class GeneTable(TableFile):
    format: Annotated[Literal["table", "gene_info", "sgd"] | None, ANY_CASE] = None
    """By default this is told from the content."""
    id: Column | None = None
    """The column of gene IDs; by default the first. For gene_info, also a database of its
    dbXrefs, such as `MGI` or `Ensembl`."""
    symbol: Column | None = None
    """The column of official symbols. By default the one whose header says so."""
    synonyms: Column | None = None
    """The column of synonyms. By default the one whose header says so."""
    with_data: bool = False
    """Leave out the genes that no dataset has."""


class MappingTable(TableFile):
    columns: Columns | None = None
    """The columns that hold identifiers of one gene. By default, all."""


class OrthologTable(TableFile):
    source: Columns
    """The columns with the other species' identifiers."""
    target: Column
    """The column with the study's genes."""
    group: Column | None = None
    """For a table with one gene a row, such as HomoloGene: the column of ortholog groups."""
    species: Column | None = None
    """With `group`: the column that names each row's species."""
    source_species: Text | None = None
    """With `group`: the dataset's species, as that column spells it."""
    target_species: Text | None = None
    """With `group`: the study's species, as that column spells it."""

    @model_validator(mode="after")
    def _grouped_in_full(self) -> Self:
        keys = self.group, self.species, self.source_species, self.target_species
        if 0 < keys.count(None) < len(keys):
            raise ValueError("group, species, source_species and target_species go together")
        return self


class OntologyFile(File):
    follow_replaced_by: bool = True
    """Move annotations from an obsolete term to the one term that replaces it."""


class AnnotationFile(TableFile):
    format: Annotated[Literal["gaf", "gene2go", "gmt", "table", "matrix"] | None, ANY_CASE] = None
    """By default this is told from the content."""
    gene: Column | None = None
    """A table's column of genes. By default the first that names the study's genes."""
    term: Column | None = None
    """A table's column of terms. By default the one that holds the ontology's IDs."""
    evidence: Codes | None = None
    """Use only these evidence codes. `experimental` stands for EXP, IDA, IPI, IMP, IGI, IEP and
    their high-throughput kin."""
    exclude_evidence: Codes | None = None
    """Evidence codes to leave out, besides IEA and ND. Those two are used only if `evidence`
    names them or is `all`."""
    relations: Names | None = None
    """Use only these relations, such as `enables` and `involved_in`. By default, all."""
    until: Day | None = None
    """Use only the annotations dated on or before this day."""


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


DataFormat = Literal["pairs", "dense", "gmt", "pcl", "biogrid", "string", "interproscan", "blast"]
Channel = Literal[
    "neighborhood", "fusion", "cooccurence", "coexpression", "experimental", "database",
    "textmining",
]  # fmt: skip


class DataFile(TableFile):
    format: Annotated[DataFormat | None, ANY_CASE] = None
    """By default this is told from the content."""
    gene: Column | None = None
    """The column of genes. By default the first that names the study's genes."""
    feature: Column | None = None
    """In pairs: the column of features, or of a network's partners."""
    value: Column | None = None
    """In pairs: the column of measurements or edge weights."""
    group: Column | None = None
    """In sets: a column of groups, such as homologs. A gene takes the features of all rows of its
    group, which turns a table of homologs into the species that have one."""
    type: Column | None = None
    """A network's column of edge types. Each type gives features of its own."""
    directed: bool = False
    """Whether a network's edges run from `gene` to `feature`."""
    columns: Columns | None = None
    """In a dense table: the columns to use. By default, all that hold numbers or yes/no."""
    at_least: float | None = Field(None, allow_inf_nan=False)
    """In sets and networks: keep the values from this one up. For BLAST, bit scores."""
    at_most: float | None = Field(None, allow_inf_nan=False)
    """In sets and networks: keep the values up to this one, such as p-values, as ones."""
    channels: Annotated[list[Annotated[Channel, ANY_CASE]], AS_WORDS] | None = None
    """The STRING channels to combine. By default all but `database` and `textmining`."""
    orthologs: OrthologTable | None = None
    """For a file about another species: the table that leads to the study's genes."""


class DatasetFile(DataFile):
    kind: Annotated[Literal["sets", "matrix", "network", "timecourse"], ANY_CASE]
    """`sets` for what a gene has or lacks, `matrix` for measurements, `network` for edges,
    `timecourse` for expression over time."""
    transform: Annotated[Literal["auto", "none", "log", "log_cpm"], ANY_CASE] = "auto"
    """For a matrix. `auto` takes log2(1 + x) of values such as TPM, and scales raw counts to a
    million per column first."""
    fill: float | None = Field(None, allow_inf_nan=False)
    """For a matrix: the value of missing cells, such as 0. By default, their column's mean."""
    times: Annotated[list[Text], AS_LIST] = Field([])
    """For a time course: each column's time, such as `30 min` or `heat 2 h`. Equal times are
    replicates. By default they are read from the header."""
    scale: Annotated[
        Literal["auto", "log2", "log10", "ln", "ratio", "amount", "count"], ANY_CASE
    ] = "auto"
    """What a time course's values are. `amount` stands for TPM, FPKM or intensities."""
    plus: Annotated[list[DataFile], AS_LIST] = Field([])
    """Further files whose sets or edges join this dataset."""

    @model_validator(mode="after")
    def _options_fit_kind(self) -> Self:
        unmeasured = ["plus", "group", "type", "directed", "channels", "at_least", "at_most"]
        unfit = {
            "sets": ["transform", "fill", "type", "directed", "channels"],
            "matrix": unmeasured,
            "timecourse": ["transform", "fill", *unmeasured],
            "network": ["transform", "fill", "group"],
        }[self.kind]
        for key in unfit + ["times", "scale"] * (self.kind != "timecourse"):
            if getattr(self, key) != DatasetFile.model_fields[key].default:
                raise ValueError(f"{key} does not apply to a dataset of kind {self.kind}")
        return self


def _dataset_name(name: str) -> str:
    # Names become file names and Snakemake wildcards.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise ValueError("a dataset's name takes up to 64 letters, digits, _ and -")
    return name


class PathwayFile(DatasetFile):
    kind: Literal["sets"] = "sets"
    """Pathways are read as a dataset of sets is."""


class Network(NetworkSettings):
    pathways: PathwayFile
    """The gold standard: GMT, or a table of genes and pathways."""
    extra_datasets: dict[Annotated[Text, AfterValidator(_dataset_name)], DatasetFile] = Field({})
    """Datasets for the network alone, such as papers that mention each gene."""


class Evaluation(Section):
    test_genes: TableFile | None = None
    """A list of genes whose annotations are kept from training, and judge the predictions."""
    test_share: float | None = Field(None, gt=0, lt=1)
    """Instead of a list: the share of genes to hold out, chosen by a hash of seed and gene ID."""
    later_annotations: AnnotationFile | None = None
    """Annotations of a later date. Those that are new judge the predictions. Evidence codes and
    relations are chosen as in `annotations`, unless they are given here."""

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
    annotations: AnnotationFile
    """The known annotations: GAF, gene2go, GMT, a gene-term table or a gene-by-term matrix."""
    terms: TermChoice = TermChoice()
    """Which terms to model."""
    datasets: dict[Annotated[Text, AfterValidator(_dataset_name)], DatasetFile] = Field(
        min_length=1, max_length=500
    )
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
