"""Studies of the usual organisms, on files that their databases publish."""

from dataclasses import dataclass
from datetime import date
from importlib.resources import files

import jinja2

from genefunc.errors import GenefuncError

ARCHIVE_START = date(2004, 1, 1)
OBO_1_2 = date(2009, 3, 1)
DOI_RELEASES = date(2018, 3, 1)
SPECIES_NAMES = date(2026, 6, 1)


@dataclass(frozen=True)
class Organism:
    """What each database calls an organism. STRING and UniProt differ on yeast's taxon."""

    species: str
    string_taxon: int
    uniprot_taxon: int
    go_group: str
    go_file: str


ORGANISMS = {
    "mouse": Organism("Mus_musculus", 10090, 10090, "mgi", "MOUSE-mod"),
    "human": Organism("Homo_sapiens", 9606, 9606, "goa_human", "HUMAN-uniprot"),
    "yeast": Organism("Saccharomyces_cerevisiae_S288c", 4932, 559292, "sgd", "YEAST-mod"),
}


def public_study(name: str, release: date | None = None) -> str:
    """The text of a commented study, on GO's newest release or on a dated one."""
    organism = ORGANISMS[name]
    ontology, annotations = go_addresses(organism, release)
    source = files("genefunc.study").joinpath("template.yaml.j2").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        name=name, organism=organism, release=release, ontology=ontology, annotations=annotations
    )


def go_addresses(organism: Organism, release: date | None) -> tuple[str, str]:
    """The ontology and the annotations. GO's archive gives its oldest GAFs their later names."""
    newest_name = f"annotations/gaf/{organism.go_file}.gaf.gz"
    if release is None:
        return (
            "https://purl.obolibrary.org/obo/go/go-basic.obo",
            f"https://current.geneontology.org/{newest_name}",
        )
    if release < ARCHIVE_START:
        raise GenefuncError(f"GO has no release of {release}; its archive starts in 2004.")
    old_name = f"annotations/{organism.go_group}.gaf.gz"
    annotations = newest_name if release >= SPECIES_NAMES else old_name
    ontology = (
        "go-basic" if release >= DOI_RELEASES else "go" if release >= OBO_1_2 else "gene_ontology"
    )
    base = f"https://release.geneontology.org/{release}"
    return f"{base}/ontology/{ontology}.obo", f"{base}/{annotations}"
