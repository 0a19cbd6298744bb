"""The keys of a dataset."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from genefunc.model.origins import Origin
from genefunc.study.files import (
    ANY_CASE,
    AS_LIST,
    AS_WORDS,
    BoundedFile,
    Column,
    Columns,
    File,
    Text,
)
from genefunc.study.sources import OrthologTable

DataFormat = Literal[
    "pairs", "dense", "gmt", "gaf", "interproscan", "eggnog", "trinotate", "uniprot", "hmmer",
    "orthofinder", "pcl", "gct", "htseq", "star", "featurecounts", "salmon", "kallisto", "rsem",
    "stringtie", "gdc", "embeddings", "biogrid", "mitab", "string", "blast", "sif",
]  # fmt: skip
Channel = Literal[
    "neighborhood", "fusion", "cooccurence", "coexpression", "experimental", "database",
    "textmining",
]  # fmt: skip


class DataFile(BoundedFile):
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
    skip_columns: Columns | None = None
    """The columns to leave out, such as a gene's length among counts."""
    weighted: bool = True
    """With false, each row of a network or of pairs counts alike, whatever its values."""
    at_least: float | None = Field(None, allow_inf_nan=False)
    """In sets and networks: keep the values from this one up. For BLAST and HMMER, bit scores."""
    at_most: float | None = Field(None, allow_inf_nan=False)
    """In sets and networks: keep the values up to this one, such as p-values, as ones. For BLAST
    and HMMER, E-values."""
    row_names: File | None = None
    """For a matrix of embeddings with no names: a list of its rows' IDs, or their FASTA file."""
    channels: Annotated[list[Annotated[Channel, ANY_CASE]], AS_WORDS] | None = None
    """The STRING channels to combine. By default all but `database` and `textmining`."""
    origin: Annotated[list[Annotated[Origin, ANY_CASE]], AS_WORDS] | None = Field(
        None, min_length=1
    )
    """What the data was made from; `sequence` covers domains, homologs and protein embeddings.
    Annotations that may have the same origin do not count towards the headline accuracy. By
    default it is told from the format or the features' accessions, or else is `unknown`."""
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
    join_rows: Annotated[Literal["auto", "sum", "mean"], ANY_CASE] = "auto"
    """For a matrix or a time course: how the rows of several IDs of one gene are joined. `auto`
    sums read counts and the amounts of transcripts, and averages anything else."""
    times: Annotated[list[Text], AS_LIST] = Field([])
    """For a time course: each column's time, such as `30 min` or `heat 2 h`. Equal times are
    replicates. By default they are read from the header."""
    scale: Annotated[
        Literal["auto", "log2", "log10", "ln", "ratio", "amount", "count"], ANY_CASE
    ] = "auto"
    """What a time course's values are. `amount` stands for TPM, FPKM or intensities."""
    keep_terms: bool = False
    """Keep the features that are terms of the ontology, such as GO's sets in MSigDB. They are left
    out by default, since they would give the labels away."""
    plus: Annotated[list[DataFile], AS_LIST] = Field([])
    """Further files whose sets, edges or columns join this dataset."""

    @model_validator(mode="after")
    def _options_fit_kind(self) -> Self:
        unmeasured = ["group", "type", "directed", "channels", "at_least", "at_most", "weighted"]
        unfit = {
            "sets": ["transform", "fill", "join_rows", "type", "directed", "channels"],
            "matrix": unmeasured,
            "timecourse": ["transform", "fill", "plus", *unmeasured],
            "network": ["transform", "fill", "join_rows", "group", "keep_terms"],
        }[self.kind]
        for key in unfit + ["times", "scale"] * (self.kind != "timecourse"):
            default = DatasetFile.model_fields[key].default
            if any(getattr(file, key, default) != default for file in (self, *self.plus)):
                raise ValueError(f"{key} does not apply to a dataset of kind {self.kind}")
        return self


def _dataset_name(name: str) -> str:
    # Names become file names and Snakemake wildcards.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise ValueError("a dataset's name takes up to 64 letters, digits, _ and -")
    return name


DatasetName = Annotated[Text, AfterValidator(_dataset_name)]


class PathwayFile(DatasetFile):
    kind: Literal["sets"] = "sets"
    """Pathways are read as a dataset of sets is."""
