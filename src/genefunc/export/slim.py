"""How many genes fall under each term of a slim, as a table and as a bar chart."""

from pathlib import Path
from textwrap import shorten

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import sparse

from genefunc.errors import GenefuncError
from genefunc.export.selection import Selection
from genefunc.output.colours import BLUE, ORANGE
from genefunc.output.figures import style
from genefunc.readers.terms.slim import read_slim
from genefunc.report.standing import Standing, capital

GENERIC = "goslim_generic"
OTHER, NO_TERM = "other terms only", "no term"
BARS_PER_ASPECT = 20


def slim_terms(selection: Selection, choice: str | None) -> list[str]:
    """Those of a file, or of a subset of the ontology. By default, of its generic or only slim."""
    offered = sorted(name for name in selection.subsets["subset"].unique() if "slim" in name)
    name = choice or (offered[0] if len(offered) == 1 else GENERIC)
    if choice and Path(choice).is_file():
        terms, notes = read_slim(Path(choice), selection.ontology)
        selection.remarks.extend(notes)
    elif name := next((n for n in offered if name.lower() in (n, n.partition("_")[2])), ""):
        terms = selection.subset(name).tolist()
    else:
        missing = f"{choice} is neither a file nor a slim of these results" if choice else ""
        raise GenefuncError(
            f"{missing or 'These results have no generic slim'}. Give --slim a file such as "
            f"{GENERIC}.obo{', or one of: ' * bool(offered)}{', '.join(offered)}."
        )
    had = selection.closed(selection.stated).sum(axis=0) > 0
    broad = pd.Index(terms).difference(selection.ontology.roots)
    selection.remarks.append(
        f"Genes fall under {broad.isin(selection.ontology.ids[had]).sum():,} of the "
        f"{len(broad):,} terms of {Path(name).name}."
    )
    return broad.tolist()


def slim_table(selection: Selection, slim: list[str]) -> pd.DataFrame:
    """A gene counts once for each term of the slim that lies at or above one of its terms.

    `predicted` counts the genes that only a prediction puts there. Each aspect ends with the genes
    that have only terms outside the slim, and those that have none.
    """
    terms, total = selection.ontology.terms, int(selection.is_chosen.sum())
    every = selection.closed(selection.stated)
    known = every.multiply(selection.closed(selection.labels.direct) * selection.with_known)
    in_slim = terms.index.isin(slim)
    counts = terms[["aspect", "name"]].assign(genes=every.sum(axis=0), known=known.sum(axis=0))
    parts = []
    for aspect, rows in counts[in_slim].groupby("aspect"):
        own = (terms["aspect"] == aspect).to_numpy()
        has_any, is_known = _has(every, own), _has(known, own)
        outside = has_any & ~_has(every, own & in_slim)
        rest = {
            "name": [OTHER, NO_TERM],
            "genes": [outside.sum(), total - has_any.sum()],
            "known": [(outside & is_known).sum(), np.nan],
        }
        largest = rows[rows["genes"] > 0].sort_values("genes", ascending=False, kind="stable")
        parts += [largest.reset_index(), pd.DataFrame(rest).assign(aspect=aspect, term="")]
    if not parts:
        raise GenefuncError("No gene of the study has a term of this slim.")
    table = pd.concat(parts, ignore_index=True).astype({"genes": int, "known": "Int64"})
    table = table.assign(predicted=table["genes"] - table["known"], share=table["genes"] / total)
    return table[["aspect", "term", "name", "genes", "known", "predicted", "share"]]


def _has(pairs: sparse.csr_array, terms: np.ndarray) -> np.ndarray:
    return pairs.astype(bool) @ terms


@style
def slim_chart(selection: Selection, table: pd.DataFrame) -> Figure:
    """The largest terms of each aspect, on one scale."""
    aspects = dict(list(table.groupby("aspect")))
    heights = [np.clip((rows["term"] != "").sum(), 1, BARS_PER_ASPECT) for rows in aspects.values()]
    figure = Figure((7.5, 0.9 + 0.19 * sum(heights) + 0.45 * len(heights)), layout="constrained")
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    kinds = {"known": Standing.of(selection.labels).labelled, "predicted": "predicted"}
    for axes, (aspect, rows) in zip(panels, aspects.items(), strict=True):
        terms = rows[rows["term"] != ""]
        shown, left = terms[:BARS_PER_ASPECT], 0
        places = np.arange(len(shown))
        for (column, label), colour in zip(kinds.items(), (BLUE, ORANGE), strict=True):
            if table[column].sum():
                widths = shown[column].to_numpy(int)
                bars = axes.barh(places, widths, 0.75, left, color=colour, label=label)
                left += widths
        if len(shown):
            axes.bar_label(bars, [f"{n:,}" for n in shown["genes"]], padding=2, fontsize=8)
        axes.set_yticks(places, [shorten(name, 55, placeholder=" …") for name in shown["name"]])
        axes.set_ylim(max(len(shown), 1) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        cut = f" ({len(shown)} of {len(terms)} terms)" * (len(terms) > len(shown))
        axes.set_title(
            capital(aspect.replace("_", " ")) + cut, loc="left", fontsize=10, fontweight="bold"
        )
    panels[-1].margins(x=0.08)
    panels[-1].xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    panels[-1].set_xlabel(f"Genes, of {selection.is_chosen.sum():,}")
    if entries := max((a.get_legend_handles_labels() for a in panels), key=lambda e: len(e[0]))[0]:
        figure.legend(handles=entries, loc="outside lower right", ncols=2)
    return figure
