import pytest
from handmade import (
    IDS,
    KINASE,
    OBO,
    OTHER,
    PARENT,
    ROOT,
    A,
    dropped,
    gaf,
    gaf_row,
    positives,
    read,
    refused,
    said,
    stanza,
    text,
)

from genefunc.readers import limits

OLD, OLDER, MERGED, NEW = (f"GO:00000{n}" for n in (11, 12, 13, 14))


def labelled(folder, stanzas, *rows, **keys):
    return read(folder, {"go.obo": OBO + stanzas, "labels.txt": gaf(*rows)}, **keys)


def obsolete(term, *tags):
    return stanza(term, "is_obsolete: true", *tags)


def test_an_obsolete_term_moves_to_its_replacement_unless_told_not_to(tmp_path):
    stanzas = obsolete(OLD, f"replaced_by: {PARENT}")
    inputs = labelled(tmp_path, stanzas, gaf_row(A, OLD))
    assert positives(inputs.labels) == {(A, PARENT), (A, ROOT)}
    assert "Moved 1 row" in said(inputs, "annotations")
    ontology = {"path": "go.obo", "follow_replaced_by": False}
    assert not positives(labelled(tmp_path, stanzas, gaf_row(A, OLD), ontology=ontology).labels)


@pytest.mark.parametrize(
    "stanzas",
    [
        obsolete(OLD, f"consider: {PARENT}"),
        obsolete(OLD, f"replaced_by: {PARENT}", f"replaced_by: {OTHER}"),
        obsolete(OLD, f"replaced_by: {OLDER}") + obsolete(OLDER, f"replaced_by: {OLD}"),
    ],
)
def test_an_obsolete_term_with_no_single_successor_is_dropped(tmp_path, stanzas):
    inputs = labelled(tmp_path, stanzas, gaf_row(A, OLD))
    assert not positives(inputs.labels)
    assert "obsolete" in dropped(inputs, "annotations")[OLD]


def test_chains_and_both_spellings_of_a_merge_give_the_same_labels(tmp_path):
    chain = obsolete(OLDER, f"replaced_by: {OLD}") + obsolete(OLD, f"replaced_by: {MERGED}")
    spellings = [
        stanza(NEW, f"is_a: {ROOT}", f"alt_id: {MERGED}"),
        stanza(NEW, f"is_a: {ROOT}") + obsolete(MERGED, f"replaced_by: {NEW}"),
    ]
    rows = gaf_row(A, OLDER), gaf_row(A, MERGED), gaf_row(A, NEW)
    both = [labelled(tmp_path, chain + spelling, *rows).labels for spelling in spellings]
    former = {labels.ontology.terms["former_ids"][NEW] for labels in both}
    assert former == {f"{OLD}|{OLDER}|{MERGED}"}
    first, second = (labels.annotations for labels in both)
    assert first.equals(second)
    assert first["term"][first["gene"] == A].tolist() == [NEW]


@pytest.mark.parametrize(
    ("tag", "propagates"),
    [
        (f"relationship: part_of {PARENT} ! x", True),
        (f'is_a: {PARENT} {{source="y"}} ! x', True),
        (f"relationship: regulates {PARENT}", False),
        (f"relationship: has_part {PARENT}", False),
        (f"intersection_of: {PARENT}", False),
        (f"relationship: part_of {KINASE}", False),
        ('def: "x" [Rhea: 36507]\nunheard_of: "', False),
    ],
)
def test_labels_go_up_is_a_and_part_of_within_an_aspect(tmp_path, tag, propagates):
    inputs = labelled(tmp_path, stanza(NEW, f"is_a: {ROOT}", tag), gaf_row(A, NEW))
    assert {term for _, term in positives(inputs.labels)} == {NEW, ROOT, *[PARENT] * propagates}
    assert ("two aspects" in said(inputs, "ontology")) == (KINASE in tag)


def test_only_cycles_of_used_edges_are_errors(tmp_path):
    def pair(relation):
        first = stanza(OLD, f"relationship: part_of {NEW}")
        return first + stanza(NEW, f"is_a: {ROOT}", f"relationship: {relation} {OLD}")

    assert (A, NEW) in positives(labelled(tmp_path, pair("has_part"), gaf_row(A, OLD)).labels)
    with refused(f"cycle among {OLD}, {NEW}"):
        labelled(tmp_path, pair("part_of"))


def test_a_missing_parent_stops_and_a_missing_term_names_both_releases(tmp_path):
    with refused(r"go.obo, line \d+: .*GO:0000011.* not defined"):
        labelled(tmp_path, stanza(NEW, f"is_a: {OLD}"))
    report = said(labelled(tmp_path, "", gaf_row(A, NEW, date=20210304)), "annotations")
    assert "2020-01-01" in report and "2021-03-04" in report


def test_another_ontology_without_namespaces(tmp_path):
    obo = "[Term]\nid: HP:0000001\n\n[Term]\nid: HP:0000118\nis_a: HP:0000001\n\n[Typedef]\nid: x\n"
    labels = text(*((gene, "HP:0000118") for gene in IDS[:3]))
    assert read(tmp_path, {"go.obo": obo, "labels.txt": labels}).terms.tolist() == ["HP:0000118"]


def test_terms_not_to_annotate_to_are_marked(tmp_path):
    stanzas = stanza(NEW, f"is_a: {ROOT}", "subset: gocheck_do_not_annotate")
    stanzas += stanza("GO:0005515", f"is_a: {ROOT}")
    terms = labelled(
        tmp_path, stanzas, gaf_row(A, NEW), gaf_row(A, "GO:0005515")
    ).labels.ontology.terms
    assert terms.index[terms["do_not_annotate"]].tolist() == [NEW, "GO:0005515"]


@pytest.mark.parametrize(
    ("limit", "line"),
    [
        ("ENTRY_LINES", f"is_a: {ROOT}"),
        ("USED_LINES", "[Typedef]"),
        ("DATABASE_LINES", "xref: a"),
        ("DATABASE_BYTES", "def: long"),
    ],
)
def test_an_endless_ontology_is_refused(tmp_path, monkeypatch, limit, line):
    monkeypatch.setattr(limits, limit, 1000)
    with refused("go.obo.* over 1,000 .*the limit"):
        labelled(tmp_path, stanza(NEW, *[line] * 1001))
