import gzip
import re

import pytest
import yaml
from handmade import (
    CHILD,
    IDS,
    KINASE,
    OTHER,
    SYMBOLS,
    A,
    B,
    C,
    dropped,
    gaf,
    gaf_row,
    read,
    read_data,
    refused,
    said,
    text,
)

from genefunc.errors import GenefuncError

PAIRS = [(A, CHILD), (A, KINASE), (B, KINASE), *((gene, OTHER) for gene in IDS[7:10])]
TERMS = {gene: [term for g, term in PAIRS if g == gene] for gene, _ in PAIRS}
HIT = ["7777.XP_1.1", "1e-50", "200.0"]
EGGNOG = {
    "1.0": (
        "query_name,seed_eggNOG_ortholog,seed_ortholog_evalue,seed_ortholog_score,"
        "predicted_gene_name,GO_terms,KEGG_KOs,BiGG_reactions,Annotation_tax_scope,OGs,"
        "bestOG|evalue|score,COG cat,eggNOG annot",
        lambda terms: ["Fos", terms, "K00001", "", "meNOG[1]", "0X1@NOG", "NA|NA|NA", "K", "a"],
    ),
    "2.0": (
        "query_name,seed_eggNOG_ortholog,seed_ortholog_evalue,seed_ortholog_score,best_tax_level,"
        "Preferred_name,GOs,EC,KEGG_ko,KEGG_Pathway,KEGG_Module,KEGG_Reaction,KEGG_rclass,BRITE,"
        "KEGG_TC,CAZy,BiGG_Reaction",
        lambda terms: ["Metazoa", "Fos", terms, *[""] * 10, "Metazoa", "COG1@1", "NA", "K", "a"],
    ),
    "2.1": (
        "query,seed_ortholog,evalue,score,eggNOG_OGs,max_annot_lvl,COG_category,Description,"
        "Preferred_name,GOs,EC,KEGG_ko,KEGG_Pathway,KEGG_Module,KEGG_Reaction,KEGG_rclass,BRITE,"
        "KEGG_TC,CAZy,BiGG_Reaction,PFAMs",
        lambda terms: ["COG1@1|root", "1|root", "K", "a", "Fos", terms, *"-" * 10, "Kin,SH2"],
    ),
}


def eggnog(version, headed=True):
    header, rest = EGGNOG[version]
    rows = [(gene, *HIT, *rest(",".join(terms))) for gene, terms in (TERMS | {C: []}).items()]
    return ("## emapper\n#" + text(header.split(","))) * headed + text(*rows)


def interproscan():
    def match(gene, signature):
        return [gene, "0a" * 16, 300, "Pfam", signature, "a", 1, 90, "1E-9", "T", "14-03-2024"]

    short = [match(gene, "PF00010") for gene in IDS for _ in "ab"]
    entries = [(g, "|".join(f"{t}(InterPro,PANTHER)" for t in ts)) for g, ts in TERMS.items()]
    return text(*short, *([*match(g, "PF00020"), "IPR000001", "b", ts] for g, ts in entries))


def gpad(version):
    def row(gene, term, relation, eco, negation="", properties=""):
        first = [f"MGI:{gene}", negation, relation[1]]
        if version != "2.0":
            first = ["MGI", gene, f"{negation}|{relation[0]}".strip("|")]
        return [*first, term, "PMID:1", eco, "", "", "2020-01-01", "MGI", "", properties]

    enables = "enables", "RO:0002327"
    return text(
        *(row(*pair, enables, "ECO:0000314") for pair in PAIRS[1:]),
        row(*PAIRS[0], enables, "ECO:0009999", properties="id=1|go_evidence=IMP"),
        row(C, CHILD, enables, "ECO:0000256"),
        row(C, CHILD, enables, "ECO:0007669"),
        row(C, KINASE, enables, "ECO:0000314", "NOT"),
    )


def by_aspect(gene, spelling, separator, blank=""):
    groups = ([t for t in TERMS[gene] if (t == KINASE) == is_kinase] for is_kinase in (False, True))
    return [separator.join(map(spelling.format, terms)) or blank for terms in groups]


