"""What lies behind a list's candidates, and when to doubt them."""

import numpy as np
import pandas as pd
from scipy.special import expit

from genefunc.gene_lists.accuracy import measures, rivals_ahead
from genefunc.gene_lists.ranker import Fit, Ranker

FEWEST_TO_TRUST = 10


def explained(ranker: Ranker, fit: Fit, symbols: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The candidates, and the datasets behind them."""
    rows = np.flatnonzero(ranker.folds < 0)
    rows = rows[np.argsort(-fit.log_odds[rows], kind="stable")]
    owners = np.array([scorer.dataset for scorer in ranker.scorers], object)
    support = pd.DataFrame(fit.support).groupby(owners).sum()
    of_candidates = support.to_numpy()[:, rows].clip(0)
    candidates = symbols.iloc[rows].reset_index()
    candidates.insert(0, "rank", np.arange(1, len(rows) + 1))
    candidates["score"] = expit(fit.log_odds[rows].astype(np.float64))
    leaders = support.index[of_candidates.argmax(axis=0)]
    candidates["main_dataset"] = leaders.where(of_candidates.any(axis=0), "")

    totals = support.loc[:, ranker.folds >= 0].sum(axis=1).clip(lower=0)
    alone = [
        rivals_ahead(ranker.folds, ranker.using(owners == name).usual_mixture)
        for name in support.index
    ]
    datasets = pd.DataFrame(
        {
            "dataset": support.index,
            "share": totals.to_numpy() / (totals.sum() or 1),
            "auc_alone": [measures(ahead, len(rows))["auc"] for ahead in alone],
        }
    )
    return candidates, datasets.sort_values("share", ascending=False, ignore_index=True)


def cautions(aucs: np.ndarray, genes: int) -> list[str]:
    """`aucs` run from that of the candidates to that of the control."""
    notes = []
    if genes < FEWEST_TO_TRUST:
        notes.append(f"With only {genes} genes, the accuracy is a rough guess.")
    # Two standard errors of a random ranking's AUC.
    if aucs[0] < 0.5 + 2 / np.sqrt(12 * genes):
        notes.append("Hidden genes were found no better than by chance: do not trust the ranks.")
    elif aucs[0] < aucs[-1] + 0.02:
        notes.append(
            "Ranking genes by their amount of data does about as well: the candidates may be "
            "no more than well studied."
        )
    return notes
