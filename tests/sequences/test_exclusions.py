import pandas as pd
import pytest
from families import (
    AMOEBA,
    BACILLUS,
    BEETLE,
    COLI,
    CORAL,
    CRESS,
    FISH,
    FLY,
    HUMAN,
    MOUSE,
    WORM,
    YEAST,
    ontology_from,
    reference_of,
)

from genefunc.model.ontology import Ontology
from genefunc.sequences.constraints import Constraints
from genefunc.sequences.exclusions import Exclusions
from genefunc.sequences.taxonomy import lineage

METABOLISM, DIATOM, OAK = "GO:0008152", 2850, 38942
ONTOLOGY = ontology_from(
    {
        "process": [],
        **{name: ["process"] for name in ["growth", "mitosis", "kidney", "nerve", "pilus"]},
        **{name: ["process"] for name in ["regulation of kidney", METABOLISM]},
        "negative regulation of nephron": ["process"],
        "nephron": ["kidney"],
        "photosynthesis": [METABOLISM],
    }
)
KIDNEY = {"kidney", "nephron", "regulation of kidney", "negative regulation of nephron"}


def excluded(taxon, constraints=None, reference=None):
    return {*ONTOLOGY.ids[Exclusions(ONTOLOGY, constraints, reference)(lineage(taxon))]}


def rows(*pairs):
    return pd.DataFrame(pairs, columns=["term", "taxon"])


def test_constraints_pass_down_and_through_unions_of_unions():
    constraints = Constraints(
        rows(("kidney", "7742"), ("pilus", "outer"), ("growth", "undefined"), ("gone", "2")),
        rows(("photosynthesis", "33208"), ("mitosis", "inner")),
        {"outer": {"inner", "4751"}, "inner": {"2", "2157"}},
    )
    assert excluded(HUMAN, constraints) == {"pilus", "photosynthesis"}
    assert excluded(YEAST, constraints) == KIDNEY
    assert excluded(COLI, constraints) == KIDNEY | {"mitosis"}
    assert excluded(0, constraints) == set()


def test_a_process_needs_the_component_that_it_is_named_after():
    places = ["nucleus", "membrane", "host cell nucleus"]
    names = [
        *places,
        *(f"protein localization to {place}" for place in places),
        "nucleus inheritance",
    ]
    aspects = ["cellular_component"] * 3 + ["biological_process"] * 4
    terms = pd.DataFrame({"name": names, "aspect": aspects}, names)
    ontology = Ontology.from_edges(terms, pd.DataFrame({"child": [], "parent": []}))
    marked = Exclusions(ontology, Constraints(rows(("nucleus", "2759"))), None)(lineage(COLI))
    expected = {"nucleus", "protein localization to nucleus", "nucleus inheritance"}
    assert {*ontology.ids[marked]} == expected


def reference_with(species):
    """Each species has 200 proteins, and 40 of them have each of its terms."""
    taxa, terms = [], []
    for taxon, own in species.items():
        taxa += [taxon] * 200
        terms += [["growth", *own]] * 40 + [["growth"]] * 160
    return reference_of(ONTOLOGY, taxa, terms)


@pytest.mark.parametrize(
    ("taxon", "expected"),
    [
        (FISH, {"pilus"}),
        (BEETLE, {"pilus"} | KIDNEY),
        (CORAL, {"pilus"} | KIDNEY),
        (OAK, {"pilus", "nerve"} | KIDNEY),
        (AMOEBA, {"pilus", "nerve"} | KIDNEY),
        (DIATOM, {"pilus", "nerve"} | KIDNEY),
        (909932, {"mitosis", "nerve"} | KIDNEY),
        (33208, {"pilus"}),
        (0, set()),
    ],
)
def test_lineages_rule_out_what_witnesses_lack(taxon, expected):
    animal = ["mitosis", "nerve"]
    species = {HUMAN: [*animal, "kidney"], MOUSE: [*animal, "kidney"], FLY: animal, WORM: animal}
    species |= {YEAST: ["mitosis"], CRESS: ["mitosis", "photosynthesis"]}
    species |= {COLI: ["pilus"], BACILLUS: []}
    assert excluded(taxon, reference=reference_with(species)) == expected


def test_nothing_is_learned_without_witnesses_or_within_a_class():
    assert excluded(OAK, reference=reference_with({HUMAN: ["kidney"]})) == set()
    assert excluded(10116, reference=reference_with({HUMAN: ["kidney"], MOUSE: []})) == set()
