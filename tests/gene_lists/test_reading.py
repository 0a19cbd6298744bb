import pandas as pd
import pytest
from studies import gene

from genefunc.errors import GenefuncError
from genefunc.readers import limits
from genefunc.readers.genes.gene_list import read_gene_list
from genefunc.report.matching import match_names

FORMS = {
    "lines": "Sym11\nSym22\nSym33\nSym44\n",
    "windows": "\ufeffSym11 \r\n\r\nSym22\r\nSym33\r\nSym44",
    "header": "hits\nSym11\nSym22\nSym33\nSym44\n",
    "title": "My hits\n\nGene symbol\nSym11\nSym22\nSym33\nSym44\n",
    "numbered title": "Table 1 of the screen\n12\n23\n34\n45\n",
    "comments": "# screen\nSym11 # strong\nSym22 (weak hit)\nSym33\nSym44\n",
    "commas": "Sym11, Sym22, Sym33, Sym44.",
    "spaces": "sym11 SYM22 Sym33 G0044",
    "wrapped": "Hits:\nSym11; Sym22; Sym33;\nSym44\n",
    "wrapped numbers": "12 23 34\n45\n",
    "grid": "Sym11\tSym22\nSym33\tSym44\n",
    "python": "['Sym11', 'Sym22',\n 'Sym33', 'Sym44']",
    "r": 'c("Sym11", "Sym22", "Sym33", "Sym44")',
    "r print": '[1] "Sym11" "Sym22" "Sym33"\n[4] "Sym44"',
    "bullets": "1. Sym11\n2) Sym22\n- Sym33\n* Sym44\n",
    "mixed": "ENSG00000000011.7\n23.0\nNCBIGene:34\nG0044\n",
    "table": "fold;gene;count\n1,5;Sym11;7\n2;Sym22;8\n3,1;Sym33;9\n0,2;Sym44;10\n",
    "counts": "Sym11 7\nSym22 8\nSym33 9\nSym44 10\n",
    "row numbers": "1\tSym11\n2\tSym22\n3\tSym33\n4\tSym44\n",
    "ranked": "rank,name\n5,Sym11\n7,Sym22\n8,Sym33\n9,Sym44\n",
    "write.csv": '"","x"\n"1","Sym11"\n"2","Sym22"\n"3","Sym33"\n"4","Sym44"\n',
    "descriptions": "Sym11\ta kinase\nSym22\tTF\nSym33\tnot known\nSym44\ta channel\n",
    "partners": "gene,partner\nSym11,Sym7\nSym22,Sym8\nSym33,Sym9\nSym44,Sym10\n",
    "set.gmt": "Sym7\tabout it\tSym11\tSym22\tSym33\tSym44\n",
}


def read(predictor, path, column=None):
    listed, _ = read_gene_list(path, predictor.names, column)
    return match_names(listed, predictor.names, predictor.symbols)["gene"].tolist()


@pytest.mark.parametrize("form", FORMS)
def test_a_list_in_any_form_gives_the_same_genes(predictor, tmp_path, form):
    (path := tmp_path / form).write_bytes(FORMS[form].encode())
    assert read(predictor, path) == [gene(11), gene(22), gene(33), gene(44)]


def test_a_workbook_and_a_chosen_column(predictor, tmp_path):
    table = pd.DataFrame({"gene": ["Sym1", "Sym2"], "partner": ["Sym7", "Sym8"]})
    table.to_excel(path := tmp_path / "hits.xlsx", index=False)
    assert read(predictor, path) == [gene(1), gene(2)]
    assert read(predictor, path, "partner") == read(predictor, path, "2") == [gene(7), gene(8)]


def test_odd_symbols_are_neither_headers_nor_lists(predictor, tmp_path):
    (path := tmp_path / "genes.txt").write_text("TF\nDUR1,2\nSym7\n")
    assert read(predictor, path) == [gene(6), gene(5), gene(7)]


def test_words_of_prose_are_not_taken_for_genes(predictor, tmp_path):
    lines = [*(f"Sym{n}" for n in range(10, 20)), "interleukin 6", "Sym7 and other hits"]
    (path := tmp_path / "genes.txt").write_text("\n".join(lines))
    listed, _ = read_gene_list(path, predictor.names)
    assert listed[10:] == ["interleukin 6", "Sym7", "and other hits"]


def test_every_name_is_accounted_for(predictor):
    listed = ["alpha", "G0001", "sym7", "twin", "2-Sep", "nothing", "ENSG00000000009"]
    table = match_names(listed, predictor.names, predictor.symbols)
    assert table.drop(columns=["name", "symbol"]).to_numpy().tolist() == [
        ["used", gene(1), "synonym", ""],
        ["repeated", gene(1), "ID", ""],
        ["used", gene(7), "symbol in another case", ""],
        ["ambiguous", "", "", "Sym1 (G0001), Sym2 (G0002)"],
        ["turned into a date", "", "", ""],
        ["unrecognised", "", "", ""],
        ["used", gene(9), "mapping", ""],
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("genes.txt", None, "no such file"),
        ("genes.txt", "\n# none\n", "is empty"),
        ("genes.txt", "Sym1\nSym1\nfoo\n", "1 gene of the study.*has foo where"),
        ("genes.txt", "-\n", "0 genes of the study"),
        ("genes.txt", "12 7\n23 8\n34 9\n", "--column"),
        ("genes.txt", " ".join(map(gene, range(151))), "the limit is half"),
        ("genes.txt", "Sym1\n" * 1000, "the limit for a gene list"),
        ("sets.gmt", "a\t\tSym1\nb\t\tSym2\n", "holds 2 gene sets"),
    ],
    ids=range(8),
)
def test_unusable_lists_are_refused(predictor, tmp_path, monkeypatch, name, text, cause):
    monkeypatch.setattr(limits, "GENE_LIST_BYTES", 2000)
    if text is not None:
        (tmp_path / name).write_text(text)
    with pytest.raises(GenefuncError, match=f"{name}.*{cause}"):
        predictor.predict(tmp_path / name)
