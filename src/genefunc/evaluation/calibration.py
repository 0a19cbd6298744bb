"""Whether probabilities mean what they say."""

import numpy as np
import pandas as pd
from numba import njit

BINS = 10


def calibration(probabilities: np.ndarray, states: np.ndarray) -> pd.DataFrame:
    """For each tenth of probability in use, the mean `predicted` and the share `observed`."""
    pairs, total, hits = _tally(probabilities, states)
    used = np.flatnonzero(pairs)
    pairs, observed = pairs[used], hits[used] / pairs[used]
    return pd.DataFrame(
        {
            "low": used / BINS,
            "high": (used + 1) / BINS,
            "pairs": pairs.astype(int),
            "predicted": total[used] / pairs,
            "observed": observed,
            "standard_error": np.sqrt(observed * (1 - observed) / pairs),
        }
    )


@njit(cache=True, nogil=True)
def _tally(probabilities: np.ndarray, states: np.ndarray) -> np.ndarray:
    sums = np.zeros((3, BINS))
    for term in range(len(states)):
        for gene, probability in enumerate(probabilities[term]):
            if states[term, gene] >= 0 and 0 <= probability <= 1:
                tenth = min(int(probability * BINS), BINS - 1)
                sums[0, tenth] += 1
                sums[1, tenth] += probability
                sums[2, tenth] += states[term, gene]
    return sums
