"""The databases whose accessions name features: what each is made from, and where to read more."""

import re
from typing import NamedTuple

from genefunc.model.origins import Origin


class Database(NamedTuple):
    """`pattern` matches an accession, and its one group goes into the `url`, which may be empty."""

    origin: Origin
    pattern: str
    url: str


_IN_INTERPRO = {
    "InterPro": r"IPR\d{6}",
    "pfam": r"PF\d{5}",
    "prosite": r"PS[0-4]\d{4}",
    "profile": r"PS[5-9]\d{4}",
    "prints": r"PR\d{5}",
    "smart": r"SM\d{5}",
    "cdd": r"cd\d{5}",
    "ncbifam": r"TIGR\d{5}|NF\d{6}",
    "panther": r"PTHR\d{5}",
    "hamap": r"MF_\d{5}(?:_[AB])?",
    "ssf": r"SSF\d{5,6}",
    "pirsf": r"PIRSF\d{6}",
    "sfld": r"SFLD[FGS]\d{5}",
    "cathgene3d": r"G3DSA:[\d.]+",
}
_IN_OBO = ["MP", "HP", "APO", "FYPO", "WBPhenotype", "ZP", "XPO", "DOID", "MONDO"]
_INTERPRO, _NCBI = "https://www.ebi.ac.uk/interpro/entry", "https://www.ncbi.nlm.nih.gov"
_EGGNOG = "http://eggnog5.embl.de/#/app/results?target_nogs={}"

DATABASES = [
    *(
        Database("sequence", f"({pattern})", f"{_INTERPRO}/{name}/{{}}/")
        for name, pattern in _IN_INTERPRO.items()
    ),
    Database("sequence", r"(K\d{5})", "https://www.kegg.jp/entry/{}"),
    Database("sequence", r"(COG\d{4,5})", f"{_NCBI}/research/cog/cog/{{}}/"),
    Database("sequence", r"((?:arCOG|KOG)\d{4,5}|ENOG\w{6,}|\w{5}(?=@\d+))", _EGGNOG),
    Database("sequence", r"((?:OG|N\d+\.HOG)\d{7})", ""),
    Database("sequence", r"taxon:(\d+)", f"{_NCBI}/Taxonomy/Browser/wwwtax.cgi?id={{}}"),
    *(
        Database("phenotypes", rf"{name}[:_](\d+)", f"http://purl.obolibrary.org/obo/{name}_{{}}")
        for name in _IN_OBO
    ),
    Database("phenotypes", r"O?MIM[:_](\d+)", "https://omim.org/entry/{}"),
    Database("phenotypes", r"ORPHA(?:net)?[:_](\d+)", "https://www.orpha.net/en/disease/detail/{}"),
    Database("literature", r"(?:PMID|PubMed):(\d+)", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    Database("unknown", r"GO[:_](\d{7})", "https://amigo.geneontology.org/amigo/term/GO:{}"),
    Database("unknown", r"(R-[A-Z]{3}-\d+)", "https://reactome.org/content/detail/{}"),
    Database("unknown", r"((?:map|ko|hsa|mmu|sce)\d{5})", "https://www.kegg.jp/entry/{}"),
    Database("unknown", r"EC[: ](\d\.\d+\.\d+\.\d+)", "https://enzyme.expasy.org/EC/{}"),
]
_ANY = re.compile(
    r"(?:^|[ (\[])(?:(?:InterPro|Pfam|ko):)?"
    rf"(?:{'|'.join(database.pattern for database in DATABASES)})(?:$|\W)",
    re.IGNORECASE | re.ASCII,
)


def origin_of(feature: str) -> Origin:
    """By the first accession in a feature's name. Any other name tells nothing."""
    found = _ANY.search(feature)
    return DATABASES[found.lastindex - 1].origin if found and found.lastindex else "unknown"


def url_of(feature: str) -> str:
    """The page of the first accession in a feature's name, or an empty text."""
    if not (found := _ANY.search(feature)) or not found.lastindex:
        return ""
    return DATABASES[found.lastindex - 1].url.format(found[found.lastindex])
