"""What evaluation has to know about each method's scores."""

import numpy as np
import pandas as pd

from genefunc.store.scores import ScoreTable

IN_SAMPLE = {"logistic", "propagation"}
"""Fitted to the very training genes that they score, so they need a second table to be judged."""

OPTIMISTIC = {"hier_mb", "hier_bfs", "hier_net", "hier_map", "naive_bayes", "ensemble"}
"""A training gene's own label has a say in its score."""

CALIBRATED = {"stacked"}
"""Their scores mean the same for every term."""

PROBABILITIES = {"logistic", "hier_mb", "hier_bfs", "hier_net", "naive_bayes", "prior", *CALIBRATED}


def is_log_odds(table: ScoreTable, terms: pd.Index) -> np.ndarray:
    """Marks the terms whose stored values are the log-odds of their scores."""
    return np.array([table.columns[term].log_odds for term in terms], bool)
