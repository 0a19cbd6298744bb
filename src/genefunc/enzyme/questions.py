"""Which observation would tell the most: its mutual information with the hypothesis."""

import numpy as np

from genefunc.enzyme.counts import Counts, Smoothing

BLOCK, MOST_TRIED = 128, 1024


def entropy(probabilities: np.ndarray) -> np.ndarray:
    """Each probability's term, in bits."""
    return probabilities * np.log2(1 / np.maximum(probabilities, 1e-300))


def best_questions(
    counts: Counts, smoothing: Smoothing, posterior: np.ndarray, wanted: np.ndarray, top: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The best of the marked features, the chance that each is present, and its bits.

    An answer tells no more than its own entropy. So the most open questions are tried first, until
    none of the rest can win or `MOST_TRIED` are done.
    """
    expected = counts.expected(posterior, smoothing)
    bounds = entropy(expected) + entropy(1 - expected)
    order = np.flatnonzero(wanted)[np.argsort(-bounds[wanted], kind="stable")][
        : max(MOST_TRIED, top)
    ]
    bits = np.zeros(0)
    for start in range(0, len(order), BLOCK):
        block = order[start : start + BLOCK]
        if (bits >= bounds[block[0]]).sum() >= top:
            break
        chances = counts.chances(counts.tally(block), smoothing)
        noise = posterior @ (entropy(chances) + entropy(1 - chances))
        bits = np.append(bits, bounds[block] - noise)
    best = np.argsort(-bits, kind="stable")[:top]
    return order[best], expected[order[best]], bits[best].clip(0)
