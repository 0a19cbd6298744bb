"""What both searches have in common: their limits, and the table of hits that they give."""

import numpy as np
import pandas as pd

MAX_EVALUE = 1e-3
HITS_PER_PROTEIN = 250
HITS_PER_REFERENCE_PROTEIN = 400
"""More, since some are lost with the species that are hidden."""

COLUMNS = {
    "query": np.int32,
    "subject": np.int32,
    "bits": np.float32,
    "identity": np.float32,
    "query_coverage": np.float32,
    "subject_coverage": np.float32,
    "evalue": np.float64,
}


def best_hits(hits: pd.DataFrame, most: int) -> pd.DataFrame:
    """Each query's `most` significant hits, the best first."""
    hits = hits[list(COLUMNS)].astype(COLUMNS)
    hits = hits[hits["evalue"] <= MAX_EVALUE]
    hits = hits.sort_values(["query", "bits", "subject"], ascending=[True, False, True])
    return hits.groupby("query").head(most).reset_index(drop=True)
