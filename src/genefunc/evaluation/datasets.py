"""How well each dataset predicts on its own."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evaluation.ranking import MEASURES, measures
from genefunc.evaluation.sets import EvaluationSet
from genefunc.store.scores import SCORES_PER_BLOCK


def voting_accuracy(
    graph: sparse.csr_array, positives: sparse.csc_array, chosen: EvaluationSet
) -> pd.Series:
    """The mean `MEASURES` when genes are ranked by their links to each term's training genes.

    No gene is its own neighbour, so a training gene is judged without its own label.
    """
    links, step = graph[chosen.genes].T.tocsr(), max(1, SCORES_PER_BLOCK // len(chosen.genes))
    members = positives.T.astype(np.float32)
    blocks = [slice(start, start + step) for start in range(0, members.shape[0], step)]
    found = [measures((members[b] @ links).toarray(), chosen.states[b].toarray()) for b in blocks]
    return pd.DataFrame(np.concatenate(found), columns=MEASURES).mean()
