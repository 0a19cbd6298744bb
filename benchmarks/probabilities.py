"""How often the listed probabilities of finished studies came true in their later annotations.

    python benchmarks/probabilities.py RESULTS...

It counts the listed new pairs of the genes that gained a modelled term, as they are stated: give
the study a `horizon_years` that suits its later annotations. To look into a study's own past, cut
its `annotations` with `until`, and give the whole file as `later_annotations`.
"""

import argparse

import numpy as np
import pandas as pd

import genefunc
from genefunc.report.checks import EDGES
from genefunc.report.outcomes import CONFIRMED


def came_true(folder: str) -> pd.DataFrame:
    answers = genefunc.open_answers(folder)
    results, rows = answers.results, answers.listed
    if results.later_annotations is None:
        raise SystemExit(f"{folder} has no later annotations.")
    now, later = (
        labels.columns(results.training.terms)
        for labels in (results.annotations, results.later_annotations)
    )
    has_gained = (later > now).sum(axis=1) > 0
    rows = rows[~rows["known"] & has_gained[rows["gene"]] & (rows["probability"] >= EDGES[0])]
    lows = EDGES[np.searchsorted(EDGES[:-1], rows["probability"], "right") - 1]
    bins = rows.assign(confirmed=rows["outcome"] == CONFIRMED, low=lows).groupby("low")
    table = bins.agg(
        pairs=("gene", "size"), stated=("probability", "mean"), observed=("confirmed", "mean")
    )
    return table.assign(ratio=table["observed"] / table["stated"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+")
    for folder in parser.parse_args().results:
        print(folder, came_true(folder).round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()
