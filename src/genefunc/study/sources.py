"""The keys of the files that name genes, terms and annotations."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    TypeAdapter,
    ValidationInfo,
    WrapValidator,
    model_validator,
)

from genefunc.study.files import (
    ANY_CASE,
    AS_WORDS,
    BoundedFile,
    Column,
    Columns,
    Day,
    File,
    TableFile,
    Text,
)

Codes = Annotated[list[Annotated[str, AfterValidator(str.upper)]], AS_WORDS]
Names = Annotated[list[Annotated[str, ANY_CASE]], AS_WORDS]


class GeneTable(TableFile):
    format: Annotated[Literal["table", "gene_info", "sgd", "gpi", "gff"] | None, ANY_CASE] = None
    """By default this is told from the content."""
    id: Column | None = None
    """The column of gene IDs; by default the first. For gene_info, also a database of its
    dbXrefs, such as `MGI` or `Ensembl`."""
    symbol: Column | None = None
    """The column of official symbols. By default the one whose header says so."""
    synonyms: Column | None = None
    """The column of synonyms. By default the one whose header says so."""
    with_data: bool = False
    """Leave out the genes that no dataset has, unless they have a protein."""
    as_written: bool = False
    """Take each ID for a gene of its own, even those that look like isoforms of one gene or differ
    only in case."""


class MappingTable(TableFile):
    columns: Columns | None = None
    """The columns that hold identifiers of one gene. By default all but prose, and numbers whose
    header does not speak of genes."""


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


AnnotationFormat = Literal[
    "gaf", "gpad", "gene2go", "uniprot", "biomart", "eggnog", "interproscan", "pannzer", "blast2go",
    "trinotate", "gmt", "table", "matrix",
]  # fmt: skip


class AnnotationFile(BoundedFile):
    format: Annotated[AnnotationFormat | None, ANY_CASE] = None
    """By default this is told from the content."""
    gene: Column | None = None
    """A table's column of genes. By default the first that names the study's genes."""
    term: Columns | None = None
    """A table's columns of terms. By default all that hold the ontology's IDs, but not GO slims.
    With both `gene` and `term`, no other column is asked about."""
    value: Column | None = None
    """A table's column of scores, for `at_least` and `at_most`. For PANNZER, by default its PPV."""
    at_least: float | None = Field(None, allow_inf_nan=False)
    """Use only the rows whose `value` is this or more."""
    at_most: float | None = Field(None, allow_inf_nan=False)
    """Use only the rows whose `value` is this or less."""
    predicted_by: Text | None = None
    """The program that predicted the terms, where the format does not say. They then count as
    that program's, and not as known."""
    evidence: Codes | None = None
    """Use only these evidence codes. `experimental` stands for EXP, IDA, IPI, IMP, IGI, IEP and
    their high-throughput kin."""
    exclude_evidence: Codes | None = None
    """Evidence codes to leave out, besides IEA and ND. Those two are used only if `evidence`
    names them or is `all`, though a tool's predictions keep their IEA."""
    relations: Names | None = None
    """Use only these relations, such as `enables` and `involved_in`. By default, all."""
    until: Day | None = None
    """Use only the annotations dated on or before this day."""

    @model_validator(mode="after")
    def _value_is_bounded(self) -> Self:
        if self.value and not self.has_bounds:
            raise ValueError("value needs at_least or at_most")
        return self


_SEVERAL = TypeAdapter(Annotated[list[AnnotationFile], Field(min_length=1, max_length=100)])


def _one_or_several(given: object, _: Any, info: ValidationInfo) -> object:
    """A plain union would report each fault twice, once as a file and once as a list."""
    if isinstance(given, list | tuple):
        return _SEVERAL.validate_python(given, context=info.context)
    return AnnotationFile.model_validate(given, context=info.context)


Annotations = Annotated[AnnotationFile | list[AnnotationFile], WrapValidator(_one_or_several)]


def each_file(annotations: Annotations | None) -> list[AnnotationFile]:
    """The files under a key that takes one file or a list."""
    return [annotations] if isinstance(annotations, AnnotationFile) else annotations or []
