"""Studies of the usual organisms, on files that their databases publish."""

from dataclasses import dataclass
from datetime import date
from importlib.resources import files

import jinja2

from genefunc.errors import GenefuncError
from genefunc.study.sequences import CONSTRAINTS, GO, SWISS_PROT, UNIPROT

ARCHIVE_START = date(2004, 1, 1)
OBO_1_2 = date(2009, 3, 1)
DOI_RELEASES = date(2018, 3, 1)
SPECIES_NAMES = date(2026, 6, 1)


@dataclass(frozen=True)
class Organism:
    """What each database calls an organism.

    Attributes
    ----------
    species
        In the names of BioGRID's files.
    string_taxon, uniprot_taxon
        They differ where one database means a strain.
    go_group, go_file
        The name of its GAF before and after GO's renaming.
    proteome, domain
        UniProt's reference proteome, and the folder that holds it.
    gene_info, gene_ids
        NCBI's file of genes, and which of its IDs to use. The yeasts' come from their databases.
    cross_reference
        UniProt's column that leads to those genes.
    is_reviewed
        Whether Swiss-Prot holds nearly every gene.
    """

    species: str
    string_taxon: int
    uniprot_taxon: int
    go_group: str
    go_file: str
    proteome: str
    gene_info: str = ""
    gene_ids: str = ""
    cross_reference: str = "xref_geneid"
    is_reviewed: bool = True
    domain: str = "Eukaryota"


ORGANISMS = {
    "mouse": Organism(
        "Mus_musculus",
        10090,
        10090,
        "mgi",
        "MOUSE-mod",
        "UP000000589",
        gene_info="Mammalia/Mus_musculus",
        gene_ids="MGI",
    ),
    "human": Organism(
        "Homo_sapiens",
        9606,
        9606,
        "goa_human",
        "HUMAN-uniprot",
        "UP000005640",
        gene_info="Mammalia/Homo_sapiens",
    ),
    "yeast": Organism(
        "Saccharomyces_cerevisiae_S288c",
        4932,
        559292,
        "sgd",
        "YEAST-mod",
        "UP000002311",
        cross_reference="xref_sgd",
    ),
    "fly": Organism(
        "Drosophila_melanogaster",
        7227,
        7227,
        "fb",
        "DROME-mod",
        "UP000000803",
        gene_info="Invertebrates/Drosophila_melanogaster",
        gene_ids="FLYBASE",
        is_reviewed=False,
    ),
    "worm": Organism(
        "Caenorhabditis_elegans",
        6239,
        6239,
        "wb",
        "CAEEL-mod",
        "UP000001940",
        gene_info="Invertebrates/Caenorhabditis_elegans",
        gene_ids="WormBase",
        is_reviewed=False,
    ),
    "zebrafish": Organism(
        "Danio_rerio",
        7955,
        7955,
        "zfin",
        "DANRE-mod",
        "UP000000437",
        gene_info="Non-mammalian_vertebrates/Danio_rerio",
        gene_ids="ZFIN",
        is_reviewed=False,
    ),
    "arabidopsis": Organism(
        "Arabidopsis_thaliana_Columbia",
        3702,
        3702,
        "tair",
        "ARATH-mod",
        "UP000006548",
        gene_info="Plants/Arabidopsis_thaliana",
        gene_ids="LocusTag",
        is_reviewed=False,
    ),
    "pombe": Organism(
        "Schizosaccharomyces_pombe_972h",
        284812,
        284812,
        "pombase",
        "SCHPO-mod",
        "UP000002485",
        cross_reference="xref_pombase",
    ),
    "ecoli": Organism(
        "Escherichia_coli_K12_MG1655",
        511145,
        83333,
        "ecocyc",
        "ECOLI-uniprot",
        "UP000000625",
        gene_info="Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
        gene_ids="LocusTag",
        domain="Bacteria",
    ),
}


def public_study(name: str, release: date | None = None) -> str:
    """The text of a commented study, on GO's newest release or on a dated one."""
    organism = ORGANISMS[name]
    ontology, annotations = go_addresses(organism, release)
    source = files("genefunc.study").joinpath("template.yaml.j2").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        name=name,
        organism=organism,
        release=release,
        ontology=ontology,
        annotations=annotations,
        proteomes=f"{UNIPROT}/reference_proteomes/{organism.domain}",
        swiss_prot=SWISS_PROT,
        constraints=[f"{GO}/{file}" for file in CONSTRAINTS],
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
