"""Features keep the names that their files give them, and known accessions get a link."""

import pytest
from handmade import A, B, C, D, E, read_data, text

from genefunc.model.accessions import url_of

NAMES = {"PF00001": "Seven helices, family 1", "PF00069": "Protein kinase domain"}
PAIRS = [(gene, "PF00001") for gene in (A, B, C)] + [(gene, "PF00069") for gene in (A, D, E)]


def interproscan(gene, signature, entry=()):
    start = gene, "0" * 32, 300, "Pfam", signature, NAMES[signature]
    return *start, 1, 99, 1e-9, "T", "01-01-2020", *entry


def hmmer(scan):
    def row(gene, domain):
        sides = [f"short{domain[-2:]} {domain}.7", f"{gene} -"][:: 1 if scan else -1]
        rest = "1e-20 80 0 1e-9 8 0 1.0" + " 1" * 7
        return " ".join([*sides, rest, NAMES[domain] if scan else f"the protein {gene}"])

    return "\n".join(["# target name accession query name accession", *(row(*p) for p in PAIRS)])


FILES = {
    "name column": (text(("gene", "pfam", "name"), *((*p, NAMES[p[1]]) for p in PAIRS)), NAMES),
    "name first": (
        text(("description", "gene", "feature"), *((NAMES[p[1]], *p) for p in PAIRS)),
        NAMES,
    ),
    "names of the genes": (
        text(("gene", "feature", "description"), *((*p, f"about {p[0]}") for p in PAIRS)),
        {},
    ),
    "gmt": (
        text(("PF00001", NAMES["PF00001"], A, B, C), ("PF00069", NAMES["PF00069"], A, D)),
        NAMES,
    ),
    "gmt with links": (text(("PF00001", "http://a/1", A, B, C), ("PF00069", "na", A, D)), {}),
    "interproscan": (
        text(
            *(interproscan(*pair) for pair in PAIRS[:3]),
            *(interproscan(*pair, ("IPR000719", "Kinase")) for pair in PAIRS[3:]),
        ),
        {"PF00001": NAMES["PF00001"], "IPR000719": "Kinase"},
    ),
    "hmmscan": (hmmer(scan=True), NAMES),
    "hmmsearch": (hmmer(scan=False), {"PF00001": "short01", "PF00069": "short69"}),
    "trinotate": (
        text(
            ("#gene_id", "transcript_id", "Pfam", "gene_ontology_Pfam"),
            *((g, f"{g}.1", f"{d}.2^short^{NAMES[d]}^1-99^E:1e-9", ".") for g, d in PAIRS),
        ),
        NAMES,
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_features_are_named_as_their_file_names_them(tmp_path, name):
    content, expected = FILES[name]
    keys = {"format": "gmt"} if name.startswith("gmt") else {}
    assert read_data(tmp_path, "sets", content, **keys).datasets["data"].titles == expected


@pytest.mark.parametrize(
    ("feature", "ending"),
    [
        ("PF00069.25", "/interpro/entry/pfam/PF00069/"),
        ("Kinase (InterPro:IPR000719)", "/interpro/entry/InterPro/IPR000719/"),
        ("PS00107", "/prosite/PS00107/"),
        ("PS50011", "/profile/PS50011/"),
        ("G3DSA:3.30.200.20", "/cathgene3d/G3DSA:3.30.200.20/"),
        ("MP:0002873", "/obo/MP_0002873"),
        ("OMIM:603523", "omim.org/entry/603523"),
        ("ko:K00001", "kegg.jp/entry/K00001"),
        ("COG0515@1", "/cog/COG0515/"),
        ('PF00069"><script>', "/pfam/PF00069/"),
    ],
)
def test_an_accession_is_linked(feature, ending):
    assert url_of(feature).endswith(ending)


def test_other_names_are_not_linked():
    assert not any(map(url_of, ["liver", "55753", "XPF00069", "OG0000001", "javascript:alert(1)"]))
