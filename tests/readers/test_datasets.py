import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from handmade import (
    CHILD,
    IDS,
    KINASE,
    SYMBOLS,
    A,
    B,
    C,
    D,
    E,
    cells,
    dropped,
    frame,
    read,
    read_data,
    refused,
    said,
    text,
)
from openpyxl import Workbook

from genefunc.readers import limits
from genefunc.readers.tables import lines
from genefunc.readers.tables.plain import open_plain

PAIRS = [(A, "PF00001"), (B, "PF00001"), (C, "PF00001"), (A, "PF00002"), (D, "PF00003")]
WIDE = pd.crosstab(*map(list, zip(*PAIRS, strict=True))).rename_axis(index="gene", columns=None)
MATRIX = pd.DataFrame(
    {"liver": [1.5, -2.25, 0.5, 4], "lung": [0.125, np.nan, 3, -1]}, pd.Index(IDS[:4], name="gene")
)
MATRIX_TSV = MATRIX.to_csv(sep="\t")
STAR = [(A, B), (A, C), (A, D)]


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def edges(inputs):
    found = cells(inputs)
    assert all(
        found[partner.partition("\t")[0], gene + partner[len(gene) :]] == weight
        for (gene, partner), weight in found.items()
    )
    return {partner: weight for (gene, partner), weight in found.items() if gene == A}


def interproscan(gene, entry, signature="X1"):
    return (
        gene,
        "a" * 32,
        100,
        "Pfam",
        signature,
        "a domain",
        1,
        50,
        "1e-9",
        "T",
        "01-02-2020",
        entry,
        "-",
        CHILD,
        KINASE,
        dropped,
    )


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (text(*PAIRS), {}),
        (text(("gene", "domain"), *PAIRS, ("gene", "domain"), *PAIRS[::-1], (E, "")), {}),
        (text(("domain", "gene"), *(pair[::-1] for pair in PAIRS), separator=";"), {}),
        (
            text(("gene", "symbol", "domain"), *((g, SYMBOLS[IDS.index(g)], f) for g, f in PAIRS)),
            {},
        ),
        (text(*((*pair, 1) for pair in PAIRS), (E, "PF00001", 0)), {}),
        (
            text(("gene", "domain", "p"), *((*p, 0.001) for p in PAIRS), (E, "PF00001", 0.5)),
            {"at_most": 0.001},
        ),
        (text(*PAIRS[1:3], (A, "PF00001;pf00002;"), (A, "PF00002"), PAIRS[4]), {}),
        (
            text(("x", "PF00001", f"{A} {B} {C}"), ("y", "PF00002", A), ("z", "PF00003", D)),
            {"gene": 3, "feature": 2, "list_separator": " "},
        ),
        (WIDE.to_csv(), {}),
        (WIDE.astype(bool).to_csv(sep="\t"), {}),
        (WIDE.map(lambda v: "x" * v).to_csv(), {}),
        (WIDE.map(lambda v: 0.001 if v else 0.7).to_csv(), {"at_most": 0.001}),
        (
            "# sets\n\n"
            + text(
                ("PF00001", '"a', A, B),
                ("PF00001", "", C, ""),
                ("PF00002", "b", A),
                ("PF00003", "c", D),
            ),
            {"name": "s.gmt.gz"},
        ),
        (text(*(interproscan(*p) for p in PAIRS[:4]), interproscan(D, "", "PF00003")[:11]), {}),
    ],
)
def test_every_layout_gives_the_same_sets(tmp_path, content, options):
    assert cells(read_data(tmp_path, "sets", content, **options)) == dict.fromkeys(PAIRS, 1)


def test_interproscans_go_column_is_never_a_feature(tmp_path):
    with refused("GO terms and pathways cannot be features"):
        read_data(tmp_path, "sets", text(*(interproscan(*pair) for pair in PAIRS)), feature=14)


def test_a_gene_takes_the_features_of_its_group(tmp_path):
    rows = [(n, "mouse", gene) for n, gene in enumerate(IDS[:3])] + [
        (0, "fly", "dl"),
        (7, "fly", "h"),
    ]
    inputs = read_data(
        tmp_path, "sets", text(("hid", "species", "id"), *rows), gene=3, feature=2, group=1
    )
    assert cells(inputs).keys() == {(A, "mouse"), (B, "mouse"), (C, "mouse"), (A, "fly")}


