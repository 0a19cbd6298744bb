import pandas as pd
import pytest

from genefunc.errors import GenefuncError
from genefunc.report.search import catalogue, identify, search

GENES = [
    ("ENSG00000059378", "PARP12", ""),
    ("ENSG00000213281", "NRAS", "KRAS|N-ras"),
    ("ENSG00000166923", "GREM1", "CRAC1"),
    ("ENSG00000169750", "RAC3", ""),
    ("XP_008197744.1", "PNCK", "JNK"),
    ("F54D1.6", "F54D1.6", ""),
]
TERMS = [
    ("GO:0016301", "kinase activity", "JNK"),
    ("GO:0004672", "protein kinase activity", ""),
    ("GO:0006915", "apoptotic process", "programmed cell death by apoptosis|cell suicide"),
    ("GO:0006813", "potassium ion transport", ""),
    ("GO:0034703", "cation channel complex", ""),
    ("GO:0005739", "mitochondrion", ""),
]
ITEMS = catalogue(
    pd.DataFrame(GENES, columns=["id", "symbol", "synonyms"]).set_index("id"),
    pd.DataFrame(TERMS, columns=["id", "name", "synonyms"]).set_index("id").assign(former_ids=""),
)


@pytest.mark.parametrize(
    ("query", "name", "match"),
    [
        ("GO_0016301", "kinase activity", "name"),
        ("go:16301", "kinase activity", "name"),
        ("http://purl.obolibrary.org/obo/GO_0016301", "kinase activity", "name"),
        (" Kinase  Activity", "kinase activity", "name"),
        ("ENSG00000213281.5", "NRAS", "name"),
        ("XP_008197744", "PNCK", "name"),
        ("KRAS", "NRAS", "synonym"),
        ("JNK", "PNCK", "synonym"),
        ("cell suicide", "apoptotic process", "synonym"),
    ],
)
def test_other_spellings_and_synonyms_name_one_item(query, name, match):
    assert identify(ITEMS, query)[["name", "match"]].tolist() == [name, match]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("PARP1", ["PARP12"]),
        ("RAC1", ["RAC3"]),
        ("PNKC", ["PNCK"]),
        ("F54D1.2", []),
        ("kinases", ["kinase activity", "protein kinase activity"]),
        ("kinaze", ["kinase activity"]),
        ("protien kinase", ["protein kinase activity"]),
        ("apoptosis", ["apoptotic process"]),
        ("mitochondria", ["mitochondrion"]),
        ("potassium channel", ["cation channel complex", "potassium ion transport"]),
    ],
)
def test_a_near_match_is_suggested_and_never_taken(query, first):
    assert search(ITEMS, query)["name"][: len(first)].tolist() == first
    with pytest.raises(GenefuncError, match="This study has no gene or term called"):
        identify(ITEMS, query)


@pytest.mark.parametrize("query", ["", " ", "zzzz", "(", "\\", "[a-z]+ |"])
def test_nothing_is_found_for_nonsense(query):
    assert search(ITEMS, query).empty
