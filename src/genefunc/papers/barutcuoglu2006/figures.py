"""The paper's Figures 2 to 5, and one for its section 4.2."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from scipy.sparse.csgraph import connected_components
from scipy.stats import norm

from genefunc.bayes.evidence import PlainGaussians
from genefunc.bayes.repairs import Repairs
from genefunc.evaluation.curves import precision_recall
from genefunc.model.ontology import Ontology
from genefunc.output.colours import BLUE, RED
from genefunc.output.figures import style

GREY = "#999999"
_SWEEPS = 20


@style
def outputs(table: pd.DataFrame, title: str) -> Figure:
    """From the columns `output` and `label`."""
    fitted = PlainGaussians.fit(table["output"].to_numpy(), table["label"].to_numpy())
    edges = np.histogram_bin_edges(table["output"], 16)
    grid = np.linspace(edges[0], edges[-1], 300)
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    for label, name, colour, mean, spread in [
        (0, "negatives", RED, fitted.negative_mean, fitted.negative_spread),
        (1, "positives", BLUE, fitted.positive_mean, fitted.positive_spread),
    ]:
        values = table["output"][table["label"] == label]
        legend = f"{len(values):,} {name}"
        axes.hist(values, edges.tolist(), density=True, color=colour, alpha=0.4, label=legend)
        axes.plot(grid, norm.pdf(grid, mean, spread), color=colour)
    axes.set(xlabel="Out-of-bag SVM output", ylabel="Density", title=title)
    axes.legend()
    return figure


@style
def hierarchy(ontology: Ontology, gains: pd.Series) -> Figure:
    figure = Figure(figsize=(15, 15), layout="constrained")
    axes = figure.subplots()
    x, y = _draw_edges(axes, ontology)
    scale = SymLogNorm(0.02, vmin=-0.3, vmax=0.3)
    dots = axes.scatter(x, y, 150, gains, cmap="RdBu", norm=scale, edgecolors="k", linewidths=0.5)
    _name(axes, ontology, x, y, 7, 54)
    ticks = [-0.3, -0.1, -0.02, 0, 0.02, 0.1, 0.3]
    figure.colorbar(dots, label="Change in AUC", ticks=ticks, format="%g", shrink=0.3, pad=0.01)
    return figure


@style
def before_and_after(tables: dict[str, pd.DataFrame]) -> Figure:
    figure = Figure(figsize=(8.4, 4.4), layout="constrained")
    low = min(table[["before", "after"]].min(axis=None) for table in tables.values()) - 0.02
    for axes, (name, table) in zip(figure.subplots(1, len(tables)), tables.items(), strict=True):
        better = table["after"] > table["before"]
        axes.plot([low, 1], [low, 1], color=GREY, linewidth=0.8)
        axes.scatter(table["before"], table["after"], 14, np.where(better, BLUE, RED))
        title = f"{name}: {better.sum()} of {len(table)} terms improve"
        axes.set(xlabel="AUC of the SVM", ylabel="AUC of the Bayes net", title=title, aspect=1)
    return figure


@style
def one_gene(ontology: Ontology, table: pd.DataFrame, gene: str) -> Figure:
    """From the columns `label`, `svm` and `probability`, in the order of the ontology's terms."""
    figure = Figure(figsize=(11, 2 + 0.5 * len(table)), layout="constrained")
    panels = [("svm", 0, "SVM outputs"), ("probability", 0.5, "Probabilities from the Bayes net")]
    for axes, (column, threshold, title) in zip(figure.subplots(2), panels, strict=True):
        x, y = _draw_edges(axes, ontology)
        fill = np.where(table[column] > threshold, "#9ecae1", "white")
        has = table["label"] == 1
        rims = {"edgecolors": np.where(has, "k", GREY), "linewidths": np.where(has, 2, 0.7)}
        axes.scatter(x, y, 620, fill, **rims)
        for *place, value in zip(x, y, table[column], strict=True):
            axes.text(*place, f"{value:.2f}", ha="center", va="center", fontsize=8)
        _name(axes, ontology, x, y, 15, 36)
        axes.set_title(f"{title} for {gene}. Filled: predicted. Black rim: annotated.")
    return figure


@style
def later_annotations(pairs: pd.DataFrame) -> Figure:
    """From the columns `true`, `svm` and `net`."""
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    for column, label, colour, published in [
        ("svm", "SVMs", RED, [(0.07, 0.32)]),
        ("net", "Bayes net", BLUE, [(0.07, 0.51), (0.21, 0.31)]),
    ]:
        curve = precision_recall(pairs[column].to_numpy(), pairs["true"].to_numpy())
        axes.plot(*curve.T, color=colour, label=label)
        axes.plot(*np.transpose(published), "D", color=colour, label=f"{label}, published")
    axes.set(xlabel="Recall of later annotations", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.legend()
    return figure


def layout(ontology: Ontology) -> tuple[np.ndarray, np.ndarray]:
    """Depth runs to the right. Each connected part has a band, with relatives close together."""
    depth = np.zeros(len(ontology.ids), int)
    for child, parent in Repairs(ontology.parents).edges:
        depth[child] = max(depth[child], depth[parent] + 1)
    links = (ontology.parents + ontology.parents.T).astype(float)
    count, parts = connected_components(links)
    height, top = np.zeros(len(depth)), 0.0
    for part in range(count):
        levels = [np.flatnonzero((parts == part) & (depth == d)) for d in set(depth[parts == part])]
        band = max(map(len, levels))
        for level in levels * _SWEEPS:
            wanted = links[level] @ height / links[level].sum(axis=1).clip(1)
            places = (np.arange(len(level)) + 0.5) * band / len(level)
            height[level[np.argsort(wanted, kind="stable")]] = top + places
        top += band + 0.5
    return depth, -height


def _draw_edges(axes: Axes, ontology: Ontology) -> tuple[np.ndarray, np.ndarray]:
    x, y = layout(ontology)
    ends = np.array(ontology.parents.nonzero())
    axes.plot(x[ends], y[ends], color="#bbbbbb", linewidth=0.7, zorder=0)
    axes.set(xlim=(-0.5, x.max() + 0.5), ylim=(y.min() - 0.8, y.max() + 0.5))
    axes.set_axis_off()
    return x, y


def _name(
    axes: Axes, ontology: Ontology, x: np.ndarray, y: np.ndarray, below: float, letters: int
) -> None:
    for name, place in zip(ontology.terms["name"], zip(x, y, strict=True), strict=True):
        text = textwrap.fill(name, letters, max_lines=2, placeholder=" ...")
        axes.annotate(
            text, place, (0, -below), textcoords="offset points", ha="center", va="top", fontsize=7
        )
