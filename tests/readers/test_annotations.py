import numpy as np
import pandas as pd
import pytest
from handmade import (
    CHILD,
    FUNCTION,
    IDS,
    KINASE,
    OTHER,
    PARENT,
    ROOT,
    A,
    B,
    C,
    D,
    dropped,
    gaf,
    gaf_row,
    positives,
    read,
    read_data,
    refused,
    said,
    text,
)

from genefunc.readers.terms.selection import hashed_test_genes
from genefunc.store.objects import label_parts, read_labels, write_parts

EXPECTED = {(A, CHILD), (A, PARENT), (A, ROOT), (B, KINASE), (B, FUNCTION)}
FILLER = [(gene, OTHER) for gene in IDS[7:10]]
PAIRS = [(A, CHILD), (B, KINASE), *FILLER]


def labelled(folder, content, **options):
    return read(folder, {"labels.txt": content}, annotations={"path": "labels.txt", **options})


@pytest.mark.parametrize(
    "content",
    [
        gaf(gaf_row(A, CHILD), gaf_row(B, KINASE, "Contributes_to")),
        gaf(gaf_row(A, CHILD, "involved_in"), gaf_row(B, KINASE, "enables"), version="2.2"),
        text(*(gaf_row(*pair)[:15] for pair in PAIRS)),
        gaf(gaf_row(f"MGI:{A}", CHILD), gaf_row(B.removeprefix("MGI:"), KINASE)),
        gaf(gaf_row("P12345", CHILD, symbol="Abc1"), gaf_row("Q1", KINASE, synonyms=f"y|{B}")),
        gaf(gaf_row(A, CHILD, name='a 5" cap ! #'), gaf_row(B, KINASE, name='"prime')),
        text(("gene", "term"), *PAIRS),
        text(*PAIRS, separator=","),
        text(*(pair[::-1] for pair in PAIRS)),
        text(("id", "GO"), (A, f"term 03 [{CHILD}]; x [{PARENT}]"), (B, "go_6"), *FILLER),
        text(("gene", "term", "code"), *((*pair, "ida") for pair in PAIRS), (C, CHILD, "iea.")),
        text(
            ("", CHILD, KINASE, OTHER),
            (A, 1, 0, 0),
            (B, -1, 1, 0),
            *((g, 0, 0, 1) for g, _ in FILLER),
        ),
        text(
            (CHILD, KINASE, OTHER), (A, 1, 0, 0), (B, 0, 1, 0), *((g, 0, 0, 1) for g, _ in FILLER)
        ),
        text((CHILD, "x", A), (KINASE, "y", B, B), (OTHER, "z", *IDS[7:10])),
    ],
)
def test_every_layout_gives_the_same_labels(tmp_path, content):
    inputs = labelled(tmp_path, content)
    assert positives(inputs.labels) == EXPECTED
    assert inputs.terms.tolist() == [OTHER]


@pytest.mark.parametrize("qualifier", ["NOT", "NOT|enables", "not|Contributes_to", "NOT enables"])
@pytest.mark.parametrize("layout", ["gaf", "table"])
def test_not_is_never_a_positive(tmp_path, qualifier, layout):
    content = gaf(gaf_row(A, KINASE, qualifier))
    if layout == "table":
        content = text((A, KINASE, qualifier), *((*pair, "-") for pair in FILLER))
    inputs = labelled(tmp_path, content)
    assert not positives(inputs.labels)
    assert inputs.labels.negations.rows[["gene", "term"]].to_numpy().tolist() == [[A, KINASE]]