@pytest.mark.parametrize("study", [{}, {"genes": None}])
@pytest.mark.parametrize(
    ("content", "name"),
    [
        (MATRIX_TSV, "m.tsv.gz"),
        (
            "\ufeffTable S1\n\n" + MATRIX.to_csv(lineterminator="\r\n") + ",,\nTotal,3.75,2.125\n",
            "m.csv",
        ),
        (MATRIX.to_csv(sep=";", decimal=","), "m.csv"),
        (MATRIX.to_csv(sep=" ", index_label=False, quoting=2, na_rep="NA"), "r.txt"),
        (MATRIX.to_csv(sep="\t", index_label=False, na_rep="NA"), "r.txt"),
        (MATRIX.reset_index().to_csv(), "m.csv"),
        (MATRIX.assign(entrez_id=range(70, 74), description="a, b").to_csv(), "m.csv"),
        (MATRIX.stack().rename_axis(["gene", "tissue"]).rename("level").to_csv(), "long.csv"),
        (
            text(
                ("YORF", "NAME", "GWEIGHT", *MATRIX),
                ("EWEIGHT", "", "", 1, 1),
                *((g, "n", 1, *row) for g, row in MATRIX.iterrows()),
            ),
            "m.pcl",
        ),
        (saved(MATRIX.to_excel), "m.xlsx"),
        (saved(MATRIX.to_parquet), "m.parquet"),
    ],
    ids=range(11),
)
def test_every_layout_gives_the_same_matrix(tmp_path, content, name, study):
    found = frame(read_data(tmp_path, "matrix", content, name, study=study))
    pd.testing.assert_frame_equal(found, MATRIX, check_dtype=False, check_names=False)


def test_embeddings_without_a_header_and_genes_as_columns(tmp_path):
    vectors = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 5)).round(3), IDS)
    word2vec = "12 5\n" + vectors.to_csv(sep=" ", header=False)
    across = vectors.T.rename(index="s{}".format).to_csv()
    for content in (word2vec, across):
        np.testing.assert_allclose(
            frame(read_data(tmp_path, "matrix", content)), vectors, atol=1e-6
        )


def test_a_header_of_gene_names_is_still_a_header(tmp_path):
    content = text(("ORF", "Fos", "Jun"), *((gene, 0.5, n / 10) for n, gene in enumerate(IDS)))
    assert frame(read_data(tmp_path, "matrix", content)).columns.tolist() == ["Fos", "Jun"]


def test_amounts_are_logged_counts_are_scaled_first_and_logs_are_left(tmp_path):
    tpm = pd.DataFrame(np.geomspace(0.11, 5000.5, 24).reshape(2, 12).T.round(2), IDS, ["u", "v"])
    tpm["u"] = tpm["v"].to_numpy()[::-1] + 0.3
    counts = (tpm * [1, 7]).round().astype(int)
    cases = [
        (tpm, {}, np.log2(1 + tpm), "such as TPM"),
        (counts, {}, np.log2(1 + counts / counts.sum() * 1e6), "raw counts"),
        (np.log2(1 + tpm), {}, np.log2(1 + tpm), ""),
        (tpm, {"transform": "none"}, tpm, ""),
    ]
    for given, options, expected, words in cases:
        inputs = read_data(tmp_path, "matrix", given.to_csv(), **options)
        np.testing.assert_allclose(frame(inputs), expected, rtol=1e-5)
        assert words in said(inputs, "datasets.data")


def test_missing_values_can_be_named_and_filled(tmp_path):
    inputs = read_data(tmp_path, "matrix", MATRIX.to_csv(na_rep="-999"), missing=-999, fill=7)
    assert cells(inputs)[B, "lung"] == 7


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("sets", "", "is empty"),
        ("sets", "gene\tfeature\n", "no rows"),
        ("sets", (WIDE * 0).to_csv(), "is empty"),
        ("sets", text(*PAIRS[2:]), "no set has 3"),
        ("sets", MATRIX_TSV, "holds fractions"),
        ("sets", text(*PAIRS, (E, "a", "b")), "line 6: has 3 cells"),
        ("sets", "<!DOCTYPE html><html>", "web page"),
        ("matrix", (MATRIX * 0).to_csv(), "single value"),
        (
            "matrix",
            MATRIX_TSV.replace("0.5", "n"),
            r"line 4: 'n' in column 2 \(liver\) is not a number",
        ),
        ("matrix", MATRIX.fillna(0).to_csv() + f"{E},1", "line 6: has 2 cells"),
        ("matrix", text(("gene", "u"), (A, "1,234"), (B, "2,345")), "decimal mark is unclear"),
        ("matrix", text(*PAIRS), "no column of numbers"),
        ("network", text([A], [B], [C]), "too few columns"),
    ],
)
def test_bad_data_is_refused_with_its_cause(tmp_path, kind, content, cause):
    with refused(f"data.txt.*{cause}"):
        read_data(tmp_path, kind, content)


