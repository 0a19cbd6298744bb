"""A finished run's accuracy by method and term size, and its calibration on test genes.

python benchmarks/accuracy_results.py RESULTS
"""

import sys

import numpy as np
import pandas as pd

import genefunc
from genefunc.evaluation.ranking import MEASURES

SIZE_CLASSES = [2, 10, 30, 100, 300, np.inf]


def accuracy(results):
    metrics = results.metrics().query("set in ['held_out', 'novel']")
    print(metrics.groupby(["set", "method"])[MEASURES].mean().round(3))
    sizes = pd.cut(metrics["term"].map(results.terms["size"]), SIZE_CLASSES).rename("genes")
    by_size = metrics.groupby(["set", "method", sizes], observed=True)["average_precision"]
    print(by_size.mean().unstack().round(3))


def calibration(results):
    is_test = results.genes["is_test"].to_numpy()
    chances = results.scores("stacked").to_numpy()[is_test].ravel()
    pairs = pd.DataFrame({"chance": chances, "found": results.labels().to_numpy()[is_test].ravel()})
    bins = pairs.groupby(np.floor(10 * chances) / 10).agg(
        pairs=("found", "size"), predicted=("chance", "mean"), observed=("found", "mean")
    )
    error = np.sqrt(bins["predicted"] * (1 - bins["predicted"]) / bins["pairs"])
    bins["within"] = (bins["observed"] - bins["predicted"]).abs() <= 0.05 + 2 * error
    print(bins.round(4))


if __name__ == "__main__":
    opened = genefunc.open_results(sys.argv[1])
    accuracy(opened)
    calibration(opened)
