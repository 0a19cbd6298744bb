"""The figures. Each function returns one, with its data and a remark."""

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from genefunc.learners.rules.templates import NAMES, Templates, intervals
from genefunc.learners.rules.voting import Voters
from genefunc.output.colours import BLUE, GREEN, METHOD_COLOURS, ORANGE, RED
from genefunc.output.figures import style
from genefunc.papers.laegreid2003.tables import CLUSTERS, Fibroblasts

Drawn = tuple[Figure, pd.DataFrame, str]
RULES, FOREST, PAPER = METHOD_COLOURS["rules"], GREEN, "#222222"
SPLITS = {"gene": "by gene", "row": "by row, one label", "copy": "by row, all labels"}
TEMPLATE_COLOURS = ["#ffffff", RED, BLUE, GREEN]


@style
def templates(data: Fibroblasts) -> Drawn:
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True)
    look = {"aspect": "auto", "interpolation": "nearest"}
    for axes, codes in zip(panels, (data.published_templates, data.templates), strict=False):
        image = axes.imshow(codes, ListedColormap(TEMPLATE_COLOURS), vmin=-0.5, vmax=3.5, **look)
    panels[2].imshow(data.templates != data.published_templates, "Greys", **look)
    for axes, title in zip(panels, ["Published", "Ours", "Where they differ"], strict=True):
        axes.set(title=title, xlabel="Interval, by start and end")
    panels[0].set_ylabel("Probe")
    figure.colorbar(image, ax=panels, shrink=0.4).set_ticks(range(4), labels=NAMES)
    return figure, data.template_table(), "Each time point is first averaged with the one before."


@style
def rules(data: Fibroblasts) -> Drawn:
    """The best-supported rule of each of the largest processes."""
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    profiles, labels = data.profiles[data.known], data.labels[data.known]
    voters = Voters(Templates().match(profiles, data.series))
    values, spans = Templates().smoothed(profiles, data.series), intervals(data.series)
    for axes, p in zip(figure.subplots(2, 3).flat, np.argsort(-labels.sum(axis=0)), strict=False):
        found = data.model.rules_[p]
        conditions = found.conditions[np.lexsort([found.errors, -found.support])[:1]]
        matches = voters.matches(conditions).view(np.uint8)
        matching = np.unpackbits(matches, count=len(labels), bitorder="little") == 1
        for genes, colour in ((~labels[:, p], "#bbbbbb"), (labels[:, p], PAPER)):
            axes.plot(values[matching & genes].T, color=colour, linewidth=0.8)
        for interval, template in zip(*np.divmod(conditions[conditions > 0], 4), strict=True):
            axes.axvspan(*spans[interval], color=TEMPLATE_COLOURS[template], alpha=0.12, lw=0)
        words = data.rules.loc[data.rules["process"] == data.processes[p], "rule"].iloc[0]
        axes.set_title(f"{data.processes[p].upper()}\n{words.replace(' and ', chr(10))}", size=8)
        axes.set_xticks(range(0, len(data.times), 2), data.times[::2])
    figure.supylabel("log2 ratio, smoothed", size=9)
    return figure, data.rules, "Matching genes of the process are black, and other genes grey."


@style
def cross_validation(data: Fibroblasts) -> Drawn:
    figure, table = Figure(figsize=(8, 5.5), layout="constrained"), data.accuracy
    axes, names = figure.subplots(), table["process"] + " (" + table["genes"].astype(str) + ")"
    for column, label, colour, marker in [
        ("published_auc", "Published", PAPER, "D"),
        ("auc", "Rules, folds by gene", RULES, "o"),
        ("forest_auc", "Forest, folds by gene", FOREST, "s"),
        ("auc_by_row", "Rules, the paper's rows", ORANGE, "x"),
    ]:
        axes.scatter(table[column], names, 22, colour, marker=marker, label=label)
    axes.axvline(0.5, color="#999999", linewidth=0.8)
    axes.grid(axis="y", color="#eeeeee")
    axes.set(xlabel="AUC of the pooled folds", axisbelow=True, ylim=(len(table), -1))
    figure.legend(loc="outside upper center", ncols=4)
    return figure, table, "The paper's table has a row for each annotation, with that one label."


