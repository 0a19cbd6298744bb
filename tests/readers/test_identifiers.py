import pandas as pd
import pytest
from handmade import (
    CHILD,
    IDS,
    SYMBOLS,
    A,
    B,
    C,
    D,
    E,
    F,
    cells,
    dropped,
    frame,
    gaf,
    gaf_row,
    positives,
    read,
    read_data,
    refused,
    text,
)

from genefunc.readers.genes.identifiers import canonical
from genefunc.readers.genes.names import Names

INFO_HEADER = "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome type_of_gene"
GENE_INFO = text(
    INFO_HEADER.split(),
    *(
        (
            10090,
            500 + n,
            symbol,
            "-",
            synonyms,
            f"MGI:{gene}|Ensembl:ENSMUSG{n:011d}",
            1,
            "protein-coding",
        )
        for n, (gene, symbol, synonyms) in enumerate(
            zip(IDS, SYMBOLS, ["old1|both|Cdk4", "both", *"-" * 10], strict=True)
        )
    ),
    (10090, 900, "Mir1", "-", "-", "MGI:MGI:1", 1, "ncRNA"),
)
NCBI = {"files": {"genes.tsv": GENE_INFO}, "study": {"genes": {"path": "genes.tsv", "id": "MGI"}}}


def members(folder, names, **keys):
    """Who the names turn out to be, beside three genes that keep the dataset from being empty."""
    rows = [(name, "set") for name in [*names, *IDS[7:10]]]
    inputs = read_data(folder, "sets", text(("gene", "feature"), *rows), **keys)
    return set(frame(inputs).index) - set(IDS[7:10]), dropped(inputs, "datasets.data")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("MGI:MGI:97490", "MGI:97490"),
        ("ENSMUSG00000032501.3", "ENSMUSG00000032501"),
        ("ENSG00000182378.14_PAR_Y", "ENSG00000182378"),
        ("AC129186.1", "AC129186.1"),
        ("PR:Q60636-2", "Q60636"),
        ("sp|P04637|P53_HUMAN", "P04637"),
        ("4932.YAL001C", "YAL001C"),
        ("YAL068W-A", "YAL068W-A"),
        ("S0004660", "S000004660"),
    ],
)
def test_spellings_of_an_id(written, meant):
    assert canonical([written]).to_pylist() == [meant]


def test_gene_info_resolves_every_kind_of_name(tmp_path):
    names = ["old1", "501", "ENSMUSG00000000003.7", "EGFR", f"MGI:{F}", "nan", "NA"]
    assert members(tmp_path, names, **NCBI) == ({A, B, D, E, F, *IDS[10:]}, {})


def test_symbols_outrank_synonyms_and_nothing_is_guessed(tmp_path):
    found, lost = members(tmp_path, ["Cdk4", "both", "1-Mar", "Fos /// Jun", "Mir1", "zz"], **NCBI)
    assert found == {C}
    causes = {
        "both": "several",
        "1-Mar": "date",
        "Fos /// Jun": "several",
        "Mir1": "chosen",
        "zz": "not in",
    }
    assert all(cause in lost[name] for name, cause in causes.items())


def test_gene2go_keeps_the_studys_species(tmp_path):
    header = [
        "#tax_id",
        "GeneID",
        "GO_ID",
        "Evidence",
        "Qualifier",
        "GO_term",
        "PubMed",
        "Category",
    ]
    rows = [
        (10090, 500 + n, CHILD, "IDA", "NOT enables" if n == 3 else "-", "x", "-", "Process")
        for n in range(4)
    ]
    files = {"genes.tsv": GENE_INFO, "labels.txt": text(header, (9606, 1, *rows[0][2:]), *rows)}
    inputs = read(tmp_path, files, **NCBI["study"])
    assert {gene for gene, _ in positives(inputs.labels)} == {A, B, C}
    assert "9606" in dropped(inputs, "annotations")


def test_numbers_of_another_database_do_not_pass_for_entrez_ids(tmp_path):
    content = gaf(gaf_row(501, CHILD, db="RGD", symbol="Abc1"))
    inputs = read(tmp_path, {"genes.tsv": GENE_INFO, "labels.txt": content}, **NCBI["study"])
    assert {gene for gene, _ in positives(inputs.labels)} == {A}