def test_negations_are_stored_with_their_terms_and_hidden_with_their_genes(tmp_path):
    rows = gaf_row(A, KINASE, "NOT"), gaf_row(B, PARENT, "NOT", "IKR"), gaf_row(C, CHILD)
    files = {"labels.txt": gaf(*rows), "test.txt": text([A], [D])}
    inputs = read(tmp_path, files, evaluation={"test_genes": "test.txt"})
    write_parts(tmp_path, label_parts(inputs.labels))
    labels = read_labels(tmp_path)
    assert labels.negations.rows.to_numpy().tolist() == [[A, KINASE, "IDA"], [B, PARENT, "IKR"]]
    assert KINASE not in labels.ontology.ids
    assert [KINASE, FUNCTION] in labels.negations.ontology.edges.to_numpy().tolist()
    genes, terms = labels.negated.nonzero()
    assert set(labels.genes[genes]) == {B} and set(labels.ontology.ids[terms]) == {PARENT, CHILD}
    hidden = inputs.training_labels.negations
    assert hidden.rows["gene"].tolist() == [B] and KINASE not in hidden.ontology.ids


def test_a_positive_outlasts_a_negation_and_the_conflict_is_shown(tmp_path):
    inputs = labelled(tmp_path, gaf(gaf_row(A, PARENT, "NOT"), gaf_row(A, CHILD)))
    assert (A, PARENT) in positives(inputs.labels)
    assert f"other rows negate ({A} {PARENT})" in said(inputs, "annotations")


def test_relations_are_chosen_alike_in_gaf_2_1_and_2_2(tmp_path):
    for plain in ("", "enables"):
        content = gaf(gaf_row(B, KINASE, plain), gaf_row(C, KINASE, "contributes_to"))
        labels = labelled(tmp_path, content, relations=["enables", "involved_in"]).labels
        assert positives(labels) == {(B, KINASE), (B, FUNCTION)}
    with refused("relations that neither GO nor this file has: enable"):
        labelled(tmp_path, content, relations="enable")


def test_an_unknown_qualifier_is_dropped_with_its_line(tmp_path):
    inputs = labelled(tmp_path, gaf(gaf_row(A, CHILD, "NTO")))
    assert not positives(inputs.labels)
    assert "Line 2 has the unknown qualifier NTO" in said(inputs, "annotations")


@pytest.mark.parametrize(
    ("options", "genes"),
    [
        ({}, {A, B}),
        ({"evidence": "experimental"}, {A}),
        ({"evidence": ["ida", "IEA"]}, {A, C}),
        ({"exclude_evidence": "ISS"}, {A}),
        ({"evidence": "all"}, {A, B, C, D}),
    ],
)
def test_evidence_codes(tmp_path, options, genes):
    codes = {A: "IDA", B: "ISS", C: "IEA", D: "ND"}
    content = gaf(*(gaf_row(g, ROOT if g == D else CHILD, evidence=c) for g, c in codes.items()))
    inputs = labelled(tmp_path, content, **options)
    assert {gene for gene, _ in positives(inputs.labels)} == genes
    assert not inputs.labels.annotated[IDS.index(D)]
    assert ROOT not in inputs.terms


def test_evidence_that_cannot_be_judged_is_refused(tmp_path):
    with refused("neither GO nor this file has: IMPP"):
        labelled(tmp_path, gaf(), exclude_evidence="IMPP")
    with refused("has no evidence codes"):
        labelled(tmp_path, text(*PAIRS), evidence="IDA")
    with refused("of ECO"):
        labelled(
            tmp_path, text(("gene", "term", "evidence"), *((*p, "ECO:0000501") for p in PAIRS))
        )


def test_terms_kept_as_features_are_warned_of(tmp_path):
    inputs = read_data(tmp_path, "sets", text(*FILLER), keep_terms=True)
    assert "Its features are terms" in said(inputs, "datasets.data")


