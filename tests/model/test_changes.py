import pandas as pd
from graphs import ontology_of

from genefunc.model.changes import changed_terms
from genefunc.model.labels import Labels

TREE = {"root": [], "a": ["root"], "b": ["root"], "c": ["a"]}
TERMS = pd.Index(["a", "b", "c"])


def labels(pairs, parents=TREE):
    rows = pd.DataFrame(map(tuple, pairs.split()), columns=["gene", "term"])
    genes = pd.Index(sorted(set(rows["gene"])))
    return Labels.of(genes, ontology_of(parents), rows.assign(evidence="", date=pd.NaT))


def causes(before, now, terms_before=TERMS):
    return changed_terms(before, terms_before, now, TERMS).to_dict()


def test_a_row_changes_its_term_and_those_above_that_lacked_the_gene():
    before = labels("1a 2b 3c")
    assert causes(before, labels("1a 2b 3c 1c")) == {"c": "that gained annotations"}
    assert set(causes(before, labels("1a 2b 3c 4c"))) == {"a", "c"}
    assert causes(before, labels("1a 4b 3c")) == {"b": "that gained and lost annotations"}
    assert causes(labels("1a 2b 4b 3c"), before) == {"b": "that lost annotations"}
    assert causes(before, before) == {}


def test_a_moved_edge_is_put_down_to_the_ontology():
    found = causes(labels("1a 2b 3c"), labels("1a 2b 3c", TREE | {"c": ["b"]}))
    assert found == dict.fromkeys("ab", "with other genes because the ontology changed")


def test_a_term_that_was_not_modelled_is_new():
    same = labels("1a 2b 3c")
    assert causes(same, same, TERMS[:2]) == {"c": "newly modelled"}
