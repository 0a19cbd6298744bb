"""The worked example, and the accuracy on held-out enzymes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from genefunc.enzyme.belief import Belief
from genefunc.enzyme.model import EnzymeModel
from genefunc.evaluation.calibration import calibration
from genefunc.output.colours import BLUE
from genefunc.output.figures import style

METHODS = {
    "bayes": "Bayes, whole record",
    "present_only": "Bayes, present features only",
    "ligands_only": "Bayes, no words of reactions",
    "add_one": "Bayes, add-one smoothing",
    "ten_neighbours": "Ten nearest neighbours",
    "nearest_neighbour": "Nearest neighbour",
    "prior": "Prior",
}


def worked_example(model: EnzymeModel) -> Belief:
    """An invented laboratory's findings on a malate dehydrogenase."""
    return (
        model.belief()
        .observe("substrate", "NAD+")
        .observe("cofactor", "FAD", present=False, reliability=0.9)
        .weigh({"1.1.1": 5, "other": 1}, "alignment: 5 to 1 for EC 1.1.1")
        .observe("substrate", "(S)-malate", reliability=0.95)
        .observe("product", "oxaloacetate")
        .observe("product", "CO2", present=False)
    )


def accuracy(folds: pd.DataFrame) -> pd.DataFrame:
    keys = ["source", "level", "method"]
    hits = folds.assign(top1=folds["rank"] <= 1, top5=folds["rank"] <= 5)
    table = hits.groupby(keys).agg(
        enzymes=("top1", "size"), top1=("top1", "mean"), top5=("top5", "mean")
    )
    bins = calibration_bins(folds)
    gaps = (bins["predicted"] - bins["observed"]).abs() * bins["pairs"]
    table["calibration_error"] = gaps.groupby([bins[key] for key in keys]).sum() / table["enzymes"]
    return table.reset_index()


def calibration_bins(folds: pd.DataFrame) -> pd.DataFrame:
    """How often the first class is right, by bins of the probability that it was given."""

    def binned(rows: pd.DataFrame) -> pd.DataFrame:
        is_right = (rows["rank"] == 1).to_numpy(np.int8)
        return calibration(np.array([rows["confidence"]]), np.array([is_right]))

    keys = ["source", "level", "method"]
    return (
        folds.groupby(keys)[["rank", "confidence"]]
        .apply(binned)
        .reset_index(keys)
        .reset_index(drop=True)
    )


@style
def accuracy_figure(table: pd.DataFrame) -> Figure:
    sources = table[table["level"] == 3].groupby("source")
    figure = Figure(figsize=(3 + 4 * len(sources), 3.8), layout="constrained")
    places, panels = (
        np.arange(len(METHODS)),
        figure.subplots(1, len(sources), sharey=True, squeeze=False),
    )
    for axes, (source, rows) in zip(panels[0], sources, strict=True):
        rows = rows.set_index("method").loc[list(METHODS)]
        for shift, column, colour in ((-0.2, "top1", BLUE), (0.2, "top5", "#a6cee3")):
            bars = axes.barh(places + shift, rows[column], 0.4, color=colour, label=column)
            axes.bar_label(bars, fmt=" %.2f", size=8)
        axes.set_yticks(places, list(METHODS.values()))
        title = f"{source}, {rows['enzymes'].iloc[0]:,} enzymes"
        axes.set(
            title=title,
            xlabel="Share of held-out enzymes",
            xlim=(0, 1),
            ylim=(len(rows) - 0.4, -0.6),
        )
    axes.legend(loc="lower right")
    return figure


@style
def calibration_figure(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(5, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#999999", linewidth=0.8)
    for (source, level), rows in table[table["method"] == "bayes"].groupby(["source", "level"]):
        label = f"{source}, hypotheses of level {level}"
        axes.plot(rows["predicted"], rows["observed"], "o-", markersize=4, label=label)
    axes.set(xlabel="Probability given to the first sub-subclass", ylabel="Share that is right")
    axes.legend()
    return figure


def quantities(table: pd.DataFrame, example: Belief) -> dict[str, float]:
    rows = table.set_index(["source", "level", "method"])
    cases = {
        **{f"{method}_".removeprefix("bayes_"): ("ENZYME", 3, method) for method in METHODS},
        "level4_": ("ENZYME", 4, "bayes"),
        "brenda_": ("BRENDA", 3, "bayes"),
        "brenda_ten_neighbours_": ("BRENDA", 3, "ten_neighbours"),
    }
    found = rows.reindex(cases.values()).set_axis(list(cases))
    return {
        "enzymes": found.at["", "enzymes"],
        **{case + top: found.at[case, top] for case in cases for top in ("top1", "top5")},
        **{
            f"{c}calibration_error": found.at[c, "calibration_error"]
            for c in ("", "level4_", "brenda_")
        },
        "example_prior_entropy": example.steps[0].entropy,
        "example_entropy": example.entropy,
        "example_probability": example.probabilities.max(),
    }
