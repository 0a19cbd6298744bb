"""Means over terms, with intervals and paired tests.

Terms share their genes, so they are not independent samples, and resampling them would give
intervals that are too narrow. The jackknife here leaves out a group of genes at a time instead.
Replicates are terms by (all genes, then each group left out) by measures, with NaN where a term
cannot be judged.
"""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from genefunc.evaluation.categories import PROCESS
from genefunc.evaluation.ranking import MEASURES

GROUPS = 20
PUBLISHED_SHARE_IMPROVED = {"hier_mb": 0.58, "hier_bfs": 0.59, "naive_bayes": 0.23}
"""Guan et al. (2008), by out-of-bag AUC on their training genes."""

_ROUNDING = 1e-12


def group_bounds(n_genes: int) -> np.ndarray:
    return np.linspace(0, n_genes, min(GROUPS, n_genes) + 1).astype(np.int64)


def summarise(replicates: np.ndarray, categories: pd.DataFrame) -> pd.DataFrame:
    """For each category of terms, the mean of each measure and its 95% interval."""
    terms, mean, error = _jackknife(replicates, categories.to_numpy())
    margin = error * stdtrit(replicates.shape[1] - 2, 0.975)
    columns = {"terms": terms}
    for column, measure in enumerate(MEASURES):
        columns[measure] = mean[:, column]
        columns[f"{measure}_low"] = (mean - margin)[:, column].clip(0, 1)
        columns[f"{measure}_high"] = (mean + margin)[:, column].clip(0, 1)
    return pd.DataFrame(columns, categories.index)[terms > 0].reset_index()


def compare(replicates: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Each pair of methods, over the terms that both score: `method` minus `baseline`."""
    rows = []
    for method, baseline in combinations(replicates, 2):
        gains = replicates[method] - replicates[baseline]
        (terms,), (mean,), (error,) = _jackknife(gains, np.ones((1, len(gains)), bool))
        freedom = gains.shape[1] - 2
        margin = error * stdtrit(freedom, 0.975)
        p_value = 2 * stdtr(freedom, -np.abs(mean) / error.clip(1e-12))
        for values in zip(MEASURES, mean, mean - margin, mean + margin, p_value, strict=True):
            rows.append((method, baseline, terms, *values))
    columns = ["method", "baseline", "terms", "measure", "difference", "low", "high", "p_value"]
    return pd.DataFrame(rows, columns=columns).query("terms > 0")


def improvements(metrics: pd.DataFrame) -> pd.DataFrame:
    """Of the process terms, how many a method scores, and gives a higher or lower AUC than `svm`.

    As in the paper, the share is of all process terms, also those that the method leaves out.
    """
    process = metrics[metrics["aspect"] == PROCESS]
    before = process.loc[process["method"] == "svm", ["set", "term", "auc"]]
    paired = process[process["method"] != "svm"].merge(before, on=["set", "term"])
    gain = paired["auc_x"] - paired["auc_y"]
    paired = paired.assign(scored=1, improved=gain > _ROUNDING, worsened=gain < -_ROUNDING)
    groups = paired.groupby(["method", "set", "optimistic"], sort=False, as_index=False)
    counts = groups[["scored", "improved", "worsened"]].sum()
    counts["terms"] = before["set"].value_counts().reindex(counts["set"]).to_numpy()
    counts["share_improved"] = counts["improved"] / counts["terms"]
    counts["published"] = counts["method"].map(PUBLISHED_SHARE_IMPROVED).astype(float)
    return counts


def _jackknife(
    replicates: np.ndarray, members: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each row of `members`: its judged terms, and each measure's mean and standard error."""
    judged = ~np.isnan(replicates)
    weights = members.astype(np.float64)
    counts = weights @ judged[:, :, 0]
    sums = np.tensordot(weights, np.where(judged, replicates, 0), 1)
    means = sums / np.where(counts > 0, counts, np.nan)[:, :, None]
    error = means[:, 1:].std(axis=1) * np.sqrt(replicates.shape[1] - 2)
    return counts[:, 0].astype(int), means[:, 0], error
