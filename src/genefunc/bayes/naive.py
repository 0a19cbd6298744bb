"""The naive Bayes combination of per-dataset SVMs (Guan et al. 2008, Figure 6)."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from genefunc.model.coded import Coded

QUANTILES = 200


class Bins(NamedTuple):
    """One dataset's outputs, discretised. An output belongs to the first bin whose edge it is not
    above, and `log_ratios` holds log P(bin | has the term) / P(bin | lacks it)."""

    edges: np.ndarray
    log_ratios: np.ndarray

    @classmethod
    def fit(cls, outputs: Coded, labels: np.ndarray, bins: int) -> "Bins":
        """From held-out outputs, with labels 1, 0 and -1 for unlabelled.

        Edges are quantiles of an equal mixture of the classes, so both ends are resolved. The
        positives' counts are drawn towards the negatives' by one gene a bin, and the ratio is made
        to rise with the output.
        """
        negatives, positives = (outputs.rising(labels == label) for label in (0, 1))
        places = (np.arange(QUANTILES) + 0.5) / QUANTILES
        both = (sample[(places * len(sample)).astype(int)] for sample in (negatives, positives))
        mixture = np.sort(np.concatenate(list(both)))
        edges = np.unique(mixture[np.arange(1, bins) * len(mixture) // bins - 1])
        edges = edges[edges < max(negatives[-1], positives[-1])]

        lacking, having = (
            np.diff(np.searchsorted(sample, edges, "right"), prepend=0, append=len(sample))
            for sample in (negatives, positives)
        )
        background = (lacking + 1) / (lacking + 1).sum()
        foreground = (having + bins * background) / (len(positives) + bins)
        ratios = isotonic_regression(foreground / background, weights=background).x
        return cls(edges, np.log(ratios))

    def log_ratio(self, outputs: np.ndarray) -> np.ndarray:
        return self.log_ratios.take(self.edges.searchsorted(outputs))


def prior_log_odds(labels: np.ndarray) -> float:
    return float(np.log(np.count_nonzero(labels == 1) / (np.count_nonzero(labels == 0) or 1)))
