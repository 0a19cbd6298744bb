"""The report's chart of accuracy as a matplotlib figure, to restyle for a paper."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genefunc.evaluation.categories import ALL, SIZE_CLASSES
from genefunc.output.colours import METHOD_COLOURS
from genefunc.output.figures import style
from genefunc.report.charts import MEASURE_NAMES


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
        pen = {"color": METHOD_COLOURS.get(method), "zorder": 20 - place}
        for axes, measure in zip(grid[:, aspects.index(aspect)], MEASURE_NAMES, strict=True):
            # One broken line draws all the intervals, much faster than error bars do.
            ends = points[[f"{measure}_low", f"{measure}_high"]].assign(gap=np.nan)
            axes.plot(x.repeat(3), ends.to_numpy().ravel(), lw=0.8, alpha=0.6, **pen)
            (handles[method],) = axes.plot(x, points[measure], "o", ms=4 if place else 6, **pen)
    for column, aspect in zip(grid.T, aspects, strict=False):
        column[0].set_title(aspect.replace("_", " "), y=1)
        column[1].set_xticks(range(len(sizes)), sizes)
        column[1].set_xlabel("Training genes of the term")
    for axes, label in zip(grid[:, 0], MEASURE_NAMES.values(), strict=True):
        axes.set_ylabel(label)
    figure.legend([handles[method] for method in methods], methods, loc="center right")
    return figure
