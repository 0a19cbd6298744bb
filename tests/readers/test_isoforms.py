import pandas as pd
import pytest
from handmade import OTHER, dropped, read, refused, said, text

from genefunc.readers.genes.isoforms import doubtful_isoforms, genes_of_isoforms

SPELLINGS = [
    ("g{n}", "g{n}.t{i}"),
    ("file_1_jg{n}", "file_1_jg{n}.t{i}"),
    ("maker-s{n}-augustus-gene-0.1", "maker-s{n}-augustus-gene-0.1-mRNA-{i}"),
    ("ACER_00010{n}", "ACER_00010{n}-R{letter}"),
    ("CG499{n}", "CG499{n}-P{letter}"),
    ("FUN_00000{n}", "FUN_00000{n}-T{i}"),
    ("TRINITY_DN{n}_c0_g1", "TRINITY_DN{n}_c0_g1_i{i}"),
    ("TRINITY_DN{n}_c0_g1", "TRINITY_DN{n}_c0_g1_i{i}.p1"),
    ("TR{n}|c0_g1", "TR{n}|c0_g1_i{i}|m.{n}{i}"),
    ("comp{n}_c0", "comp{n}_c0_seq{i}"),
    ("MSTRG.{n}", "Gene.{i}::MSTRG.{n}.{i}::g.{i}::m.{n}{i}"),
    ("AT1G0101{n}", "AT1G0101{n}.{i}"),
    ("Glyma.01G00010{n}", "Glyma.01G00010{n}.{i}.p"),
    ("LOC_Os01g0101{n}", "LOC_Os01g0101{n}.{i}"),
    ("Os01g010010{n}", "Os01t010010{n}-0{i}"),
    ("Zm00001eb00001{n}", "Zm00001eb00001{n}_P00{i}"),
    ("C01B9.{n}", "C01B9.{n}{lower}"),
    ("P1234{n}", "P1234{n}-{i}"),
]


def isoforms(pattern, n):
    return [pattern.format(n=n, i=i, letter=" AB"[i], lower=" ab"[i]) for i in (1, 2)]


def study_of(folder, ids, genes=None, **keys):
    files = {
        "base.tsv": text(("gene", "feature"), *((name, "d") for name in ids)),
        "labels.txt": text(("gene", "term"), *((name, OTHER) for name in ids)),
        "genes.tsv": genes or "",
    }
    return read(folder, files, **{"genes": genes and "genes.tsv"} | keys)


@pytest.mark.parametrize(("gene", "isoform"), SPELLINGS)
def test_each_spelling_leads_to_its_gene(gene, isoform):
    ids = [name for n in range(1, 7) for name in isoforms(isoform, n)]
    assert genes_of_isoforms(ids).tolist() == [gene.format(n=n) for n in range(1, 7) for _ in "ab"]


@pytest.mark.parametrize(("gene", "isoform"), [SPELLINGS[n] for n in (0, 3, 8, 11)])
@pytest.mark.parametrize("table", [None, "genes", "isoforms"])
def test_isoforms_are_one_gene_in_every_file(tmp_path, gene, isoform, table):
    genes = [gene.format(n=n) for n in range(1, 7)]
    ids = [name for n in range(1, 7) for name in isoforms(isoform, n)]
    listed = table and text(["gene"], *zip(genes if table == "genes" else ids))
    (tmp_path / "test.txt").write_text(text([ids[1]], [ids[2]]))
    inputs = study_of(tmp_path, ids, listed, evaluation={"test_genes": "test.txt"})
    assert inputs.genes.index.tolist() == inputs.datasets["base"].genes.tolist() == genes
    assert inputs.labels.annotations["gene"].tolist() == genes
    assert inputs.training_labels.annotations["gene"].tolist() == genes[2:]


@pytest.mark.parametrize(
    "ids",
    [
        [
            "C01B9.1",
            "C01B9.2",
            "Y54G2A.1",
            "Y54G2A.2",
            "ZK783.1",
            "ZK783.2",
            "C01B9.t1",
            "C01B9.t2",
        ],
        ["OSJNBa0001A01.1", "OSJNBa0001A01.2", "OSJNBa0001A02.1"],
        ["SPAC1002.01", "SPAC1002.02", "SPAC1002.03c"],
        ["ENSG00000000003.1", "ENSG00000000005.1", "ENSG00000000419.2"],
        ["YAL068W-A", "YAL068W-B", "HLA-DRA", "HLA-DRB", "H2-T3", "H2-T9", "Nkx2.1", "Nkx2.2"],
        ["evm.model.ctg1.1", "evm.model.ctg1.2", "evm.model.ctg2.1"],
        ["k141_1_1", "k141_1_2", "k141_2_1"],
        [f"chr{c}.{n}" for c in (1, 2) for n in range(1, 20)],
    ],
)
def test_genes_that_only_look_like_isoforms_stay_apart(ids):
    assert genes_of_isoforms(ids).tolist() == ids
    assert not doubtful_isoforms(pd.Index(ids))


def test_a_table_of_one_isoform_a_gene_keeps_its_ids_and_takes_the_others(tmp_path):
    listed = [f"g{n}.t1" for n in range(1, 5)]
    inputs = study_of(tmp_path, ["g1.t2", "g2", "g3.t1.p1"], text(["gene"], *zip(listed)))
    assert inputs.genes.index.tolist() == listed
    assert inputs.labels.annotations["gene"].tolist() == listed[:3]


