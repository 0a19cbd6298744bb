import gzip

import pytest
from handmade import dropped, refused, said
from hypothesis import given, settings
from hypothesis import strategies as st
from proteomes import NUCLEUS, function_of, write_fasta, write_proteome_study
from studies import edit_study, write_rows

from genefunc.readers import limits
from genefunc.readers.inputs import read_inputs
from genefunc.readers.proteins import references
from genefunc.readers.proteins.fasta import read_fasta
from genefunc.readers.tables import lines
from genefunc.readers.tables.plain import open_log
from genefunc.study.files import File
from genefunc.study.load import load_study

SHORT, LONG = "MKVLE", "MKVLEFQPW"


@pytest.fixture
def study(tmp_path):
    return write_proteome_study(tmp_path)


def read(study, files=None, **keys):
    for name, content in (files or {}).items():
        (study.parent / name).write_text(content)
    edit_study(study, **keys)
    return read_inputs(load_study(study))


def sequences(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    records = read_fasta(File(path=path), open_log(path))
    return dict(zip(records["id"], records["sequence"], strict=True))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.text("ACDEFGHIKLMNPQRSTVWY", max_size=40), min_size=1, max_size=6),
    st.integers(1, 30),
    st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    st.sampled_from(["", "*", "."]),
)
def test_wrapping_case_and_stops_change_no_sequence(tmp_path_factory, texts, width, end, stop):
    expected, content = {f"p{n}": f"ME{text}" for n, text in enumerate(texts)}, ""
    for name, text in expected.items():
        wrapped = [(text + stop).lower()[at : at + width] for at in range(0, len(text) + 1, width)]
        content += end.join([f'>{name} a "quoted name', *wrapped, ""])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_CHARACTERS", 25)
        path = tmp_path_factory.mktemp("fasta") / "p.faa.gz"
        assert sequences(path, gzip.compress(content.encode())) == expected


def test_rare_letters_are_mended_and_empty_proteins_dropped(study):
    fasta = ">a\nMU*KO-BZ**\n>b\n>c\nSequence unavailable\n"
    inputs = read(study, {"proteins.faa": fasta})
    assert inputs.sequences.proteins["sequence"].to_dict() == {"a": "MCXKXBZ"}
    assert dropped(inputs, "proteins").keys() == {"b", "c"}
    assert "inner stop for an unknown residue in 1 protein" in said(inputs, "proteins")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (">a\n>b\n", "no sequence"),
        (">a\nATGGCNTAA\n>b\natgcccaaa\n", "holds nucleotides"),
        (f">a\n{LONG}\n>b\n{LONG}\n>c\n{'ATGC' * 40}\n", "line 5: c holds nucleotides"),
        ("@read\nACGT\n+\nIIII\n", "FASTQ"),
        (">a x\nMKE\n>b\nMKE\n>a y\nMKE\n", "line 5: the ID a was already used on line 1"),
        ("My proteins\n>a\nMKE\n", "line 1: FASTA begins with >"),
        (">a\nMKE>b\nMKE\n", "line 2: a header begins within a sequence"),
        (">a\nMKE\ng2.t1\nMKE\n", "line 3: '2' is no amino acid"),
        (">\nMKE\n", "line 1: this header needs"),
        (f">a\n{'ME' * 50_001}\n", "line 1: a has over 100,000 residues"),
        (">a\nME\n>b\nME\n>c\nME\n>d\nME\n", "over 3 proteins"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_no_proteome_is_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "PROTEINS", 3)
    with refused(cause):
        sequences(tmp_path / "p.faa", content)


ENSEMBL = "pep chromosome:X:1:5:9:1 gene:ENSG00000000001.4 transcript:ENST0000000000{}.1"


@pytest.mark.parametrize(
    ("short", "long", "gene"),
    [
        ("g1.t1", "g1.t2", "g1"),
        ("sp|P38798|NMD2_YEAST Decay OS=Yeast GN=NMD2", "sp|P38798-2|NMD2_YEAST", "P38798"),
        (f"ENSP01.1 {ENSEMBL.format(1)}", f"ENSP02.1 {ENSEMBL.format(2)}", "ENSG00000000001"),
        ("XP_1.1 A2M [organism=Ant] [GeneID=2]", "XP_2.1 A2M [organism=Ant] [GeneID=2]", "2"),
        (
            "TRINITY_DN1_c0_g1_i1.p1 ORF",
            "TRINITY_DN1_c0_g1_i2.p1",
            "TRINITY_DN1_c0_g1",
        ),
    ],
)
def test_a_gene_is_represented_by_its_longest_isoform(study, short, long, gene):
    write_fasta(study.parent / "proteins.faa", {short: SHORT, long: LONG, "PROKKA_00001": SHORT})
    proteins = read(study).sequences.proteins
    assert proteins["sequence"].to_dict() == {gene: LONG, "PROKKA_00001": SHORT}
    assert len(read(study, proteins={"path": "proteins.faa", "as_written": True}).genes) == 3


