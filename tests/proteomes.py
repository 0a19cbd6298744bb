"""Made-up proteins, and a small study of them with a reference."""

import itertools

import numpy as np
import yaml
from studies import term, write_rows

RESIDUES = np.array(list("ACDEFGHIKLMNPQRSTVWY"))


def random_protein(rng, length):
    return "".join(rng.choice(RESIDUES, length))


def mutated(rng, protein, share, gaps=0):
    letters = np.array(list(protein))
    changed = rng.random(len(letters)) < share
    letters[changed] = rng.choice(RESIDUES, changed.sum())
    text = "".join(letters)
    for number, place in enumerate(rng.integers(40, len(text) - 40, gaps)):
        inserted, deleted = (random_protein(rng, 4), 0) if number % 2 else ("", 4)
        text = text[:place] + inserted + text[place + deleted :]
    return text


NUCLEUS, CYTOSOL = term(5634), term(5829)
TAXA = {9606: "human", 10090: "mouse", 7227: "fly", 559292: "yeast", 83333: "coli"}
FAMILIES = 12


def function_of(family):
    return term(100 + family)


def write_fasta(path, sequences):
    path.write_text("".join(f">{header}\n{text}\n" for header, text in sequences.items()))
    return path


def write_proteome_study(folder, **keys):
    """A beetle's gene `g{n}` is of family n, as are three proteins of each reference species.

    A family has a function of its own. Even families lie in the nucleus, except in the bacterium.
    """
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(0)
    aspects = {
        "molecular_function": [term(3674), *map(function_of, range(FAMILIES))],
        "cellular_component": [term(5575), NUCLEUS, CYTOSOL],
    }
    stanzas = [
        f"[Term]\nid: {name}\nname: term {name[3:]}\nnamespace: {aspect}\n"
        + f"is_a: {terms[0]}\n" * (name != terms[0])
        for aspect, terms in aspects.items()
        for name in terms
    ]
    (folder / "go.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    founders = [random_protein(rng, 120) for _ in range(FAMILIES)]
    reference, rows = {}, [("gene", "term", "evidence")]
    for family, founder in enumerate(founders):
        for (taxon, species), copy in itertools.product(TAXA.items(), range(3)):
            name = f"{species}_{family}_{copy}"
            reference[f"{name} OX={taxon}"] = mutated(rng, founder, 0.2)
            place = CYTOSOL if family % 2 or taxon == 83333 else NUCLEUS
            rows += [(name, function_of(family), "IDA"), (name, place, "IDA")]
    write_fasta(folder / "reference.faa", reference)
    write_rows(folder / "reference.tsv", rows)
    own = {f"g{family}.t1": mutated(rng, founder, 0.2) for family, founder in enumerate(founders)}
    write_fasta(folder / "proteins.faa", own | {"g0.t2": "MKV", "g99.t1": random_protein(rng, 90)})
    write_rows(folder / "only_in_taxon.tsv", [("term", "taxon"), (NUCLEUS, "NCBITaxon:2759")])
    study = {
        "proteins": "proteins.faa",
        "taxon": 7070,
        "ontology": "go.obo",
        "references": {"own": {"proteins": "reference.faa", "annotations": "reference.tsv"}},
        "taxon_constraints": ["only_in_taxon.tsv"],
        "search": "embedded",
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study | keys))
    return folder / "study.yaml"
