"""The report's charts, as points that `templates/panel.svg` draws without a plotting library."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genefunc.evaluation.categories import ALL, SIZE_CLASSES
from genefunc.output.colours import BLUE, GREEN, METHOD_COLOURS, RED, SLATE

MEASURE_NAMES = {"average_precision": "Average precision", "auc": "AUC"}
_GENES = {"all": SLATE, "annotated": BLUE, "unannotated": RED, "test": GREEN}
_TICKS = 5


@dataclass(frozen=True)
class Panel:
    """Places are shares of an axis, from 0 to 1: those of the ticks, and those of the `points`,
    which have a `series`, `x`, `y`, and an interval from `low` to `high`."""

    title: str
    x_title: str
    y_title: str
    x_ticks: dict[float, str]
    y_ticks: dict[float, str]
    points: pd.DataFrame
    has_diagonal: bool = False


@dataclass(frozen=True)
class Chart:
    """`colours` has each series, the main one first. `across` panels make a row."""

    title: str
    note: str
    panels: list[Panel]
    across: int
    colours: dict[str, str]
    data: pd.DataFrame


def accuracy_chart(title: str, summary: pd.DataFrame) -> Chart:
    """From one set's rows of `summary`: each method by aspect and term size."""
    rows = summary[(summary["aspect"] != ALL) & (summary["size_class"] != ALL)]
    methods = pd.Index(rows["method"].unique())
    sizes = pd.Index([size for size in SIZE_CLASSES if size in set(rows["size_class"])])
    among_methods = (methods.get_indexer(rows["method"]) + 0.5) / len(methods)
    places = rows.assign(
        series=rows["method"] + np.where(rows["optimistic"], " (optimistic)", ""),
        x=(sizes.get_indexer(rows["size_class"]) + 0.15 + 0.7 * among_methods) / len(sizes),
    )
    x_ticks = {(i + 0.5) / len(sizes): size for i, size in enumerate(sizes)}
    panels = []
    for measure, name in MEASURE_NAMES.items():
        ends = {"y": measure, "low": f"{measure}_low", "high": f"{measure}_high"}
        points = places.assign(**{end: rows[column].clip(0, 1) for end, column in ends.items()})
        for aspect, own in points.dropna(subset="y").groupby("aspect"):
            titles = str(aspect).replace("_", " "), "Training genes of the term", name
            panels.append(Panel(*titles, x_ticks, _ticks(1, "g"), own))
    colours = dict(
        zip(places["series"], rows["method"].map(METHOD_COLOURS).fillna(SLATE), strict=True)
    )
    note = "Means over terms. Bars are 95% intervals."
    return Chart(title, note, panels, rows["aspect"].nunique(), colours, summary)


def calibration_chart(checks: pd.DataFrame, event: str) -> Chart:
    """How often predictions of each probability came true, with a panel for each `check`."""
    margin = 2 * checks["standard_error"]
    highest = max(checks["predicted"].max(), (checks["observed"] + margin).max())
    top = min(1, np.ceil(4 * highest) / 4)
    points = checks.assign(
        series=checks["genes"] + " genes",
        x=checks["predicted"] / top,
        y=checks["observed"] / top,
        low=((checks["observed"] - margin) / top).clip(0, 1),
        high=((checks["observed"] + margin) / top).clip(0, 1),
    )
    axes = "Stated probability", "Share that came true", _ticks(top, ".0%"), _ticks(top, ".0%")
    panels = [
        Panel(str(check).capitalize(), *axes, own, has_diagonal=True)
        for check, own in points.groupby("check", sort=False)
    ]
    colours = {f"{kind} genes": _GENES[kind] for kind in _GENES if kind in set(checks["genes"])}
    note = f"{event} Bars are two standard errors."
    return Chart("How often the predictions came true", note, panels, len(panels), colours, checks)


def _ticks(top: float, style: str) -> dict[float, str]:
    return {i / _TICKS: format(top * i / _TICKS, style) for i in range(_TICKS + 1)}