def test_sgd_features(tmp_path):
    orfs = [f"YAL00{n}C" for n in range(4)]
    rows = [
        (f"S00000000{n}", "ORF", "Verified", orf, f"ABC{n}", f"X{n}|Y{n}", *[""] * 9, "text")
        for n, orf in enumerate(orfs)
    ]
    files = {
        "genes.tsv": text(*rows, ("S000000099", "CDS", "", "", "", "", orfs[0], *[""] * 9)),
        "labels.txt": text(("S000000000", CHILD), ("ABC1", CHILD), ("Y2", CHILD)),
        "base.tsv": text(*((orf, "d") for orf in orfs)),
    }
    inputs = read(tmp_path, files)
    assert inputs.genes["symbol"].to_dict() == {orf: f"ABC{n}" for n, orf in enumerate(orfs)}
    assert {gene for gene, _ in positives(inputs.labels)} == set(orfs[:3])


def test_mappings_lead_from_transcripts_to_genes_whose_rows_are_averaged(tmp_path):
    mapping = text(("transcript", "gene"), ("t1", A), ("t2", A), ("t3", B), ("t4", B), ("t4", C))
    rows = [("t1", 1, 2), ("t2", 2, "NA"), ("t2", 2, "NA"), ("t3", 5, 6), ("t4", 9, 9)]
    for ordered in (rows, rows[::-1]):
        content = text(("id", "u", "v"), *ordered)
        inputs = read_data(
            tmp_path, "matrix", content, files={"map.tsv": mapping}, study={"mappings": "map.tsv"}
        )
        assert cells(inputs) == {(A, "u"): 1.5, (A, "v"): 2, (B, "u"): 5, (B, "v"): 6}


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        (text(("H1", A), ("H2", B), ("H3", C), ("H4", D), ("H4", E)), {"source": 1, "target": 2}),
        (
            text(
                ("group", "taxon", "id"),
                *((n, 9606, f"H{n}") for n in range(1, 5)),
                *((min(n, 4), 10090, g) for n, g in enumerate(IDS[:5], 1)),
            ),
            {
                "source": "id",
                "target": "id",
                "group": 1,
                "species": 2,
                "source_species": 9606,
                "target_species": 10090,
            },
        ),
    ],
)
def test_another_species_comes_through_single_orthologs(tmp_path, table, keys):
    content = text(*((name, "set") for name in ["H1", "H2", "H3", "H4", "Fos"]))
    inputs = read_data(
        tmp_path, "sets", content, files={"o.tsv": table}, orthologs={"path": "o.tsv", **keys}
    )
    assert frame(inputs).index.tolist() == [A, B, C]
    assert dropped(inputs, "datasets.data").keys() == {"H4", "Fos"}


@pytest.mark.parametrize("study", [{}, {"genes": None}])
def test_a_dataset_on_other_ids_stops_the_run_and_shows_both_kinds(tmp_path, study):
    with refused(r"data.txt: .*ENSG1.*MGI:9701"):
        read_data(tmp_path, "sets", text(*((f"ENSG{n}", "d") for n in range(1, 5))), study=study)


def test_without_a_gene_table_the_genes_are_those_with_data(tmp_path):
    files = {
        "base.tsv": text(*((gene, "d") for gene in IDS[6:10])),
        "labels.txt": gaf(gaf_row(A, CHILD)),
    }
    for genes in (None, {"path": "genes.tsv", "with_data": True}):
        inputs = read(tmp_path, files, genes=genes)
        assert inputs.genes.index.tolist() == IDS[6:10]
        assert A in dropped(inputs, "annotations")


def test_a_long_list_gives_the_same_genes_each_time():
    names = Names.of_ids(pd.Index(sorted(f"g{n}" for n in range(2500))))
    transcripts = [f"{gene}.t1" for gene in names.ids]
    names.look_up(transcripts)[0][:] = 0
    assert names.look_up(transcripts)[0].tolist() == list(range(2500))
    transcripts.reverse()
    assert names.look_up(transcripts)[0].tolist() == list(range(2500))[::-1]
