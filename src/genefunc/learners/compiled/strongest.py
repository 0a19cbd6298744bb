"""Keep the few strongest findings of many, inside a compiled loop."""

import numpy as np
from numba import njit


@njit(nogil=True)
def keep(
    strengths: np.ndarray,
    findings: np.ndarray,
    row: int,
    strength: np.float32,
    what: np.int32,
    detail: np.int32,
) -> None:
    """Put a finding that beats the row's weakest in its place. The row's `strengths` fall, and its
    `findings` have two numbers that say what each one is."""
    place = strengths.shape[1] - 1
    while place and strengths[row, place - 1] < strength:
        strengths[row, place] = strengths[row, place - 1]
        findings[row, place, 0] = findings[row, place - 1, 0]
        findings[row, place, 1] = findings[row, place - 1, 1]
        place -= 1
    strengths[row, place], findings[row, place, 0], findings[row, place, 1] = strength, what, detail
