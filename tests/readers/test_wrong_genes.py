import pytest
from handmade import CHILD, OTHER, dropped, gaf_row, read, refused, text

FLY = {"FBgn0000153": "b", "FBgn0000055": "Adh", "FBgn0004009": "wg", "FBgn0036612": "CG4998"}
UNNAMED_FLY = {f"X{n}": symbol for n, symbol in enumerate(FLY.values())}
MOUSE = {"MGI:1": "Fos", "MGI:2": "Jun", "MGI:3": "Egfr", "MGI:4": "Il6"}


def study(folder, genes, labels, data=(), table=True):
    files = {
        "genes.tsv": text(("gene", "symbol"), *genes.items()),
        "base.tsv": text(("gene", "feature"), *((name, "d") for name in [*genes, *data])),
        "labels.txt": labels,
    }
    return read(folder, files, genes="genes.tsv" if table else None)


def gaf_of(genes, *rows):
    return text(*(gaf_row(gene, OTHER, symbol=symbol) for gene, symbol in genes.items()), *rows)


def table_of(genes, *names):
    return text(("gene", "term"), *((g, OTHER) for g in genes), *((name, CHILD) for name in names))


def with_child(inputs):
    rows = inputs.labels.annotations
    return rows["gene"][rows["term"] == CHILD].tolist()


@pytest.mark.parametrize(
    "cells", [{"symbol": "B"}, {"symbol": "b"}, {"symbol": "Bar", "synonyms": "x|FBgn0000153"}]
)
def test_an_absent_id_of_the_studys_kind_is_never_rescued(tmp_path, cells):
    inputs = study(tmp_path, FLY, gaf_of(FLY, gaf_row("FBgn0000154", CHILD, **cells)))
    assert not with_child(inputs) and inputs.rescued.empty
    assert "FBgn0000154" in dropped(inputs, "annotations")


def test_nor_is_one_of_a_kind_that_the_table_cross_references(tmp_path):
    rows = [(n, symbol, gene) for n, (gene, symbol) in enumerate(FLY.items(), 100)]
    files = {
        "genes.tsv": text(("gene", "symbol", "FlyBase ID"), *rows),
        "base.tsv": text(("gene", "feature"), *((gene, "d") for gene in FLY)),
        "labels.txt": gaf_of(FLY, gaf_row("FBgn0000154", CHILD, symbol="b")),
    }
    assert not with_child(read(tmp_path, files))


@pytest.mark.parametrize("genes", [FLY, UNNAMED_FLY])
def test_case_is_kept_where_it_tells_genes_apart(tmp_path, genes):
    inputs = study(tmp_path, genes, table_of(genes, "B", "cg4998"), data=["WG"])
    assert [genes[gene] for gene in with_child(inputs)] == ["CG4998"]
    assert "another case" in dropped(inputs, "annotations")["B"]
    assert "another case" in dropped(inputs, "datasets.base")["WG"]
    assert not with_child(study(tmp_path, genes, gaf_of(genes, gaf_row("P1", CHILD, symbol="B"))))


def test_a_file_with_both_spellings_means_two_genes(tmp_path):
    labels = text(("gene", "term"), *((name, OTHER) for name in MOUSE.values()), ("fos", CHILD))
    assert not with_child(study(tmp_path, MOUSE, labels))


def test_every_rescued_row_is_listed(tmp_path):
    rows = [gaf_row("P12345", CHILD, symbol="Fos", date=day) for day in (20190101, 20190102)]
    rows.append(gaf_row("Q12345", CHILD, symbol="x", synonyms="y|MGI:2"))
    inputs = study(tmp_path, MOUSE, gaf_of(MOUSE, *rows), data=["EGFR"])
    assert with_child(inputs) == ["MGI:1", "MGI:1", "MGI:2"]
    assert inputs.rescued.drop(columns="how").to_numpy().tolist() == [
        ["annotations", "P12345", "Fos", "MGI:1", 2],
        ["annotations", "Q12345", "MGI:2", "MGI:2", 1],
        ["datasets.base", "EGFR", "EGFR", "MGI:3", 1],
    ]


def test_ids_that_differ_only_in_case_stop_the_run(tmp_path):
    genes = {f"Abc{n}": f"s{n}" for n in range(20)}
    shouted = [gene.upper() for gene in genes][:10]
    with refused(r"base.tsv: 20 gene IDs differ from another only in case \(ABC0, Abc0"):
        study(tmp_path, genes, table_of(genes), shouted, table=False)
    with refused("(?s)genes.tsv: 20 IDs differ from another only in case.*as_written: true"):
        study(tmp_path, genes | dict.fromkeys(shouted, ""), table_of(genes))
    assert len(study(tmp_path, genes, table_of(genes), shouted).datasets["base"].genes) == 20


@pytest.mark.parametrize("word", ["NA", "nan"])
def test_a_missing_value_is_a_gene_only_where_it_is_named_as_one(tmp_path, word):
    def genes(*annotated):
        inputs = study(tmp_path, MOUSE, table_of(MOUSE, *annotated), [word, "__no_feature"], False)
        return set(inputs.genes.index) - set(MOUSE)

    assert genes() == set() and genes(word) == {word}
    unnamed = MOUSE | {"MGI:5": word, "MGI:6": word, "MGI:7": "Na"}
    inputs = study(tmp_path, unnamed, table_of(MOUSE, word))
    assert not with_child(inputs) and inputs.genes["symbol"]["MGI:5"] == ""


def test_transferrin_in_the_first_row_is_a_gene(tmp_path):
    ids = ["TF", "ALB", "APOE", "TP53"]
    files = {
        "genes.tsv": text(*zip(ids)),
        "base.tsv": text(("gene", "feature"), *((gene, "d") for gene in ids)),
        "labels.txt": text(*((gene, OTHER) for gene in ids)),
    }
    for genes in ("genes.tsv", None):
        assert read(tmp_path, files, genes=genes).labels.annotated.tolist() == [True] * 4
