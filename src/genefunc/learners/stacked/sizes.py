"""How the model divides its work, from the size of a study. Planning reads its cost from here."""

import math

MOST_REFERENCE_GENES = 20_000
WEIGHING_GENES = 1200
MOST_EXAMPLE_GENES = 8000
GENES_PER_BLOCK = 512
MOST_DUALS_PER_GENE = 0.85


def region_halvings(annotated: int) -> int:
    return max(0, math.ceil(math.log2(max(annotated, 1) / MOST_REFERENCE_GENES)))
