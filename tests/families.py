"""Made-up references and hits, as arrays, for the model that carries labels over."""

import numpy as np
import pandas as pd
from proteomes import random_protein

from genefunc.model.labels import Labels
from genefunc.model.ontology import Ontology
from genefunc.sequences.reference import Proteins, Reference
from genefunc.sequences.taxonomy import lineage

HUMAN, MOUSE, FISH, FLY, BEETLE, WORM, CORAL = 9606, 10090, 7955, 7227, 7070, 6239, 6130
YEAST, CRESS, AMOEBA, COLI, BACILLUS = 559292, 3702, 44689, 83333, 224308
HIT_COLUMNS = ["query", "subject", "bits", "identity", "query_coverage", "subject_coverage"]


def ontology_from(parents):
    """From each term's parents. A term's name is its ID, and its aspect is its root's."""

    def root(term):
        return root(parents[term][0]) if parents[term] else term

    terms = pd.DataFrame({"name": list(parents), "aspect": map(root, parents)}, list(parents))
    edges = [(child, parent) for child in parents for parent in parents[child]]
    terms = terms.assign(do_not_annotate=False, former_ids="")
    return Ontology.from_edges(terms, pd.DataFrame(edges, columns=["child", "parent"]))


def random_ontology(rng, size=25):
    parents = {}
    for aspect in "FP":
        terms = [aspect, *(f"{aspect}{number}" for number in range(size))]
        for place, term in enumerate(terms):
            parents[term] = sorted({*rng.choice(terms[:place], 2).tolist()}) if place else []
    return ontology_from(parents)


def proteins_of(rng, taxa):
    ids = pd.Index([f"p{number:05}" for number in range(len(taxa))])
    return Proteins(ids, [random_protein(rng, 30) for _ in taxa], np.array(taxa))


def lineages_of(*taxa):
    return {taxon: lineage(taxon) for taxon in taxa}


def reference_of(ontology, taxa, terms):
    """A protein for each taxon in the list, with its list of terms."""
    proteins = proteins_of(np.random.default_rng(0), taxa)
    rows = [(name, term) for name, own in zip(proteins.ids, terms, strict=True) for term in own]
    rows = pd.DataFrame(rows, columns=["gene", "term"]).assign(evidence="IDA", date=pd.NaT)
    return Reference(proteins, Labels.of(proteins.ids, ontology, rows), lineages_of(*taxa))


class World:
    """Families whose members keep each of the founder's terms with a chance of `kept`."""

    def __init__(self, seed, species, size, families, kept=0.8):
        self.rng = rng = np.random.default_rng(seed)
        self.ontology, self.kept = random_ontology(rng), kept
        self.founders = [
            [f"{aspect}{number}" for aspect in "FP" for number in rng.choice(25, 2)]
            for _ in range(families)
        ]
        self.families, terms = self.members(size * len(species))
        self.reference = reference_of(self.ontology, np.repeat(species, size).tolist(), terms)

    def members(self, count):
        families = self.rng.integers(len(self.founders), size=count)
        return families, [
            [term for term in self.founders[family] if self.rng.random() < self.kept]
            for family in families
        ]

    def hits(self, families):
        query, subject = np.nonzero(families[:, None] == self.families)
        identity = self.rng.uniform(0.3, 0.9, len(query))
        columns = query, subject, 300 * identity, identity, 1.0, 1.0
        return pd.DataFrame(dict(zip(HIT_COLUMNS, columns, strict=True)))

    def genome(self, taxon, size):
        """New proteins, their hits, and their truth by the reference's terms."""
        families, terms = self.members(size)
        return proteins_of(self.rng, [taxon] * size), self.hits(families), self.truth(terms)

    def truth(self, terms):
        new = reference_of(self.ontology, [HUMAN] * len(terms), terms)
        return new.labels.columns(self.reference.labels.ontology.ids).toarray()
