"""The terms that an organism cannot have: by GO's constraints, and by the reference's lineages.

A term is learned to belong to a clade when it is common there and all but absent elsewhere. It is
ruled out for an organism outside that clade only if there are witnesses: species that are as near
to the clade as the organism is, or nearer, and that lack it. So flies and worms show that a coral
has no kidney, but they cannot show that it has no nerves.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.model.go import ASPECTS
from genefunc.model.ontology import Ontology
from genefunc.sequences.constraints import Constraints
from genefunc.sequences.reference import RANKS, Lineage, Reference

LEAST_EXPECTED = 15
"""How many of the witnesses' proteins would have the term, were it as common as in the clade."""
TOLERANCES = (0.004, 0.02)
"""The share of the expected number that may still have it, by mistake or as a pathogen's target:
among the witnesses, and among all species outside the clade."""
SMALLEST_CLADE = 50
FEWEST_HOLDERS = 5
PROKARYOTES = {2, 2157}
NOT_INHERITED = {
    "GO:0003674": "molecular_function",
    "GO:0008152": "metabolic process",
    "GO:0032991": "protein-containing complex",
    "GO:0009536": "plastid",
    "GO:0009579": "thylakoid",
    "GO:0009657": "plastid organization",
    "GO:0005929": "cilium",
    "GO:0044782": "cilium organization",
    "GO:0003341": "cilium movement",
    "GO:0043934": "sporulation",
    "GO:0042710": "biofilm formation",
    "GO:0044419": "interspecies interaction",
    "GO:0018995": "host",
    "GO:0044215": "other organism",
    "GO:0071806": "protein transmembrane transport",
}
"""Branches that pass between lineages or are often lost, so that relatives prove nothing."""
_REGULATION = r"^(?:positive |negative )?regulation of (.+)$"
_PLACES = (
    r"(?:localization|targeting|transport|import|export) (?:to|into|from) (.+)$",
    r"^(.+) (?:segregation|inheritance)$",
)


class Exclusions:
    """Called with a lineage, it marks the terms of the ontology that the organism cannot have."""

    def __init__(
        self, ontology: Ontology, constraints: Constraints | None, reference: Reference | None
    ) -> None:
        self.ontology, self.constraints = ontology, constraints or Constraints()
        self.needs = _needs(ontology)
        self.clades = Clades(reference) if reference else None

    def __call__(self, lineage: Lineage) -> np.ndarray:
        learned = self.clades.foreign_to(lineage) if self.clades else []
        marked = self.ontology.ids.isin([*self.constraints.broken_by(lineage), *learned])
        return _with_dependants(self.needs, marked)


def _needs(ontology: Ontology) -> sparse.csr_array:
    """A row marks the term's parents, and what GO's name for it says it regulates or acts on."""
    names, needs = ontology.terms["name"], ontology.parents
    named = pd.Series(np.arange(len(names)), names)[~names.duplicated().to_numpy()]
    components = named[(ontology.terms["aspect"] == ASPECTS["C"]).to_numpy()[named]]
    for pattern, among in [(_REGULATION, named), *((place, components) for place in _PLACES)]:
        targets = among.reindex(names.str.extract(pattern)[0]).to_numpy(float)
        rows = np.flatnonzero(~np.isnan(targets))
        edges = np.ones(len(rows), bool), (rows, targets[rows].astype(int))
        needs = needs + sparse.csr_array(edges, shape=needs.shape)
    return needs


def _with_dependants(needs: sparse.csr_array, marked: np.ndarray) -> np.ndarray:
    while (more := (needs @ marked) & ~marked).any():
        marked = marked | more
    return marked


class Clades:
    """The groups of the reference's species, and how many of their proteins have each term."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        members, paths = defaultdict(list), {}
        for position, taxon in enumerate(reference.taxa):
            path = list(reference.lineages.get(taxon, {}))
            for depth, node in enumerate(path):
                members[node].append(position)
                paths[node] = path[: depth + 1]
        sizes = reference.taxon_sizes
        large = [node for node, taxa in members.items() if sizes[taxa].sum() >= SMALLEST_CLADE]
        self.paths = {node: paths[node] for node in large}
        self.row_of = {node: row for row, node in enumerate(large)}
        self.members = sparse.lil_array((len(large), len(sizes)), dtype=np.float32)
        for row, node in enumerate(large):
            self.members[row, members[node]] = 1

    @cached_property
    def _counts(self) -> list[tuple[pd.Index, np.ndarray, np.ndarray]]:
        """For each aspect: the terms that can be judged, each clade's known, and their holders."""
        ontology, members = self.reference.labels.ontology, self.members.tocsr()
        exempt = _with_dependants(_needs(ontology), ontology.ids.isin(list(NOT_INHERITED)))
        counts = []
        for aspect in self.reference.aspects:
            judged = ~exempt[aspect.terms] & (aspect.holders.sum(axis=0) >= FEWEST_HOLDERS)
            holders = (members @ aspect.holders[:, judged]).toarray()
            counts.append((aspect.ontology.ids[judged], members @ aspect.known_by_taxon, holders))
        return counts

    def foreign_to(self, lineage: Lineage) -> list[str]:
        """The terms that belong to clades of which the organism is no member."""
        forks = _forks(lineage)
        rows = []
        for node, path in self.paths.items():
            shared = [ancestor for ancestor in path if ancestor in lineage]
            if shared and shared[-1] != node and shared[-1] in forks:
                rows.append([self.row_of[n] for n in (node, shared[-1], path[0])])
        clade, fork, everything = np.array(rows, int).reshape(-1, 3).T
        foreign: list[str] = []
        for terms, known, holders in self._counts:
            rate = holders[clade] / known[clade, None].clip(1)
            belongs = holders[clade] >= FEWEST_HOLDERS
            for wider, tolerance in zip((fork, everything), TOLERANCES, strict=True):
                expected = rate * (known[wider] - known[clade])[:, None]
                belongs &= expected >= LEAST_EXPECTED
                belongs &= holders[wider] - holders[clade] <= tolerance * expected + (expected > 50)
            foreign.extend(terms[belongs.any(axis=0)])
        return foreign


def _forks(lineage: Lineage) -> set[int]:
    """The ancestors at which a clade may part from the organism and have terms of its own.

    Within a class, a gap says more of what was studied than of what exists. Prokaryotes trade
    their genes. The taxon itself may be a group, and stand for any of its members.
    """
    forks = set()
    for node, rank in list(lineage.items())[:-1]:
        if node in PROKARYOTES or rank in RANKS[RANKS.index("class") :]:
            break
        forks.add(node)
    return forks
