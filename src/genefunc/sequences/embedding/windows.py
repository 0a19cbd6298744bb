"""What a protein's vector is: which windows are read, and which layers' states are pooled.

The vector has four parts, each as wide as the model. At half the model's depth they are the mean
over the residues, and that over the first few, where sorting signals lie. At two thirds it is the
maximum, which a short motif can set. At five sixths it is the mean again. The last layers serve
the guessing of masked residues, tell less of function, and are never computed.
"""

import numpy as np

DEFINITION = 1
"""Part of every cached vector's name. Raise it with any change to what a vector is."""
LONGEST_WINDOW = 510
FIRST_RESIDUES = 32
PARTS = 4


def depths_of(layers: int) -> list[int]:
    return [max(1, round(layers * share)) for share in (1 / 2, 2 / 3, 5 / 6)]


def windows_of(residues: np.ndarray) -> list[np.ndarray]:
    """The fewest windows of equal length that cover a protein."""
    return np.array_split(residues, max(1, -(-len(residues) // LONGEST_WINDOW)))