FORMATS = {
    "GPAD 1.1": "!gpa-version: 1.1\n" + gpad("1.1"),
    "GPAD 2.0": "!gpad-version: 2.0\n" + gpad("2.0"),
    "GPAD 2": gpad("2.0"),
    "UniProt export": text(
        ("Entry", "Gene Names", "Gene Ontology (biological process)", "Gene Ontology (molecular)"),
        *(
            (f"Q9ZZ0{n}", f"{SYMBOLS[IDS.index(gene)]} Fos", *by_aspect(gene, "a, b [{}]", "; "))
            for n, gene in enumerate(TERMS)
        ),
    ),
    "BioMart export": text(
        ("Gene stable ID", "GOSlim GOA Accession(s)", "GO term accession", "GO term evidence code"),
        *((gene, CHILD, term, "IDA") for gene, term in PAIRS),
        (C, CHILD, CHILD, "IEA"),
        (C, CHILD, "", ""),
    ),
    **{f"eggNOG-mapper|{version}": eggnog(version) for version in EGGNOG},
    **{f"eggNOG-mapper|{version} with no header": eggnog(version, False) for version in EGGNOG},
    "InterProScan TSV": interproscan(),
    "PANNZER|GO.out": text(
        ("qpid", "ontology", "goid", "desc", "ARGOT_score", "ARGOT_PPV", "ARGOT_rank"),
        *((gene, "BP", int(term[3:]), "a", 7.1, 0.6, 1) for gene, term in PAIRS),
    ),
    "PANNZER|anno.out": text(
        ("qpid", "type", "score", "PPV", "id", "desc"),
        (C, "DE", 1.2, 0.6, 3, "a protein"),
        *((gene, "BP_ARGOT", 7.1, 0.6, term[3:], "a") for gene, term in PAIRS),
    ),
    "Blast2GO annot": text((*PAIRS[0], "a protein"), (A, "EC:2.7.1.1"), *PAIRS[1:]),
    "Blast2GO table": text(
        ("Tags", "SeqName", "Length", "#GO", "GO IDs", "InterPro GO IDs"),
        *(("[A]", g, 90, 1, *by_aspect(g, "P:{}", "; ", "no GO terms")) for g in TERMS),
    ),
    "Trinotate report": text(
        ("#gene_id", "transcript_id", "gene_ontology_BLASTX", "gene_ontology_Pfam"),
        *((g, "t", *by_aspect(g, "{}^process^a, b", "`", ".")) for g in TERMS),
    ),
}
TOOLS = ["eggNOG-mapper", "InterProScan", "PANNZER", "Blast2GO", "Trinotate"]


def labelled(folder, content, **options):
    return read(folder, {"labels.txt": content}, annotations={"path": "labels.txt", **options})


def pairs(inputs):
    return set(zip(*(inputs.labels.annotations[name] for name in ("gene", "term")), strict=True))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_labels_and_names_its_tool(tmp_path, name):
    inputs = labelled(tmp_path, FORMATS[name])
    assert pairs(inputs) == set(PAIRS)
    (source,) = (source for source in inputs.sources if source.role == "annotations")
    tool = next((tool for tool in TOOLS if name.startswith(tool)), "")
    assert (source.format, source.tool) == (name.partition("|")[0], tool)
    assert set(inputs.labels.annotations["tool"]) == {tool}
    assert set(inputs.labels.negations.rows["gene"]) == ({C} if "GPAD" in name else set())


def test_an_unknown_class_of_eco_is_not_taken_for_curated(tmp_path):
    content = FORMATS["GPAD 2.0"].replace("ECO:0007669", "ECO:0008888")
    with refused("ECO:0008888.*may be automatic"):
        labelled(tmp_path, content)
    assert pairs(labelled(tmp_path, content, exclude_evidence="ECO:0008888")) == set(PAIRS)


def test_an_orthologs_name_never_stands_for_the_query(tmp_path):
    with refused("only 0 of its 5 gene IDs.* XP9701"):
        labelled(tmp_path, eggnog("2.1").replace("MGI:", "XP"))


def readings(folder, content):
    """The labels under each entry that the error offers to paste."""
    with pytest.raises(GenefuncError) as error:
        labelled(folder, content)
    entries = re.findall(r"(?m)^  annotations: (.*)", str(error.value))
    for entry in entries:
        try:
            yield pairs(read(folder, {"labels.txt": content}, annotations=yaml.safe_load(entry)))
        except GenefuncError:
            yield None


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [("score", 0.9, 0.1), ("p", 0.001, 0.2), ("ok", 1, 0), ("call", "accepted", "rejected")],
)
def test_a_column_that_may_choose_rows_is_asked_about(tmp_path, header, good, bad):
    content = text(("gene", "term", header), *((*pair, good) for pair in PAIRS), (C, CHILD, bad))
    offered = list(readings(tmp_path, content))
    assert set(PAIRS) in offered and {*PAIRS, (C, CHILD)} in offered


@pytest.mark.parametrize(
    "content",
    [
        text(("gene", "GO", "NOT GO"), *((*pair, CHILD) for pair in PAIRS)),
        text(*((*pair, "IC", CHILD) for pair in PAIRS)),
        text(("gene", "partner", "GO"), *((gene, C, term) for gene, term in PAIRS)),
        text(
            ("query", "best hit", "GO"),
            *((f"XP{gene[4:]}", SYMBOLS[IDS.index(gene)], term) for gene, term in PAIRS),
        ),
    ],
)
def test_rival_columns_of_terms_or_genes_are_asked_about(tmp_path, content):
    offered = list(readings(tmp_path, content))
    assert set(PAIRS) in offered and any(other != set(PAIRS) for other in offered)


