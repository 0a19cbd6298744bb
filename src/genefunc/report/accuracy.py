"""The evaluation's tables, as people should read them."""

import numpy as np
import pandas as pd

from genefunc.errors import GenefuncError
from genefunc.evaluation.categories import NOVEL_INDEPENDENT
from genefunc.results import Results

SET_LABELS = {"novel": "later_annotations", NOVEL_INDEPENDENT: "later_independent"}
"""The names that users read, for the sets that `metrics()` names otherwise."""
_Z = 1.96


def relabelled(table: pd.DataFrame) -> pd.DataFrame:
    """The table with `SET_LABELS` in its column `set`, if it has one."""
    return table.assign(set=table["set"].replace(SET_LABELS)) if "set" in table else table


def term_accuracy(results: Results, on: str | None) -> pd.DataFrame:
    """By term, the default method's accuracy on a set, the best founded first.

    `auc_low` and `average_precision_low` are what the `positives` can vouch for: an AUC of 1 from
    one positive gives 0.21, and 0.9 from a hundred gives 0.83.
    """
    metrics, sets = results.metrics(), results.read("evaluation", "sets")["set"].tolist()
    labels = [SET_LABELS.get(name, name) for name in sets]
    if on is not None and on not in sets + labels:
        raise GenefuncError(f"This study has no set '{on}'. It has: {', '.join(labels) or 'none'}.")
    on = dict(zip(labels, sets, strict=True)).get(on, on) if on else next(iter(sets), "")
    rows = metrics[(metrics["method"] == results.default_method) & (metrics["set"] == on)]
    measures = ["auc", "average_precision"]
    rows = rows.set_index("term")[["positives", *measures]].astype(float)
    lows = {f"{name}_low": wilson_bound(rows[name], rows["positives"]) for name in measures}
    rows = rows.assign(**lows).astype({"positives": int})
    return rows.sort_values("auc_low", ascending=False, kind="stable")


def wilson_bound(mean: pd.Series, count: pd.Series) -> pd.Series:
    """The lower end of Wilson's 95% interval.

    Both measures are means over the positives of values from 0 to 1, which vary no more than as
    many coins do.
    """
    spread = _Z * np.sqrt((mean * (1 - mean)).clip(lower=0) * count + _Z**2 / 4)
    return ((mean * count + _Z**2 / 2 - spread) / (count + _Z**2)).clip(lower=0)


def paired_tests(results: Results) -> pd.DataFrame:
    """Each comparison both ways, with `method_optimistic` and `baseline_optimistic`."""
    tests, summary = (results.read("evaluation", name) for name in ("comparisons", "summary"))
    mirrored = tests.assign(
        method=tests["baseline"],
        baseline=tests["method"],
        difference=-tests["difference"],
        low=-tests["high"],
        high=-tests["low"],
    )
    both = pd.concat([tests, mirrored], ignore_index=True)
    flattered = summary.loc[summary["optimistic"].astype(bool), ["set", "method"]]
    for side in ("method", "baseline"):
        pairs = pd.MultiIndex.from_frame(both[["set", side]])
        both[f"{side}_optimistic"] = pairs.isin(pd.MultiIndex.from_frame(flattered))
    return both
