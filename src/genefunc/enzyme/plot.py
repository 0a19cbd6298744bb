"""A belief's course as a figure."""

import pandas as pd
from matplotlib.figure import Figure

from genefunc.output.colours import BLUE, GREEN, ORANGE, PINK, RED
from genefunc.output.figures import style

COLOURS = [RED, BLUE, GREEN, PINK, ORANGE]


@style
def belief_figure(course: pd.DataFrame) -> Figure:
    """From the table that `Belief.course` gives."""
    steps = course.drop_duplicates("step")
    figure = Figure(figsize=(max(7, 1.1 * len(steps)), 6), layout="constrained")
    upper, lower = figure.subplots(2, sharex=True, height_ratios=[5, 2])
    for k, (ec, colour) in enumerate(zip(course["ec"].unique(), COLOURS, strict=False)):
        own = course[course["ec"] == ec]
        places, label = own["step"] + 0.05 * (k - 2), f"EC {ec} {own['name'].iloc[0]:.70}"
        upper.plot(places, own["probability"], "o-", color=colour, label=label, markersize=4)
        upper.vlines(places, own["low"], own["high"], colour, alpha=0.4, linewidth=2)
    upper.set(ylabel="Probability, with 90% interval", ylim=(-0.02, 1.02))
    figure.legend(loc="outside upper left")
    bars = lower.bar(steps["step"], steps["entropy"], 0.5, color="#777777")
    lower.bar_label(bars, fmt="%.1f")
    lower.set_ylabel("Entropy, bits")
    lower.set_xticks(steps["step"], steps["evidence"].str[:40], rotation=25, ha="right")
    return figure
