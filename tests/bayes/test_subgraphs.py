import networkx as nx
import pandas as pd
from graphs import ontology_of, parent_lists
from hypothesis import given, settings

from genefunc.bayes.net import Net, members
from genefunc.bayes.subgraphs import Neighbourhoods


def neighbourhoods(parents, max_terms=30, **sizes):
    return Neighbourhoods(
        ontology_of(parents), pd.Series(dict.fromkeys(parents, 5) | sizes), max_terms
    )


@settings(derandomize=True, deadline=None, max_examples=40)
@given(parent_lists())
def test_subgraphs_equal_those_of_networkx(lists):
    parents = {f"T{n}": [f"T{p}" for p in above] for n, above in enumerate(lists)}
    graph, around = nx.DiGraph(parents), neighbourhoods(parents)
    closure = nx.transitive_closure_dag(graph)
    for term in parents:
        blanket, below = around.markov_blanket(term), around.descendants(term)
        assert set(blanket.terms) == {term, *nx.moral_graph(graph)[term]}
        assert set(below.terms) == {term, *nx.ancestors(graph, term)}
        within, names = closure.subgraph(blanket.terms), blanket.terms
        for name, above in zip(*blanket, strict=True):
            assert {names[node] for node in members(above)} == set(within[name])
        edges = {(names[a], names[b]) for a, b in Net(blanket.above, ()).edges}
        assert edges == set(nx.transitive_reduction(nx.DiGraph(within)).edges)


def test_a_capped_blanket_keeps_parents_then_children_then_the_largest_siblings():
    parents = {"top": [], "me": ["top"], "kid": ["me"], "a": ["top"], "b": ["top"], "c": ["top"]}
    assert neighbourhoods(parents, 4, b=50).markov_blanket("me").terms == ("b", "kid", "me", "top")


def test_descendants_are_cut_breadth_first():
    parents = {"me": [], "a": ["me"], "b": ["me"], "a1": ["a"], "b1": ["b"], "deep": ["a1"]}
    around = neighbourhoods(parents, 4, b1=9, deep=99)
    assert around.descendants("me").terms == ("a", "b", "b1", "me")


def test_terms_join_across_one_that_is_left_out():
    ontology = ontology_of({"a": [], "b": ["a"], "c": ["b"], "d": ["c", "a"]}).among("acd")
    assert sorted(map(tuple, ontology.edges.to_numpy())) == [("c", "a"), ("d", "c")]
