"""Which new classifications GO has since confirmed: a stand-in for Tables 7 and 10.

The paper's authors searched the literature, and for unknown genes that of their homologs.
"""

import numpy as np
import pandas as pd


def strongest(margins: np.ndarray, candidates: np.ndarray, count: int) -> np.ndarray:
    """Marks so many of the candidate pairs, those furthest above their thresholds."""
    order = np.argsort(np.where(candidates, -margins, np.inf), axis=None, kind="stable")
    marked = np.zeros(margins.shape, bool)
    marked.flat[order[:count]] = True
    return marked


def confirmed(calls: np.ndarray, later: np.ndarray, candidates: np.ndarray) -> pd.Series:
    """Of calls among the candidates, the share that is true in `later`; all are genes by processes.

    Chance is the share expected if each process's calls went to random candidates.
    """
    base_rates = (later & candidates).sum(axis=0) / candidates.sum(axis=0).clip(1)
    count = calls.sum() or np.nan
    shares = {"share": (calls & later).sum(), "chance": calls.sum(axis=0) @ base_rates}
    return pd.Series(shares) / count