def test_ncbi_isoforms_are_joined_by_a_gff_and_never_by_their_titles(study):
    headers = [f"XP_{n}.1 kinase isoform X{n} [Tribolium castaneum]" for n in (1, 2)]
    write_fasta(study.parent / "proteins.faa", dict(zip(headers, [SHORT, LONG], strict=True)))
    inputs = read(study)
    assert len(inputs.genes) == 2
    assert "may be isoforms of one gene (kinase)" in said(inputs, "proteins")

    features = [("gene", f"ID=gene-{name};Name={name}") for name in ("kin", "copy", "lost")]
    for number, (gene, protein) in enumerate([("kin", 1), ("kin", 2), ("copy", 1), ("lost", 9)]):
        features.append(("mRNA", f"ID=rna-{number};Parent=gene-{gene}"))
        features.append(("CDS", f"ID=cds-{number};Parent=rna-{number};protein_id=XP_{protein}.1"))
    rows = [("chr1", "RefSeq", kind, 1, 9, ".", "+", ".", text) for kind, text in features]
    write_rows(study.parent / "genes.gff", rows)
    inputs = read(study, genes="genes.gff")
    assert inputs.genes.index.tolist() == ["copy", "kin", "lost"]
    assert inputs.sequences.proteins["protein"].to_dict() == {"copy": "XP_1.1", "kin": "XP_2.1"}


def test_a_header_overrides_the_taxon(study):
    headers = ["a", "b OX=562", "c OS=Homo sapiens OX=999999999", "d OX=999999999"]
    write_fasta(study.parent / "proteins.faa", dict.fromkeys(headers, LONG))
    inputs = read(study)
    assert inputs.sequences.proteins["taxon"].tolist() == [7070, 562, 9606, 7070]
    assert (inputs.taxon.name, len(inputs.taxon.ruled_out)) == ("cellular organisms", 0)
    with refused("give `taxon`"):
        read(study, {"proteins.faa": ">a\nMKE\n"}, taxon=None)


def test_a_reference_keeps_trusted_rows_and_takes_taxa_from_a_gaf(study):
    write_fasta(study.parent / "more.faa", {"a": LONG, "b": LONG, "c": LONG, "human_0_0": SHORT})
    rows = [("a", "TAS", 4896), ("b", "ISS", 4896), ("c", "IDA", 562), ("human_0_0", "IC", 3702)]
    gaf = [
        ("DB", name, name, "", NUCLEUS, "PMID:1", code, "", "C", "", "", "protein",
         f"taxon:{taxon}", 20200101, "DB", "", "")
        for name, code, taxon in rows
    ]  # fmt: skip
    write_rows(study.parent / "more.gaf", gaf)
    own = {"proteins": "reference.faa", "annotations": "reference.tsv", "without_taxa": "Mammalia"}
    more = {"proteins": "more.faa", "annotations": "more.gaf", "without_taxa": [2]}
    reference = read(study, references={"own": own, "more": more}).sequences.reference
    taxa = reference.proteins["taxon"][reference.labels.genes]
    assert taxa.value_counts().to_dict() == {7227: 36, 559292: 36, 83333: 36, 4896: 1, 3702: 1}
    assert reference.proteins["taxon"][["human_0_0", "own:human_0_0"]].tolist() == [3702, 9606]
    assert len(reference.proteins) == 183


UNIPROT = f"""ID   ONE_HUMAN               Reviewed;           9 AA.
AC   P00001; Q99999;
AC   Q99998;
DE   RecName: Full=Kinase one {{ECO:0000305}};
GN   Name=KIN1 {{ECO:0000312}}; Synonyms=K1;
OS   Homo sapiens (Human).
OX   NCBI_TaxID=9606 {{ECO:0000312}};
DR   GO; GO:0005634; C:nucleus; IDA:UniProtKB.
DR   GO; {function_of(1)}; F:a; b activity; IEA:InterPro.
SQ   SEQUENCE   9 AA;  1000 MW;  0000000000000000 CRC64;
     MKVLE FQ
     PW
//
ID   TWO_ECOLI               Reviewed;           5 AA.
AC   P00002;
OX   NCBI_TaxID=83333;
SQ   SEQUENCE   5 AA;  1000 MW;  0000000000000000 CRC64;
     MKVLE
//
"""


