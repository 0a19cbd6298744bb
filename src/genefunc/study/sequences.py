"""The keys about proteins, taxa, and the references whose labels are carried over."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainValidator

from genefunc.study.files import ANY_CASE, AS_LIST, File, TableFile
from genefunc.study.settings import Section
from genefunc.study.sources import Annotations

UNIPROT = "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase"
SWISS_PROT = f"{UNIPROT}/complete/uniprot_sprot.dat.gz"
GO = "https://current.geneontology.org/ontology"
CONSTRAINTS = ["imports/go-computed-taxon-constraints.obo", "imports/go-taxon-groupings.obo"]
INTERPRO2GO = f"{GO}/external2go/interpro2go"


def _taxon(given: object) -> int | str:
    if isinstance(given, bool) or not isinstance(given, int | str) or not str(given).strip():
        raise ValueError("should be a scientific name or NCBI's number")
    return given


Taxon = Annotated[int | str, PlainValidator(_taxon, json_schema_input_type=int | str)]
Search = Annotated[Literal["diamond", "embedded"], ANY_CASE]
ReferenceName = Annotated[str, Field(pattern=r"^[\w-]{1,60}$", coerce_numbers_to_str=True)]


DomainTerms = Annotated[
    File | None,
    BeforeValidator(lambda given: INTERPRO2GO if given is True else given or None),
]


class ProteinFile(File):
    """Protein FASTA, or UniProt's text format. Of a gene's isoforms, the longest is used."""

    as_written: bool = False
    """Take each protein for a gene of its own, even those that look like isoforms of one gene."""


class ReferenceFiles(Section):
    """Annotated proteins of any number of species."""

    proteins: ProteinFile
    """Their sequences. Those without an annotation are left out."""
    annotations: Annotations
    """Their annotations. By default the experimental ones, TAS and IC."""
    taxon: Taxon | None = None
    """The taxon of the proteins for which neither `OX=` nor a GAF gives one."""
    without_taxa: Annotated[list[Taxon], AS_LIST] = Field([])
    """Leave out these taxa and all below them, as if they had never been studied."""


class ConstraintFile(TableFile):
    """A table of terms and taxa, or OBO with constraints or with the unions that they name."""

    relation: Annotated[Literal["only_in_taxon", "never_in_taxon"] | None, ANY_CASE] = None
    """What a table's rows say. By default, one of its columns or else the file's name tells."""