def test_all_faults_are_reported_at_once(tmp_path):
    datasets = {
        "lost": {"kind": "sets", "path": "bases.tsv"},
        "cut": {"kind": "sets", "path": "c.gz"},
    }
    with refused("(?s)go.obo.*c.gz.*cut short.*bases.tsv: no such file.*did you mean base.tsv"):
        read(tmp_path, {"go.obo": "nothing", "c.gz": b"\x1f\x8b\x08\0\0"}, datasets=datasets)


@pytest.mark.parametrize(
    "limit", ["FILE_BYTES", "TEXT_CHARACTERS", "ROWS", "COLUMNS", "MATRIX_VALUES", "GENES", "TERMS"]
)
def test_limits_are_enforced(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with refused("over 2 |1 to 2 "):
        read_data(tmp_path, "matrix", MATRIX_TSV)


def test_blocks_do_not_change_the_result(tmp_path, monkeypatch):
    rows = [(gene, f'"d, {n % 7}"') for n in range(40) for gene in IDS[: 3 + n % 7]]
    whole = cells(read_data(tmp_path, "sets", text(*rows, separator=",")))
    monkeypatch.setattr(lines, "BLOCK_CHARACTERS", 300)
    assert cells(read_data(tmp_path, "sets", text(*rows, separator=","))) == whole
    assert (A, "d, 6") in whole


def test_an_edge_counts_once_with_its_strongest_weight(tmp_path):
    rows = [(A, B, 0.9), (B, A, 0.9), (C, A, 0.2), (A, C, 0.4), (A, D, 0.1), (A, A, 1), (A, E, 0)]
    for content in (text(*rows), text(("from", "to", "score"), *rows[::-1])):
        assert edges(read_data(tmp_path, "network", content)) == {B: 0.9, C: 0.4, D: 0.1}


def test_references_are_no_weights_and_symbols_are_no_partners(tmp_path):
    rows = [(a, "Abc1", b, SYMBOLS[IDS.index(b)], 15649475 + n) for n, (a, b) in enumerate(STAR)]
    assert edges(read_data(tmp_path, "network", text(*rows))) == {B: 1, C: 1, D: 1}


def test_types_and_directions_give_features_of_their_own(tmp_path):
    content = text(
        ("source", "target", "type"), *((*edge, "Binds") for edge in STAR), (B, A, "binds;cuts")
    )
    assert edges(read_data(tmp_path, "network", content)).keys() == {
        *(f"{g}\tbinds" for g in (B, C, D)),
        f"{B}\tcuts",
    }
    inputs = read_data(tmp_path, "network", text(*STAR), directed=True)
    assert cells(inputs).keys() == {
        cell for a, b in STAR for cell in [(a, f"{b}\tout"), (b, f"{a}\tin")]
    }
    assert inputs.datasets["data"].adjacency().nnz == 6


def test_an_adjacency_matrix_and_a_further_file(tmp_path):
    square = pd.DataFrame(0.0, IDS[:4], IDS[:4])
    square.loc[A, [B, C, D]] = 0.5, 1, 0.25
    files = {"more.tsv": text((A, E, 800), (A, B, 600))}
    inputs = read_data(tmp_path, "network", square.to_csv(), files=files, plus="more.tsv")
    assert edges(inputs) == {B: 0.75, C: 1, D: 0.25, E: 1}


def test_biogrid_from_its_archive(tmp_path):
    kinds = ["Entrez Gene", "Systematic Name", "Official Symbol", "Organism ID"]
    header = [
        "#BioGRID Interaction ID",
        *(f"{kind} Interactor {end}" for kind in kinds for end in "AB"),
    ]
    header += ["Experimental System", "Experimental System Type"]
    partners = [
        ("Brca2", 10090, "physical"),
        ("Brca2", 10090, "physical"),
        ("Brca2", 10090, "genetic"),
    ]
    partners += [
        ("Cdk4", 10090, "physical"),
        ("Dlg5", 10090, "physical"),
        ("EGFR", 9606, "physical"),
        ("-", 10090, "genetic"),
    ]
    rows = [
        (n, 1, 2, "-", "-", "Abc1", symbol, 10090, taxon, "Two-hybrid", kind)
        for n, (symbol, taxon, kind) in enumerate(partners)
    ]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("BIOGRID-Mus.txt", text(header, *rows))
        archive.writestr("BIOGRID-Bos.txt", "")
    inputs = read_data(tmp_path, "network", buffer.getvalue(), "b.zip", member="*Mus*")
    assert edges(inputs) == {f"{B}\tgenetic": 1, **{f"{gene}\tphysical": 1 for gene in (B, C, D)}}


def test_string_is_recombined_without_the_channels_that_hold_the_answer(tmp_path):
    header = [
        "protein1",
        "protein2",
        "coexpression",
        "experiments",
        "database",
        "textmining",
        "combined_score",
    ]
    scores = {
        "Brca2": (0, 900, 0, 0),
        "Cdk4": (500, 500, 900, 0),
        "Dlg5": (300, 0, 0, 900),
        "Egfr": (0, 0, 900, 0),
    }
    rows = [
        (*ends[::way], *row, 900)
        for name, row in scores.items()
        for ends in [("10090.Abc1", f"10090.{name}")]
        for way in (1, -1)
    ]
    content = text(header, *rows, separator=" ")
    both = round(1 - (1 - (0.5 - 0.041) / 0.959) ** 2 * 0.959, 4)
    assert edges(read_data(tmp_path, "network", content)) == {B: 0.9, C: both, D: 0.3}
    inputs = read_data(
        tmp_path, "network", content, channels=["experimental", "database"], at_least=900
    )
    assert edges(inputs).keys() == {B, C, E}
    assert "hold the answers" in said(inputs, "datasets.data")


@pytest.mark.parametrize(
    "name", [KINASE, f"a kinase ({KINASE})", "GO:9999999", "GOMF_KINASE", "GO_KINASE"]
)
def test_features_that_are_terms_are_left_out(tmp_path, name):
    leak = [(gene, name) for gene in (C, D, E)]
    content, expected = text(*PAIRS, *leak), dict.fromkeys(PAIRS, 1)
    inputs = read_data(tmp_path, "sets", content)
    assert cells(inputs) == expected
    assert dropped(inputs, "datasets.data") == {name: "the feature is a term of the ontology"}
    kept = read_data(tmp_path, "sets", content, keep_terms=True)
    assert cells(kept) == expected | dict.fromkeys(leak, 1)
    with refused("are terms of the ontology.*keep_terms"):
        read_data(tmp_path, "sets", text(*leak))
    scored = MATRIX.assign(**{name: [0.1, 0.9, 0.5, 0.2]}).to_csv(sep="\t")
    assert frame(read_data(tmp_path, "matrix", scored)).columns.tolist() == ["liver", "lung"]


def test_hidden_and_empty_sheets_are_passed_over(tmp_path):
    book = Workbook()
    book.create_sheet("old").append(["gene", "stale"])
    book["old"].sheet_state = "hidden"
    sheet = book.create_sheet("domains")
    for row in PAIRS:
        sheet.append(row)
    inputs = read_data(tmp_path, "sets", saved(book.save), "data.xlsx")
    assert cells(inputs) == dict.fromkeys(PAIRS, 1)
    assert "Only the first" not in said(inputs, "datasets.data")
    book.create_sheet("more").append(PAIRS[0])
    inputs = read_data(tmp_path, "sets", saved(book.save), "data.xlsx")
    assert "Only the first sheet, 'domains'" in said(inputs, "datasets.data")
    with refused("several sheets with data"):
        open_plain(tmp_path / "data.xlsx")


def test_a_matrix_is_not_taken_for_a_network(tmp_path):
    rows = [(gene, *range(n, n + 4)) for n, gene in enumerate(IDS)]
    with refused("no partners. Give `kind: matrix`"):
        read_data(tmp_path, "network", text(("gene", "liver", "lung", "gut", "skin"), *rows))


def test_blast_hits_weigh_their_share_of_the_best_scores(tmp_path):
    hits = [
        (A, A, 0, 400),
        (B, B, 0, 100),
        (A, B, 1e-9, 50),
        (A, B, 1e-5, 20),
        (A, C, 1e-30, 100),
        (D, A, 1e-9, 16),
        (A, E, 5, 12),
    ]
    rows = [(a, b, 55.5, 100, 3, 0, 1, 100, 1, 100, chance, bits) for a, b, chance, bits in hits]
    assert edges(read_data(tmp_path, "network", text(*rows))) == {B: 0.25, C: 0.5, D: 0.2}
