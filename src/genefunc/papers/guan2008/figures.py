"""Figures 2 to 8."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genefunc.bayes.net import Net
from genefunc.bayes.subgraphs import Subgraph
from genefunc.evaluation.categories import PROCESS
from genefunc.output.colours import BROWN, METHOD_COLOURS, ORANGE, PURPLE, SLATE
from genefunc.output.figures import style
from genefunc.papers.guan2008.tables import SIZES

SIZE_LABEL = "Training genes of the term"
OUTSIDE_COLOURS = [ORANGE, PURPLE, BROWN, "#000000"]


def colours_of(methods: Sequence[str]) -> dict[str, str]:
    outside = [method for method in methods if method not in METHOD_COLOURS]
    return METHOD_COLOURS | {name: OUTSIDE_COLOURS[n % 4] for n, name in enumerate(outside)}


@style
def by_size(novel: pd.DataFrame) -> Figure:
    """Figure 2."""
    figure, colours = Figure((10, 3.4), layout="constrained"), colours_of(novel["method"].unique())
    panels = figure.subplots(1, novel["aspect"].nunique(), sharey=True, squeeze=False)[0]
    for axes, (aspect, rows) in zip(panels, novel.groupby("aspect"), strict=True):
        wide = rows.pivot(index="size_class", columns="method", values="auc").reindex(SIZES)
        for method in wide:
            axes.plot(SIZES, wide[method], "o-", color=colours[method], label=method)
        axes.set(title=aspect.replace("_", " "), xlabel=SIZE_LABEL, xmargin=0.12)
    panels[0].set_ylabel("Mean AUC on later annotations")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


@style
def against_svm(novel: pd.DataFrame) -> Figure:
    """Figure 3."""
    rows = novel[novel["aspect"] == PROCESS]
    wide = rows.pivot(index="size_class", columns="method", values="auc").reindex(SIZES)
    figure, colours = Figure((10, 3.2), layout="constrained"), colours_of(wide.columns)
    panels = figure.subplots(1, len(SIZES), sharey=True)
    for letter, axes, (size, aucs) in zip("abcd", panels, wide.iterrows(), strict=True):
        others = aucs.drop("svm")
        axes.bar(others.index, others, color=[colours[method] for method in others.index])
        line = axes.axhline(aucs["svm"], color="#cc0000", linestyle="--", label="single SVM")
        axes.set(title=f"({letter}) Processes of {size}", ylim=(0.4, 0.9))
        axes.tick_params(axis="x", labelrotation=30)
    panels[0].set_ylabel("Mean AUC on later annotations")
    panels[0].legend(handles=[line])
    return figure


@style
def hierarchy(method: str, subgraph: Subgraph, centre: str, terms: pd.DataFrame) -> Figure:
    """Figures 4 and 5."""
    figure = Figure((11, 3.5), layout="constrained")
    net, scatter, gains = figure.subplots(1, 3, width_ratios=[1.4, 1, 1])
    depth = np.zeros(len(subgraph.terms), int)
    edges = Net(subgraph.above, ()).edges
    for _ in subgraph.terms:
        for child, parent in edges:
            depth[child] = max(depth[child], depth[parent] + 1)
    places = {
        name: ((np.sum(depth[:node] == level) + 0.5) / np.sum(depth == level), -level)
        for node, (name, level) in enumerate(zip(subgraph.terms, depth, strict=True))
    }
    # Each output sits beside its term, within the room that the widest level leaves.
    beside = min(0.13, 0.45 / np.bincount(depth).max())
    outputs = {name: (x + beside, y) for name, (x, y) in places.items()}
    arrows = [(places[subgraph.terms[a]], places[subgraph.terms[b]]) for a, b in edges]
    arrows += [(places[name], outputs[name]) for name in places]
    _diagram(net, places, list(outputs.values()), arrows)
    net.set_ylim(-depth.max() - 0.3, 0.3)
    net.set_title(f"(a) The net around {centre}")
    _improvement(scatter, gains, "bc", method, terms)
    return figure


@style
def combination(
    outputs: pd.DataFrame, title: str, datasets: list[str], terms: pd.DataFrame
) -> Figure:
    """Figure 6. `outputs` has the columns `output`, `negatives` and `positives`."""
    figure = Figure((8.5, 6.4), layout="constrained")
    (spread, net), (scatter, gains) = figure.subplots(2, 2)
    for column, colour in {"negatives": SLATE, "positives": METHOD_COLOURS["stacked"]}.items():
        spread.step(outputs["output"], outputs[column], where="post", color=colour, label=column)
    spread.set(title=f"(a) {title}", xlabel="Out-of-bag SVM output", ylabel="Cumulative share")
    spread.legend(loc="upper left")
    observed = [((n + 0.5) / len(datasets), -1) for n in range(len(datasets))]
    _diagram(net, {"GO term": (0.5, 0)}, observed, [((0.5, 0), place) for place in observed])
    for name, (x, y) in zip(datasets, observed, strict=True):
        net.text(x, y - 0.1, name, rotation=90, ha="center", va="top", fontsize=8)
    net.set(title="(b) The naive Bayes net", ylim=(-1.7, 0.3))
    _improvement(scatter, gains, "cd", "naive_bayes", terms)
    return figure


@style
def composition(shares: pd.DataFrame) -> Figure:
    """Figure 7."""
    figure = Figure((6, 3.4), layout="constrained")
    axes, below = figure.subplots(), shares.cumsum(axis=1) - shares
    for method in shares:
        height, bottom = 100 * shares[method], 100 * below[method]
        axes.bar(shares.index, height, bottom=bottom, color=METHOD_COLOURS[method], label=method)
    axes.set(xlabel=SIZE_LABEL, ylabel="Process terms that take the method (%)", ylim=(0, 100))
    figure.legend(loc="outside right center", reverse=True)
    return figure


@style
def held_out_against_novel(aucs: pd.DataFrame) -> Figure:
    """Figure 8, from methods by the two sets."""
    figure, colours = Figure((5.6, 4), layout="constrained"), colours_of(aucs.index)
    axes = figure.subplots()
    for method, row in aucs.iterrows():
        axes.scatter(row["held_out"], row["novel"], color=colours[method], label=method)
    axes.axline((0.7, 0.7), slope=1, color="#aaaaaa", linewidth=0.8, zorder=0)
    axes.set(xlabel="Mean AUC on held-out genes", ylabel="Mean AUC on later annotations")
    axes.locator_params(nbins=5)
    axes.set_title("Process terms of 101-300 genes")
    figure.legend(loc="outside right center")
    return figure


def _diagram(
    axes: Axes,
    hidden: Mapping[str, tuple[float, float]],
    observed: Sequence[tuple[float, float]],
    arrows: Sequence[tuple[tuple[float, float], tuple[float, float]]],
) -> None:
    """Terms are blank nodes, and SVM outputs shaded ones."""
    pen = {"arrowstyle": "->", "shrinkA": 7, "shrinkB": 7, "color": SLATE, "linewidth": 0.8}
    for start, end in arrows:
        axes.annotate("", end, start, arrowprops=pen)
    for places, size, shade in [(list(hidden.values()), 150, "white"), (observed, 90, "#bbbbbb")]:
        x, y = np.transpose(places)
        axes.scatter(x, y, s=size, color=shade, edgecolor="black")
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for name, place in hidden.items():
        # In a crowded level, every other name goes below its node.
        level = [other for other in hidden if hidden[other][1] == place[1]]
        is_below = len(level) > 4 and level.index(name) % 2
        shift = 0, -16 if is_below else 11
        axes.annotate(
            name, place, shift, "data", "offset points", ha="center", size=7, bbox=backing
        )
    axes.set_xlim(-0.05, 1.05)
    axes.set_axis_off()


def _improvement(
    scatter: Axes, gains: Axes, letters: str, method: str, terms: pd.DataFrame
) -> None:
    large = terms[terms["size_class"] == SIZES[-1]]
    scatter.scatter(
        large["novel_svm"], large["novel_corrected"], s=12, color=METHOD_COLOURS[method]
    )
    scatter.axline((0.7, 0.7), slope=1, color="#aaaaaa", linewidth=0.8, zorder=0)
    scatter.set(xlabel="AUC of svm on later annotations", ylabel=f"AUC of {method}")
    scatter.set_title(f"({letters[0]}) Selected terms of {SIZES[-1]} genes")
    medians = terms.groupby("size_class")["novel_gain"].median().reindex(SIZES)
    gains.bar(SIZES, medians.fillna(0), color=METHOD_COLOURS[method])
    gains.axhline(0, color="black", linewidth=0.8)
    gains.set(xlabel=SIZE_LABEL, ylabel="Median gain on later annotations")
    gains.set_title(f"({letters[1]}) Selected process terms")