@pytest.mark.parametrize("spelling", ["Zq0000{n}.{i}", "ENSMUST000000000{n}{i}"])
def test_isoforms_whose_gene_is_not_certain_stop_the_run(tmp_path, spelling):
    ids = [name for n in range(1, 7) for name in isoforms(spelling, n)]
    for table in (None, text(["id"], *zip(ids))):
        with refused("(?s)look like isoforms.*as_written: true"):
            study_of(tmp_path, ids, table)
    (tmp_path / "ids.txt").write_text(text(*zip(ids)))
    kept = read(
        tmp_path,
        {
            "labels.txt": text(*((name, OTHER) for name in ids)),
            "base.tsv": text(*((name, "d") for name in ids)),
        },
        genes={"path": "ids.txt", "as_written": True},
    )
    assert len(kept.genes) == 12
    pairs = text(
        ("transcript_id", "gene_id"), *((name, f"x{i // 2}") for i, name in enumerate(ids))
    )
    assert study_of(tmp_path, ids, pairs).genes.index.tolist() == [f"x{n}" for n in range(6)]


def test_proteins_are_joined_by_their_genes_but_not_by_a_symbol_that_many_lack(tmp_path):
    ids = [f"Q9ZZ0{n}" for n in range(6)]

    def genes(header, cells):
        table = text(("protein", header), *zip(ids, cells, strict=True))
        return study_of(tmp_path, ids, table).genes.index.tolist()

    assert genes("gene", "aabbcc") == ["a", "b", "c"]
    assert genes("gene", "abcdef") == genes("gene", ["a", "b", "c", "", "", ""]) == ids
    with refused("look like isoforms"):
        genes("symbol", "aabbcc")


def test_a_numbered_id_goes_to_the_gene_that_has_its_stem(tmp_path):
    genes = [f"Zq0000{n}" for n in range(4)]
    inputs = study_of(tmp_path, [f"{gene}.1" for gene in genes], text(["gene"], *zip(genes)))
    assert inputs.labels.annotations["gene"].tolist() == genes


def feature(kind, attributes):
    return ("chr1", "x", kind, 1, 90, ".", "+", ".", attributes)


MODELS = {
    "NCBI": lambda n: [
        feature("gene", f"ID=gene-L{n};Name=sym{n};Dbxref=GeneID:{n};gene_biotype=protein_coding"),
        *(feature("mRNA", f"ID=rna-m{n}{i};Parent=gene-L{n}") for i in "ab"),
        *(feature("CDS", f"ID=cds-{n}{i};Parent=rna-m{n}{i};protein_id=p{n}{i}") for i in "aab"),
    ],
    "Ensembl": lambda n: [
        *(
            feature("CDS", f"ID=CDS:{n}{i};Parent=transcript:{n}{i};protein_id=p{n}{i}")
            for i in "ab"
        ),
        feature("gene", f"ID=gene:L{n};Name=sym{n};description=a%3B b;gene_id=L{n}"),
        *(feature("mRNA", f"ID=transcript:{n}{i};Parent=gene:L{n}") for i in "ab"),
    ],
    "GTF": lambda n: [
        feature("gene", f"L{n}"),
        *(
            feature(kind, f'transcript_id "p{n}{i}"; gene_id "L{n}"; gene_name "sym{n}";')
            for i in "ab"
            for kind in ("exon", "CDS")
        ),
    ],
}


@pytest.mark.parametrize("producer", MODELS)
def test_gene_models_lead_from_proteins_to_coding_genes(tmp_path, producer):
    rna = feature("tRNA", 'gene_id "R1"; transcript_id "r";' if producer == "GTF" else "ID=R1")
    rows = [row for n in range(1, 5) for row in MODELS[producer](n)]
    models = "##gff-version 3\n" + text(*rows, rna) + "##FASTA\n>chr1\nACGT\n"
    proteins, genes = [f"p{n}{i}" for n in range(1, 5) for i in "ab"], ["L1", "L2", "L3", "L4"]
    inputs = study_of(tmp_path, proteins, models)
    assert inputs.genes["symbol"].to_dict() == {gene: f"sym{gene[1]}" for gene in genes}
    assert inputs.labels.annotations["gene"].tolist() == genes
    assert "R1" in dropped(inputs, "genes")
    (tmp_path / "models.gff").write_text(models)
    mapped = study_of(tmp_path, proteins, text(["gene"], *zip(genes)), mappings="models.gff")
    assert mapped.labels.annotations["gene"].tolist() == genes


@pytest.mark.parametrize("version", ["1.1", "1.2", "2.0"])
def test_gpi_gives_genes_with_their_products_as_names(tmp_path, version):
    def row(name, kind, parent="", reference=""):
        start = [name, f"sym{name}", "a name", "x|y", kind]
        if version == "2.0":
            return [f"XDB:{name}", *start[1:], "NCBITaxon:9", parent, "", "", reference, ""]
        return ["XDB"] * (version == "1.2") + [*start, "taxon:9", parent, reference, ""]

    rows = [row(f"G{n}", "gene", reference=f"UniProtKB:Q9ZZ0{n}") for n in range(3)]
    rows += [row("G3", "gene"), row("P3", "protein", "XDB:G3"), row("C1", "protein_complex")]
    inputs = study_of(tmp_path, ["Q9ZZ00", "G1", "symG2", "P3"], text(*rows))
    assert inputs.genes["symbol"].tolist() == [f"symG{n}" for n in range(4)]
    assert inputs.labels.annotated.all()
    assert f"GPI {version}" in said(inputs, "genes")
    shuffled = [["XDB", *cells[::-1]] for cells in rows]
    with refused(r"6 rows have only 1 ID"):
        study_of(tmp_path, ["G1"], text(*shuffled))
