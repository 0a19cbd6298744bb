"""How every reproduction writes its figures and its comparison with the paper."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from genefunc.output.colours import SLATE
from genefunc.output.figures import save_figure, style
from genefunc.output.spreadsheet import write_tsv

FIGURES = "figures"


@style
def save_redrawn(folder: Path, name: str, figure: Figure, data: pd.DataFrame, remark: str) -> None:
    """Save one of a paper's figures. The remark says how ours differs from the original."""
    (folder / FIGURES).mkdir(exist_ok=True)
    figure.text(0.5, 0, remark, ha="center", va="top", fontsize=8, color=SLATE)
    save_figure(figure, data, folder / FIGURES / name, ("png", "pdf"))


def save_table(folder: Path, name: str, data: pd.DataFrame) -> None:
    (folder / FIGURES).mkdir(exist_ok=True)
    write_tsv(folder / FIGURES / f"{name}.tsv", data)


def write_comparison(
    folder: Path, published: Sequence[Mapping[str, str]], ours: Mapping[str, float]
) -> None:
    """Set our figure beside each row of `published`. A row may leave the paper's figure empty."""
    table = pd.DataFrame(published)
    if unmatched := set(table["quantity"]) ^ set(ours):
        raise ValueError(f"not both measured and listed in published.tsv: {sorted(unmatched)}")
    table["published"] = pd.to_numeric(table["published"])
    table["ours"] = table["quantity"].map(ours).astype(float).round(4)
    write_tsv(folder / "comparison.tsv", table[["quantity", "published", "ours", "note"]], 10)