@style
def protocols(data: Fibroblasts) -> Drawn:
    figure, table = Figure(figsize=(9.5, 3.4), layout="constrained"), data.protocols
    axes = figure.subplots()
    for shift, learner, colour in ((-0.18, "rules", RULES), (0.18, "forest", FOREST)):
        own = table[table["learner"] == learner].set_index("split").loc[list(SPLITS)]
        bars = axes.bar(np.arange(len(own)) + shift, own["auc"], 0.36, color=colour, label=learner)
        axes.bar_label(bars, fmt="%.2f", label_type="center", color="white")
    axes.set_xticks(range(len(own)), own.index.map(SPLITS) + "\n" + own["profiles"] + " profiles")
    axes.axhline(data.accuracy["published_auc"].mean(), color=PAPER, ls="--", label="published")
    axes.set(xlabel="Folds", ylabel="Mean AUC of the processes", ylim=(0, 1))
    figure.legend(loc="outside upper center", ncols=3)
    return figure, table, "Shuffled profiles hold no information, so a sound test gives about 0.5."


@style
def co_predictions(data: Fibroblasts) -> Drawn:
    figure, names = Figure(figsize=(12, 5.6), layout="constrained"), data.processes
    panels = figure.subplots(1, 3, sharey=True)
    for axes, source in zip(panels, ["annotated", "published", "ours"], strict=True):
        square = data.pairs.pivot(index="second", columns="first", values=source)
        image = axes.imshow(square.reindex(index=names, columns=names), "Purples", vmin=0)
        axes.set_title(source.capitalize())
        axes.set_xticks(range(len(names)), names.str[:26], rotation=90, size=7)
        figure.colorbar(image, shrink=0.5, label="Jaccard index of the known genes")
    panels[0].set_yticks(range(len(names)), names.str[:36], size=7)
    return figure, data.pairs, "Our thresholds admit more genes, so the scales differ."


@style
def clusters(data: Fibroblasts) -> Drawn:
    figure, table = Figure(figsize=(10, 5.5), layout="constrained"), data.cluster_counts()
    counts = table.set_index("process")
    sides = {
        "Our clusters": counts.iloc[:, :CLUSTERS],
        "Iyer's (N: none)": counts.iloc[:, CLUSTERS:],
    }
    for axes, (title, side) in zip(figure.subplots(1, 2, sharey=True), sides.items(), strict=True):
        axes.imshow(side.div(side.sum(axis=1), axis=0), "Blues", aspect="auto", vmin=0, vmax=1.2)
        for row, column in np.argwhere(side):
            axes.text(column, row, side.iat[row, column], ha="center", va="center", size=7)
        axes.set_xticks(range(side.shape[1]), side.columns)
        axes.set_yticks(range(len(side)), side.index)
        axes.set_title(title)
    return figure, table, "Genes of each process by cluster. Ours are Ward's, on scaled profiles."


@style
def classifications(data: Fibroblasts) -> Drawn:
    figure, table = Figure(figsize=(11, 5.5), layout="constrained"), data.counts()
    titles = {
        "known": "Known genes classified",
        "known_correct": "Of those, annotated so",
        "unknown": "Unknown genes classified",
    }
    places = np.arange(len(table))
    for axes, column in zip(figure.subplots(1, 3, sharey=True), titles, strict=True):
        axes.barh(places - 0.2, table[f"published_{column}"], 0.4, color=PAPER, label="Published")
        axes.barh(places + 0.2, table[column], 0.4, color=RULES, label="Ours")
        axes.set(title=titles[column], ylim=(len(table), -1))
        axes.set_yticks(places, table["process"])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure, table, "Our thresholds are balanced on genes that the rules had not seen."


FIGURES = [templates, rules, cross_validation, protocols, co_predictions, clusters, classifications]