def test_all_columns_of_terms_are_read_and_the_others_are_named(tmp_path):
    rows = [(g, "a protein", *by_aspect(g, "{}", ","), CHILD, 90 + n) for n, g in enumerate(TERMS)]
    inputs = labelled(tmp_path, text(("gene", "about", "BP", "MF", "GO slim", "length"), *rows))
    assert pairs(inputs) == set(PAIRS)
    assert re.search(r"not use column 2 .*; column 5 .*; column 6", said(inputs, "annotations"))


@pytest.mark.parametrize(("header", "no", "yes"), [("x", "", "NOT"), ("negated", "FALSE", "TRUE")])
def test_a_negation_far_down_a_table_is_seen(tmp_path, header, no, yes):
    rows = [(*pair, no) for pair in PAIRS] * 400
    content = text(("gene", "term", header), *rows[:1001], (C, CHILD, yes), *rows[1001:])
    inputs = labelled(tmp_path, content)
    assert pairs(inputs) == set(PAIRS)
    assert inputs.labels.negations.rows["gene"].tolist() == [C]


def test_files_are_merged_each_with_its_own_evidence(tmp_path):
    files = {
        "labels.txt": gaf(gaf_row(C, CHILD), gaf_row(C, KINASE, evidence="ISS")),
        "other.txt": eggnog("2.1"),
        "own.txt": text((B, CHILD)),
    }
    listed = [
        {"path": "labels.txt", "evidence": "experimental"},
        "other.txt",
        {"path": "own.txt", "predicted_by": "DeepGO"},
    ]
    later = {"later_annotations": ["labels.txt", {"path": "own.txt", "evidence": "all"}]}
    inputs = read(tmp_path, files, annotations=listed, evaluation=later)
    rows = inputs.labels.annotations
    assert rows[rows["term"] == CHILD][["gene", "evidence", "tool"]].to_numpy().tolist() == [
        [A, "IEA", "eggNOG-mapper"],
        [B, "IEA", "DeepGO"],
        [C, "IDA", ""],
    ]
    assert (C, KINASE) not in pairs(inputs)
    assert set(inputs.later_labels.annotations["gene"]) == {B, C, *IDS[7:10]}
    with refused(r"unknown key 'evidnce'.*did you mean 'evidence'"):
        read(tmp_path, files, annotations=["other.txt", {"path": "labels.txt", "evidnce": "IDA"}])


@pytest.mark.parametrize(
    ("labels", "name", "features", "keys"),
    [
        (interproscan(), "labels.txt", interproscan(), {}),
        (interproscan(), "copy.tsv.gz", gzip.compress(interproscan().encode()), {}),
        (interproscan(), "cut.tsv", text(*((gene, "PF00010.4") for gene in IDS)), {}),
        (
            eggnog("2.1"),
            "copy.tsv",
            eggnog("2.1").replace("## emapper\n", ""),
            {"feature": "PFAMs"},
        ),
        (eggnog("2.1"), "cut.tsv", text(*((gene, "SH2") for gene in TERMS)), {}),
    ],
    ids=range(5),
)
def test_a_tools_terms_cannot_be_learnt_from_its_own_domains(
    tmp_path, labels, name, features, keys
):
    with refused(f"{name}: holds the domains or groups from which .* derived the labels"):
        read_data(tmp_path, "sets", features, name, {"labels.txt": labels}, **keys)
    if name != "labels.txt":
        assert (
            "data"
            in read_data(tmp_path, "sets", features, name, {"labels.txt": gaf()}, **keys).datasets
        )


def test_an_ontology_that_lacks_most_terms_stops_the_run(tmp_path):
    newer = [gaf_row(A, f"GO:777000{n}") for n in range(4)]
    with refused("lacks the terms of 4 rows.*most of them"):
        labelled(tmp_path, gaf(*newer))
    with refused("lacks the terms of 40 rows"):
        labelled(tmp_path, text(*PAIRS, *((A, f"GO:77700{n:02}") for n in range(40))))
    assert len(dropped(labelled(tmp_path, gaf(*newer[:2])), "annotations")) == 2
    components = [gaf_row(A, f"GO:777000{n}", aspect="C") for n in range(4)]
    assert "no term of this aspect" in said(labelled(tmp_path, gaf(*components)), "annotations")


def test_a_table_of_training_and_test_genes_is_asked_about(tmp_path):
    files = {"test.txt": text(("gene", "set"), (A, "train"), (B, "test"), (C, "train"))}
    with refused(r"test_genes: \{path: test.txt, where: \{set: \[test\]\}\}"):
        read(tmp_path, files, evaluation={"test_genes": "test.txt"})


@pytest.mark.parametrize(("wanted", "cells"), [("F", ["f", "N"]), (True, ["T", "no"])])
def test_where_tells_letters_apart_but_knows_yes_and_no(tmp_path, wanted, cells):
    files = {"test.txt": text(("gene", "class"), (A, cells[0]), (B, cells[1]))}
    chosen = {"path": "test.txt", "where": {"class": wanted}}
    inputs = read(tmp_path, files, evaluation={"test_genes": chosen})
    assert inputs.genes.index[inputs.genes["is_test"]].tolist() == [A]
