"""How well each dataset predicts on its own."""

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.evaluation.ranking import MEASURES, measures
from genefunc.evaluation.sets import EvaluationSet
from genefunc.learners.products import Matrix, dense_product

MOST_TERMS = 200


def accuracy_alone(
    rows: Matrix, positives: sparse.csc_array, annotated: np.ndarray, chosen: EvaluationSet
) -> pd.Series:
    """The mean `MEASURES` over a sample of the terms, when a gene's score is its mean cosine with
    the term's training genes, less that with all annotated ones.

    `rows` are of length one, or empty. A training gene is judged without its own label.
    """
    judged = np.flatnonzero(chosen.positives)
    terms = judged[:: -(-len(judged) // MOST_TERMS)]
    groups = sparse.vstack([positives[:, terms].T, annotated[None]], "csr", np.float32)
    own, is_member = rows[chosen.genes], groups[:, chosen.genes].toarray()
    sums = dense_product(groups @ rows, own.T) - is_member * (own * own).sum(axis=1)
    means = sums / np.maximum(groups.sum(axis=1)[:, None] - is_member, 1)
    # Rounding must not tell a term's genes from others that have the same data.
    scores = np.ascontiguousarray((means[:-1] - means[-1]).round(5), np.float32)
    return pd.DataFrame(measures(scores, chosen.states[terms].toarray()), columns=MEASURES).mean()