@pytest.mark.parametrize("block", [40, 10**6])
def test_uniprots_text_gives_proteins_and_annotations(study, monkeypatch, block):
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", block)
    keys = {"references": {"sp": {"proteins": "sp.dat", "annotations": "sp.dat"}}}
    reference = read(study, {"sp.dat": UNIPROT + "\n" * block}, **keys).sequences.reference
    assert reference.proteins.reset_index().to_numpy().tolist() == [
        ["P00001", "KIN1", "Kinase one", 9606, LONG, "Homo sapiens"]
    ]
    assert reference.labels.annotations["term"].tolist() == [NUCLEUS]
    with refused("line 14: .*cut short"):
        read(study, {"sp.dat": UNIPROT.removesuffix("//\n")})


def test_a_cached_reference_is_not_read_again_but_says_the_same(study, monkeypatch, tmp_path):
    monkeypatch.setenv("GENEFUNC_CACHE", str(tmp_path / "cache"))
    with (study.parent / "reference.tsv").open("a") as file:
        file.write(f"stranger\t{NUCLEUS}\tIDA\n")
    first = read(study)
    monkeypatch.setattr(references, "_read", None)
    again = read(study)
    assert again.sources == first.sources
    assert again.dropped.equals(first.dropped) and "stranger" in set(again.dropped["item"])
    assert again.sequences.reference.proteins.equals(first.sequences.reference.proteins)
    assert again.sequences.reference.labels.annotations.equals(
        first.sequences.reference.labels.annotations
    )


UNIONS = "[Term]\nid: NCBITaxon_Union:0000004\nunion_of: NCBITaxon:2\nunion_of: NCBITaxon:2157\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("only_in_taxon.csv", f"{NUCLEUS},nucleus,NCBITaxon:2759,Eukaryota\n"),
        ("never_in_taxon.tsv", f"defined_class\ttaxon\n{NUCLEUS}\tNCBITaxon:Union_0000004\n"),
        ("rules.tsv", f"term\trelation\ttaxon\n{NUCLEUS}\tnever_in_taxon\t2\n"),
        ("a.obo", f"[Term]\nid: {NUCLEUS}\nrelationship: RO:0002162 NCBITaxon:2759 ! Eukaryota\n"),
        ("b.obo", f"[Term]\nid: {NUCLEUS}\nproperty_value: RO:0002161 NCBITaxon_Union:0000004\n"),
    ],
)
def test_each_form_of_a_constraint_denies_a_bacterium_a_nucleus(study, name, content):
    files = {name: content, "unions.obo": UNIONS}
    assert read(study, files, taxon_constraints=list(files)).taxon.ruled_out.empty
    inputs = read(study, taxon=909932)
    assert inputs.taxon.ruled_out.tolist() == [NUCLEUS]
    assert NUCLEUS not in inputs.sequences.terms


def test_a_constraint_is_never_guessed(study):
    with refused("relation: only_in_taxon"):
        read(study, {"c.tsv": f"{NUCLEUS}\tNCBITaxon:2\n"}, taxon_constraints="c.tsv")
    content = f"{NUCLEUS}\tNCBITaxon:999999999\n{NUCLEUS}\tNCBITaxon_Union:0000004\n"
    file = {"path": "c.tsv", "relation": "only_in_taxon"}
    inputs = read(study, {"c.tsv": content}, taxon_constraints=file)
    assert inputs.taxon.ruled_out.empty
    assert "No file defines Union_0000004" in said(inputs, "taxon_constraints.1")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"references": None}, "need `references`"),
        ({"proteins": None}, "need the study's own `proteins`"),
        ({"methods": ["svm", "homology"]}, "svm cannot run"),
        ({"evaluation": {"test_share": 0.1}}, "nothing to hold out"),
        ({"terms": {"max_genes": 10}}, "takes only `only` and `aspects`"),
        ({"taxon": "Tribolium castanem"}, "taxon: .*did you mean 'Tribolium castaneum'"),
    ],
)
def test_no_key_is_ignored(study, keys, cause):
    with refused(cause):
        read(study, **keys)


def test_a_truth_that_the_reference_holds_is_pointed_out(study):
    keys = {"proteins": "reference.faa", "evaluation": {"later_annotations": "reference.tsv"}}
    assert "gives 100% of these" in said(read(study, **keys), "evaluation.later_annotations")
