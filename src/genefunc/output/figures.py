"""The one look of all figures, and how they are saved."""

from collections.abc import Iterable
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from genefunc.output.spreadsheet import write_tsv

DPI = 130
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}

style = matplotlib.rc_context(
    {
        "font.size": 9,
        "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "genefunc",
        "pdf.fonttype": 42,
    }
)


@style
def write_figure(figure: Figure, path: Path, kind: str) -> None:
    """As `png`, `pdf` or `svg`. With no date in it, the same figure gives the same bytes."""
    # A remark below the axes lies outside the canvas, which then has to grow.
    box = "tight" if figure.texts else None
    figure.savefig(path, format=kind, dpi=DPI, bbox_inches=box, metadata=_UNDATED.get(kind))


def save_figure(figure: Figure, data: pd.DataFrame, stem: Path, kinds: Iterable[str]) -> None:
    """Write a figure as each kind of file, and its data beside it."""
    for kind in kinds:
        write_figure(figure, Path(f"{stem}.{kind}"), kind)
    write_tsv(Path(f"{stem}.tsv"), data)
