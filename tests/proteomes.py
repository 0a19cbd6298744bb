"""Made-up proteins, and a small study of them with a reference."""

import numpy as np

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