def test_one_dated_file_gives_a_time_split(tmp_path):
    rows = [gaf_row(A, CHILD, date=20190630), gaf_row(B, KINASE, date=20190701)]
    files = {"labels.txt": gaf(*rows, gaf_row(C, CHILD, evidence="ISS"))}
    annotations = {"path": "labels.txt", "until": "2019-06-30", "evidence": "IDA"}
    study = {"annotations": annotations, "evaluation": {"later_annotations": "labels.txt"}}
    inputs = read_data(tmp_path, "sets", text(*((g, "d") for g in IDS)), "d_2021.tsv", files, study)
    assert {gene for gene, _ in positives(inputs.labels)} == {A}
    assert positives(inputs.later_labels) == EXPECTED
    assert "(data) are newer" in said(inputs, "evaluation.later_annotations")


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2019-01-13", "2019-07-02"),
        ("13/01/2019", "02/07/2019"),
        ("1/13/2019", "7/2/2019"),
        ("13 Jan 2019", "2 Jul 2019"),
    ],
)
def test_dates_in_other_spellings(tmp_path, early, late):
    content = text(("gene", "term", "date"), (A, CHILD, late), *((*p, early) for p in FILLER))
    assert not positives(labelled(tmp_path, content, until="2019-06-30").labels)
    assert positives(labelled(tmp_path, content, until="2019-07-02").labels)


def test_until_needs_dates_that_are_clear(tmp_path):
    with refused("has no dates"):
        labelled(tmp_path, text(*PAIRS), until="2019-06-30")
    content = text(("gene", "term", "date"), *((*pair, "01/02/2019") for pair in PAIRS))
    with refused("line 2: the date '01/02/2019' could have the day or the month first"):
        labelled(tmp_path, content, until="2019-06-30")


def test_symbols_of_complexes_and_other_species_name_no_gene(tmp_path):
    rows = [
        gaf_row("CPX-1", CHILD, symbol="Abc1", type="protein_complex"),
        gaf_row("P99999", CHILD, symbol="Brca2", taxon="taxon:10116"),
    ]
    inputs = labelled(tmp_path, gaf(*rows))
    assert not positives(inputs.labels)
    assert dropped(inputs, "annotations").keys() == {"CPX-1", "P99999"}


def test_a_row_that_is_cut_short_is_an_error(tmp_path):
    with refused(r"labels.txt, line 5: has 5 cells"):
        labelled(tmp_path, gaf() + text(gaf_row(A, CHILD)[:5]))


def test_test_genes_labels_reach_nothing_but_the_labels(tmp_path):
    def with_rows(*rows):
        files = {"labels.txt": gaf(*rows), "test.txt": text([A], ["Brca2"], [C])}
        return read(tmp_path, files, evaluation={"test_genes": "test.txt"})

    first, second = with_rows(), with_rows(*(gaf_row(gene, CHILD) for gene in (A, B, C)))
    assert first.genes.index[first.genes["is_test"]].tolist() == [A, B, C]
    assert positives(first.labels) != positives(second.labels)
    assert first.genes.equals(second.genes) and first.terms.equals(second.terms)
    assert first.training_labels.annotations.equals(second.training_labels.annotations)
    assert first.training_labels.ontology.terms.equals(second.training_labels.ontology.terms)


def test_a_share_of_test_genes_is_stable_between_releases():
    ids = pd.Index([f"g{n}" for n in range(4000)])
    marked = hashed_test_genes(ids, 0.2, seed=1)
    assert abs(marked.mean() - 0.2) < 0.02
    assert np.array_equal(hashed_test_genes(ids[::3], 0.2, seed=1), marked[::3])
    assert not np.array_equal(hashed_test_genes(ids, 0.2, seed=2), marked)


def test_the_choice_of_terms(tmp_path):
    files = {"labels.txt": gaf(*(gaf_row(g, t) for g in IDS[:4] for t in (CHILD, KINASE)))}

    def chosen(**terms):
        return read(tmp_path, files, terms=terms).terms.tolist()

    assert chosen() == [PARENT, CHILD, OTHER, KINASE]
    assert chosen(max_genes=3) == [OTHER]
    assert chosen(min_direct=4) == [CHILD, KINASE]
    assert chosen(aspects="MF") == [KINASE]
    assert chosen(only=["go:0000003", OTHER], min_genes=4) == [CHILD]
    with refused("terms.only: the ontology has no live term GO:0000099"):
        chosen(only="GO:0000099")
    with refused("no term .* has 5 or more training genes; the largest has 4"):
        chosen(min_genes=5)
