"""Figures 3 to 5, and the controls that the paper lacks."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genefunc.output.colours import BLUE, BROWN, GREEN, ORANGE, PINK, PURPLE, RED, SKY, SLATE
from genefunc.output.figures import style
from genefunc.papers.rvm_network.arms import ARMS, TEST_SETS

_COLOURS = [PURPLE, BLUE, SKY, GREEN, PINK, BROWN, SLATE, ORANGE, RED, "#aaaaaa"]
COLOURS = dict(zip(ARMS, _COLOURS, strict=True))
_CONTROLS = {
    "auc_all_genes": ("pairs of all genes", "x", "#999999"),
    "auc": ("pairs of the set's own genes", "o", BLUE),
    "auc_by_gene": ("the same, split by gene", "+", "#000000"),
    "auc_matched": ("degree-matched pairs", "s", RED),
}


@style
def release_figure(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(5, 3.3), layout="constrained")
    axes = figure.subplots()
    bars = axes.bar(table["distance"].replace("unconnected", "∞"), 100 * table["share"], color=BLUE)
    axes.bar_label(bars, table["joined"].map("{:,} pairs".format), fontsize=8)
    axes.set(xlabel="Distance in the older KEGG", ylabel="Pairs that later share a pathway (%)")
    return figure


@style
def distance_figure(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 3.3), layout="constrained")
    shares, similarity = figure.subplots(1, 2)
    apart = table[table["distance"] != "1"]
    for shift, (name, title) in zip((-0.2, 0.2), TEST_SETS.items(), strict=True):
        shares.bar(np.arange(len(apart)) + shift, 100 * apart[f"in_{name}"], 0.4, label=title)
    shares.set_xticks(range(len(apart)), apart["distance"].replace("unconnected", "∞"))
    shares.set(ylabel="Pairs that share a pathway there (%)", title="Other databases")
    distances = table["distance"].replace("unconnected", "∞")
    for aspect in table.filter(like="GO "):
        similarity.plot(distances, table[aspect], "o", label=aspect[3:].replace("_", " "))
    similarity.set(
        ylabel="Information of the smallest shared term", title="GO similarity (Figure 3b)"
    )
    for axes in (shares, similarity):
        axes.set_xlabel("Distance in KEGG's pathway graph")
        axes.legend()
    return figure


@style
def curve_figure(curves: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(5.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.groupby("model", sort=False):
        axes.plot(curve["recall"], curve["precision"], color=COLOURS[name], label=ARMS[name].title)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0.48, 1.01))
    axes.legend(loc="lower left")
    return figure


@style
def control_figure(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(9, 4), layout="constrained")
    titles = [ARMS[name].title for name in table.index]
    for axes, (name, title) in zip(
        figure.subplots(1, 2, sharey=True), TEST_SETS.items(), strict=True
    ):
        for column, (label, marker, colour) in _CONTROLS.items():
            axes.plot(table[f"{name}_{column}"], titles, marker, color=colour, label=label)
        axes.axvline(0.5, color="#cccccc", linewidth=1)
        axes.grid(axis="y", color="#eeeeee")
        axes.set(xlabel="AUC", title=title, xlim=(0.45, 1))
    axes.invert_yaxis()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure
