"""What evaluation has to know about each method's scores."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import pandas as pd

IN_SAMPLE = {"logistic"}
"""Fitted to the very training genes that they score."""

OPTIMISTIC = {"hier_mb", "hier_bfs", "naive_bayes", "ensemble", *IN_SAMPLE}
"""A training gene's own label has a say in its score."""

CALIBRATED = {"stacked"}
"""Their scores mean the same for every term."""

PROBABILITIES = {"logistic", "hier_mb", "hier_bfs", "naive_bayes", "prior", *CALIBRATED}


class Scores(Protocol):
    """A score table that is read as terms by genes."""

    @property
    def terms(self) -> pd.Index: ...

    def blocks(self, terms: pd.Index | None = None) -> Iterator[pd.Index]: ...

    def ranking(self, terms: Sequence[str] | pd.Index) -> np.ndarray:
        """float32 values that order each term's genes as the scores do."""

    def is_log_odds(self, terms: Sequence[str] | pd.Index) -> np.ndarray:
        """Marks the terms whose `ranking` is the log-odds of their scores."""
