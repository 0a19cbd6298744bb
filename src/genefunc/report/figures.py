"""The overview's figures. Each function takes one of evaluation's tables and returns a figure."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genefunc.evaluation.categories import ALL, SIZE_CLASSES
from genefunc.output.figures import BLUE, BROWN, GREEN, ORANGE, PINK, PURPLE, RED, SKY, SLATE, style

COLOURS = {
    "stacked": RED,
    "ensemble": BLUE,
    "propagation": GREEN,
    "logistic": PINK,
    "svm": SKY,
    "hier_mb": ORANGE,
    "hier_bfs": BROWN,
    "hier_net": "#117733",
    "hier_map": "#999933",
    "rules": "#882255",
    "naive_bayes": PURPLE,
    "homology": "#44aa99",
    "best_hit": "#332288",
    "degree": SLATE,
    "prior": "#aaaaaa",
}
LABELS = {"average_precision": "Average precision", "auc": "AUC"}


@style
def accuracy_figure(summary: pd.DataFrame) -> Figure:
    """From one set's rows of `summary`: each method by aspect and term size, with intervals."""
    rows = summary[(summary["aspect"] != ALL) & (summary["size_class"] != ALL)]
    aspects, methods = sorted(set(rows["aspect"])), list(dict.fromkeys(rows["method"]))
    sizes = pd.Index([size for size in SIZE_CLASSES if size in set(rows["size_class"])])
    figure = Figure(figsize=(11, 5.2))
    margins = {"left": 0.06, "right": 0.87, "top": 0.94, "bottom": 0.1, "wspace": 0.08}
    grid = figure.subplots(
        2, max(len(aspects), 1), sharex=True, sharey="row", squeeze=False, gridspec_kw=margins
    )
    handles = {}
    for (aspect, method), points in rows.groupby(["aspect", "method"], sort=False):
        place = methods.index(method)
        x = sizes.get_indexer(points["size_class"]) + 0.6 * ((place + 0.5) / len(methods) - 0.5)
        pen = {"color": COLOURS.get(method), "zorder": 20 - place}
        for axes, measure in zip(grid[:, aspects.index(aspect)], LABELS, strict=True):
            # One broken line draws all the intervals, much faster than error bars do.
            ends = points[[f"{measure}_low", f"{measure}_high"]].assign(gap=np.nan)
            axes.plot(x.repeat(3), ends.to_numpy().ravel(), lw=0.8, alpha=0.6, **pen)
            (handles[method],) = axes.plot(x, points[measure], "o", ms=4 if place else 6, **pen)
    for column, aspect in zip(grid.T, aspects, strict=False):
        column[0].set_title(aspect.replace("_", " "), y=1)
        column[1].set_xticks(range(len(sizes)), sizes)
        column[1].set_xlabel("Training genes of the term")
    for axes, label in zip(grid[:, 0], LABELS.values(), strict=True):
        axes.set_ylabel(label)
    figure.legend([handles[method] for method in methods], methods, loc="center right")
    return figure


@style
def calibration_figure(calibration: pd.DataFrame) -> Figure:
    """How often predictions of each probability were right, with two standard errors."""
    figure = Figure(figsize=(5.6, 3.8))
    axes = figure.subplots(gridspec_kw={"left": 0.11, "right": 0.74, "top": 0.97, "bottom": 0.13})
    axes.plot([0, 1], [0, 1], color="#bbbbbb", lw=1, ls="--")
    for place, (method, bins) in enumerate(calibration.groupby("method", sort=False)):
        axes.errorbar(
            bins["predicted"],
            bins["observed"],
            None if place else 2 * bins["standard_error"],
            fmt=".-" if place else "o-",
            lw=0.8 if place else 1.8,
            color=COLOURS.get(method),
            label=method,
            zorder=20 - place,
        )
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Predicted probability", ylabel="Share annotated")
    figure.legend(loc="center right")
    return figure


@style
def datasets_figure(datasets: pd.DataFrame) -> Figure:
    """Each dataset's coverage, accuracy on its own, and share of the top predictions."""
    titles = {
        "genes": "Genes covered",
        "average_precision": "Average precision alone",
        "leads": "Share of top predictions that it leads",
    }
    height = 0.7 + 0.24 * len(datasets)
    figure = Figure(figsize=(11, height))
    margins = {"left": 0.14, "right": 0.98, "top": 1 - 0.3 / height, "bottom": 0.3 / height}
    panels = figure.subplots(1, 3, sharey=True, gridspec_kw=margins)
    for axes, (column, title) in zip(panels, titles.items(), strict=True):
        axes.barh(range(len(datasets)), datasets[column], color=COLOURS["ensemble"])
        axes.set_title(title, y=1)
        axes.locator_params("x", nbins=4)
    panels[0].set_yticks(range(len(datasets)), datasets["dataset"].str.slice(0, 22))
    panels[0].invert_yaxis()
    return figure
